// Package relay carries packets between the members of a room when they
// cannot reach each other directly. It vouches for no packet, and reads only whose name is on it.
//
//   - Run one: [New] and [Relay.Serve]; watch it with [Relay.Stats].
//   - Make and end a room: [Relay.Open] and [Room.Close].
//   - Admit a member over UDP: [Room.Ticket], which it gives to udp.Dial.
//   - Admit a member on a WebSocket or in this process: [Room.Attach] and [Room.Send].
//
// docs/transport.md has the datagram format and the limits.
package relay

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"sync"
	"sync/atomic"

	"github.com/pion/stun/v4"

	"github.com/tickproof/tickproof/netplay/internal/datagram"
)

// readBuffer rides out a pause of the reader. The system may grant less.
const readBuffer = 4 << 20

// Options are a relay's settings. The zero value is ready.
type Options struct {
	// Rate is how many packets a second one member may send, and how many at
	// once. The default is 600.
	Rate int
}

// Stats are a relay's counters. All but the first two only rise.
type Stats struct {
	// Rooms is how many rooms are open.
	Rooms int64 `json:"rooms"`
	// Addresses is how many members have proven a UDP address.
	Addresses int64 `json:"addresses"`
	// Received counts the packets accepted from members.
	Received int64 `json:"received"`
	// Delivered counts the copies handed to a socket or an attached member.
	Delivered int64 `json:"delivered"`
	// Bytes is the size of those copies.
	Bytes int64 `json:"bytes"`
	// Limited counts what was dropped for passing a member's rate.
	Limited int64 `json:"limited"`
	// Refused counts what was malformed, forged, replayed or from a stranger.
	Refused int64 `json:"refused"`
}

// A Relay holds rooms and serves them on one UDP socket. Its methods and those
// of its rooms are safe for concurrent use.
type Relay struct {
	rate   int
	socket atomic.Pointer[datagram.Socket] // nil unless serving

	mu     sync.RWMutex // taken after a room's, never before
	passes map[uint32]*pass
	proven map[netip.Addr]int // how many members are at each IP address

	rooms, addresses, received, delivered, bytes, limited, refused atomic.Int64
}

// New returns a relay with no rooms. Attached members need no [Relay.Serve].
func New(options Options) *Relay {
	if options.Rate <= 0 {
		options.Rate = datagram.Rate
	}
	return &Relay{rate: options.Rate, passes: map[uint32]*pass{}, proven: map[netip.Addr]int{}}
}

// Serve relays datagrams on a UDP socket, and answers its members' STUN
// binding requests there. It closes the socket when it returns, which is with
// nil once the context ends. A relay serves one socket at a time.
func (r *Relay) Serve(ctx context.Context, conn net.PacketConn) error {
	closeSocket := func() { _ = conn.Close() }
	defer closeSocket()
	socket := datagram.SocketOf(conn)
	if !r.socket.CompareAndSwap(nil, &socket) {
		return errors.New("relay: already serving a socket; make a relay for each")
	}
	defer r.socket.Store(nil)
	defer context.AfterFunc(ctx, closeSocket)()
	if udp, ok := conn.(*net.UDPConn); ok {
		_ = udp.SetReadBuffer(readBuffer)
	}

	buffer := make([]byte, datagram.ReadSize)
	for {
		n, from, err := socket.ReadFromUDPAddrPort(buffer)
		if ctx.Err() != nil {
			return nil
		}
		if err != nil {
			return fmt.Errorf("relay on %s: %w", conn.LocalAddr(), err)
		}
		if !r.handle(buffer[:n], from) {
			r.refused.Add(1)
		}
	}
}

// Stats returns the counters.
func (r *Relay) Stats() Stats {
	return Stats{
		Rooms:     r.rooms.Load(),
		Addresses: r.addresses.Load(),
		Received:  r.received.Load(),
		Delivered: r.delivered.Load(),
		Bytes:     r.bytes.Load(),
		Limited:   r.limited.Load(),
		Refused:   r.refused.Load(),
	}
}

// handle acts on a datagram, and reports whether it was a member's.
func (r *Relay) handle(data []byte, from netip.AddrPort) bool {
	header, body, ok := datagram.Parse(data)
	if !ok {
		return r.answerSTUN(data, from)
	}
	r.mu.RLock()
	pass := r.passes[header.Ticket]
	r.mu.RUnlock()
	return pass != nil && pass.handle(data, header, body, from)
}

// answerSTUN tells a member's other sockets their public address. An answer is
// larger than its request, so it goes only to an IP address that is proven.
func (r *Relay) answerSTUN(data []byte, from netip.AddrPort) bool {
	if !stun.IsMessage(data) || len(data) > datagram.MaxSize {
		return false
	}
	r.mu.RLock()
	known := r.proven[from.Addr()] > 0
	r.mu.RUnlock()
	if !known {
		return false
	}
	request := &stun.Message{Raw: data}
	if request.Decode() != nil || request.Type != stun.BindingRequest {
		return false
	}
	mapped := &stun.XORMappedAddress{IP: from.Addr().Unmap().AsSlice(), Port: int(from.Port())}
	answer, err := stun.Build(request, stun.BindingSuccess, mapped)
	if err == nil {
		r.write(answer.Raw, from)
	}
	return err == nil
}

// write reports whether the datagram left. One member's bad address must not stop the rest.
func (r *Relay) write(data []byte, to netip.AddrPort) bool {
	socket := r.socket.Load()
	if socket == nil {
		return false
	}
	_, err := (*socket).WriteToUDPAddrPort(data, to)
	return err == nil
}
