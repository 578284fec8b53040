package udp

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tickproof/tickproof/netplay"
	"github.com/tickproof/tickproof/netplay/internal/datagram"
	"github.com/tickproof/tickproof/netplay/relay"
)

const (
	dialTimeout = 10 * time.Second
	// helloInterval also bounds how long the relay takes to learn of a new address.
	helloInterval = 500 * time.Millisecond
	// offlineAfter is when the relay, for its part, stops sending to a silent member.
	offlineAfter = 5 * time.Second
)

// An uplink is a mesh's own socket to the relay.
type uplink struct {
	relay    netip.AddrPort
	socket   datagram.Socket
	close    func() error
	verifier *datagram.Sealer // the reader's
	admitted chan struct{}
	first    uint64 // where the sequence began
	welcomed atomic.Pointer[time.Time]

	mu       sync.Mutex
	sealer   *datagram.Sealer
	sequence uint64
	buffer   [datagram.MaxSize]byte
}

func openUplink(options Options) (*uplink, error) {
	ticket := options.Ticket
	if err := checkTicket(ticket); err != nil {
		return nil, err
	}
	resolve, listen := net.ResolveUDPAddr, net.ListenPacket
	if options.network != nil {
		resolve, listen = options.network.ResolveUDPAddr, options.network.ListenPacket
	}
	resolved, err := resolve("udp", options.Relay)
	if err != nil {
		return nil, err
	}
	ip := resolved.AddrPort().Addr().Unmap()
	if !ip.IsValid() || ip.IsUnspecified() || ip.IsMulticast() || resolved.Port == 0 {
		return nil, errors.New("not an address to send to; give the HOST:PORT at which players reach the relay")
	}
	// The socket is not tied to one interface, so it survives a change of network.
	local := netip.IPv6Unspecified()
	if ip.IsLoopback() {
		local = ip
	} else if ip.Is4() {
		local = netip.IPv4Unspecified()
	}
	conn, err := listen("udp", netip.AddrPortFrom(local, 0).String())
	if err != nil {
		return nil, err
	}
	// Counting from the time lets a process that restarts use its ticket again.
	first := uint64(time.Now().UnixNano())
	return &uplink{
		relay:    netip.AddrPortFrom(ip, resolved.AddrPort().Port()),
		socket:   datagram.SocketOf(conn),
		close:    sync.OnceValue(conn.Close),
		verifier: datagram.NewSealer(ticket.ID, ticket.Key),
		sealer:   datagram.NewSealer(ticket.ID, ticket.Key),
		admitted: make(chan struct{}),
		first:    first,
		sequence: first,
	}, nil
}

func checkTicket(ticket relay.Ticket) error {
	if ticket.Version > datagram.Version {
		return fmt.Errorf("its ticket is version %d and this program knows version %d; update the program", ticket.Version, datagram.Version)
	}
	if ticket.Version != datagram.Version || len(ticket.Key) != datagram.KeySize {
		return errors.New("the ticket is empty or damaged; ask the host for another")
	}
	return nil
}

// await waits until the relay has admitted the member.
func (u *uplink) await(ctx context.Context) error {
	select {
	case <-u.admitted:
		return nil
	case <-ctx.Done():
		return fmt.Errorf("relay %s: %w", u.relay, context.Cause(ctx))
	case <-time.After(dialTimeout):
		return fmt.Errorf("relay %s: no answer in %s; check that UDP reaches that port and that the room is still open", u.relay, dialTimeout)
	}
}

// greet keeps the relay, and any NAT on the way, sending to this socket.
func (u *uplink) greet(ctx context.Context) {
	padding := make([]byte, datagram.NonceSize)
	for tick := time.Tick(helloInterval); ; {
		u.write(datagram.Header{Kind: datagram.Hello}, padding)
		select {
		case <-tick:
		case <-ctx.Done():
			return
		}
	}
}

// read takes in what the relay sends, until the socket stops.
func (u *uplink) read(inbox *netplay.Inbox) error {
	buffer := make([]byte, datagram.ReadSize)
	admit := sync.OnceFunc(func() { close(u.admitted) })
	answered := u.first
	for {
		n, _, err := u.socket.ReadFromUDPAddrPort(buffer)
		if err != nil {
			return fmt.Errorf("relay %s: %w", u.relay, err)
		}
		header, body, ok := datagram.Parse(buffer[:n])
		switch {
		case !ok || !u.verifier.Verify(buffer[:n]):
		case header.Kind == datagram.Deliver:
			inbox.Put(body)
		case header.Kind == datagram.Challenge && header.Sequence > answered:
			answered = header.Sequence
			u.write(datagram.Header{Kind: datagram.Proof}, body)
		case header.Kind == datagram.Welcome && header.Sequence > answered:
			answered = header.Sequence
			u.welcomed.Store(new(time.Now()))
			admit()
		}
	}
}

func (u *uplink) send(to netplay.Set, packet []byte) {
	u.write(datagram.Header{Kind: datagram.Send, To: to}, packet)
}

func (u *uplink) write(header datagram.Header, body []byte) {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.sequence++
	header.Sequence = u.sequence
	// A network that is down for a moment is packet loss, not the end.
	_, _ = u.socket.WriteToUDPAddrPort(u.sealer.Seal(u.buffer[:], header, body), u.relay)
}
