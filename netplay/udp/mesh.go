// Package udp is the transport of a native peer. It sends through a relay from
// the start, and directly to each member that ICE finds a way to.
//
//   - Join a relay's room: [Dial], which returns a netplay.Transport.
//   - Look for direct routes: [Mesh.Connect], [Options.Signal] and [Mesh.Signal].
//   - See which way packets go: [Mesh.Route] and [Mesh.Online].
//
// docs/transport.md has the routes, the ports and the limits.
package udp

import (
	"context"
	"errors"
	"fmt"
	"net"
	"sync"
	"time"

	"github.com/pion/transport/v5"

	"github.com/tickproof/tickproof/netplay"
	"github.com/tickproof/tickproof/netplay/relay"
)

// Options say which room a mesh joins, and as whom.
type Options struct {
	// Relay is the relay's HOST:PORT. It also serves as a STUN server. If it is
	// on loopback, the mesh uses loopback alone and asks no STUN server.
	Relay string
	// Ticket is this member's, from the room.
	Ticket relay.Ticket
	// Self is the member that the ticket is for.
	Self int
	// STUN lists up to 4 more STUN servers, each as HOST:PORT or stun:HOST[:PORT].
	STUN []string
	// Signal carries data, which is JSON of at most MaxSignal bytes, to that
	// member's [Mesh.Signal]. It may lose some. It is called from several
	// goroutines, and Close waits for it. If it is nil, every route is Relayed.
	Signal func(to int, data []byte)

	network transport.Net // nil for the machine's own
}

// A Route is the way that packets go to a member.
type Route int

const (
	// Relayed packets pass through the relay.
	Relayed Route = iota
	// LAN packets go straight to a private or loopback address.
	LAN
	// Direct packets go straight to a public address.
	Direct
)

// String returns "relayed", "lan" or "direct".
func (r Route) String() string {
	switch r {
	case LAN:
		return "lan"
	case Direct:
		return "direct"
	default:
		return "relayed"
	}
}

// A Mesh is one member's routes to the others of its room. It is a
// netplay.Transport, and is safe for concurrent use.
type Mesh struct {
	self   int
	signal func(to int, data []byte)
	finder finder
	uplink *uplink
	links  [netplay.MaxMembers]link
	inbox  netplay.Inbox

	ctx     context.Context // ends when the mesh stops, with the reason
	stop    context.CancelCauseFunc
	mu      sync.Mutex // orders Connect and Close
	running sync.WaitGroup
}

// Dial joins a room. It returns once the relay has admitted the member, and
// gives up after 10 seconds. The context bounds only that wait.
func Dial(ctx context.Context, options Options) (*Mesh, error) {
	if !isMember(options.Self) {
		return nil, fmt.Errorf("udp: member %d is outside 0..%d", options.Self, netplay.MaxMembers-1)
	}
	if options.Relay == "" {
		return nil, errors.New("udp: no relay is given; set Options.Relay to the HOST:PORT that the host names")
	}
	uplink, err := openUplink(options)
	if err != nil {
		return nil, fmt.Errorf("relay %s: %w", options.Relay, err)
	}
	m := &Mesh{self: options.Self, signal: options.Signal, uplink: uplink}
	m.ctx, m.stop = context.WithCancelCause(context.Background())
	for i := range m.links {
		m.links[i] = link{mesh: m, member: i, signals: make(chan signal, signalQueue)}
	}
	if m.finder, err = newFinder(options, uplink.relay); err == nil {
		m.running.Go(func() { m.stop(uplink.read(&m.inbox)) })
		m.running.Go(func() { uplink.greet(m.ctx) })
		err = uplink.await(ctx)
	}
	if err != nil {
		_ = m.Close()
		return nil, err
	}
	return m, nil
}

// Send implements netplay.Transport. Members with no direct route share one
// datagram to the relay.
func (m *Mesh) Send(to netplay.Set, packet []byte) error {
	if m.ctx.Err() != nil {
		return context.Cause(m.ctx)
	}
	if len(packet) == 0 || len(packet) > netplay.MaxPacket {
		return fmt.Errorf("udp: a packet of %d bytes is outside 1..%d", len(packet), netplay.MaxPacket)
	}
	var relayed netplay.Set
	for member := range to.Without(m.self).All() {
		if !m.links[member].send(packet) {
			relayed = relayed.With(member)
		}
	}
	if relayed != 0 {
		m.uplink.send(relayed, packet)
	}
	return nil
}

// Receive implements netplay.Transport.
func (m *Mesh) Receive(buffer []byte) int { return m.inbox.Receive(buffer) }

// Connect looks for a direct route to a member for as long as the mesh lasts,
// and so shows it this machine's addresses. That member must call Connect too,
// sooner or later. Calling it again changes nothing.
func (m *Mesh) Connect(member int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if !isMember(member) || member == m.self || m.signal == nil || m.ctx.Err() != nil {
		return
	}
	if link := &m.links[member]; !link.wanted.Swap(true) {
		m.running.Go(func() { link.run(m.ctx) })
	}
}

// Signal takes what a member's [Options.Signal] sent. It does not block or
// keep the data. It ignores what is malformed, and a member not given to Connect.
func (m *Mesh) Signal(from int, data []byte) {
	if !isMember(from) || !m.links[from].wanted.Load() {
		return
	}
	if s, ok := parseSignal(data); ok {
		select {
		case m.links[from].signals <- s:
		default:
		}
	}
}

// Route returns the way that packets now go to a member.
func (m *Mesh) Route(member int) Route {
	if isMember(member) {
		if path := m.links[member].path.Load(); path != nil {
			return path.route
		}
	}
	return Relayed
}

// Online reports whether the relay has answered in the last 5 seconds. The
// mesh goes on trying, but a caller that has another way to the room may take it.
func (m *Mesh) Online() bool { return time.Since(*m.uplink.welcomed.Load()) < offlineAfter }

// Close releases the mesh's sockets and goroutines. Send then returns net.ErrClosed.
func (m *Mesh) Close() error {
	m.mu.Lock()
	m.stop(net.ErrClosed)
	m.mu.Unlock()
	err := m.uplink.close()
	m.running.Wait()
	return err
}

func isMember(member int) bool { return member >= 0 && member < netplay.MaxMembers }
