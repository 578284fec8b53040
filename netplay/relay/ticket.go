package relay

import (
	"crypto/rand"
	"crypto/subtle"
	"encoding/binary"
	"fmt"
	"net/netip"
	"time"

	"github.com/tickproof/tickproof/netplay/internal/auth"
	"github.com/tickproof/tickproof/netplay/internal/datagram"
)

// silence is how long the relay goes on sending to an address that says nothing.
const silence = 5 * time.Second

// A Ticket admits one member of one room over UDP. Hand it to that member
// alone, as JSON. Its key never crosses the relay's socket and never prints.
type Ticket struct {
	// Version is that of the relay's datagram format.
	Version int `json:"version"`
	// ID names the ticket in each datagram. It is no secret and admits nobody.
	ID uint32 `json:"id"`
	// Key seals each datagram.
	Key []byte `json:"key"`
}

// Format prints a ticket without its key, whatever the verb.
func (t Ticket) Format(f fmt.State, _ rune) { _, _ = fmt.Fprintf(f, "relay ticket %08x", t.ID) }

// A pass is the relay's side of a ticket. Its room's lock guards it.
type pass struct {
	room   *Room
	member int
	id     uint32
	sealer *datagram.Sealer
	window auth.Window

	address netip.AddrPort // proven, if valid
	heard   time.Time      // from there

	claimed netip.AddrPort // challenged, if valid
	nonce   [datagram.NonceSize]byte
}

func issue(room *Room, member int) (*pass, Ticket) {
	ticket := Ticket{Version: datagram.Version, Key: make([]byte, datagram.KeySize)}
	rand.Read(ticket.Key)
	r := room.relay
	r.mu.Lock()
	defer r.mu.Unlock()
	for ticket.ID == 0 || r.passes[ticket.ID] != nil {
		var id [4]byte
		rand.Read(id[:])
		ticket.ID = binary.BigEndian.Uint32(id[:])
	}
	p := &pass{room: room, member: member, id: ticket.ID, sealer: datagram.NewSealer(ticket.ID, ticket.Key)}
	r.passes[p.id] = p
	return p, ticket
}

func (p *pass) revoke() {
	if p == nil {
		return
	}
	p.move(netip.AddrPort{})
	r := p.room.relay
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.passes, p.id)
}

// handle acts on a datagram that names this ticket, and reports whether it was genuine.
func (p *pass) handle(data []byte, header datagram.Header, body []byte, from netip.AddrPort) bool {
	room := p.room
	room.mu.Lock()
	defer room.mu.Unlock()
	// In this order a copy from elsewhere cannot use up the original's number,
	// and only the member can spend its rate.
	if room.members[p.member].pass != p || !p.expects(header.Kind, body, from) ||
		!p.sealer.Verify(data) || p.window.Take(0, header.Sequence) == auth.Replayed {
		return false
	}
	now := time.Now()
	if !room.allows(p.member, now) {
		return true
	}
	if header.Kind == datagram.Proof {
		p.move(from)
	}
	if from != p.address {
		p.challenge(header.Sequence, from)
		return true
	}
	p.heard = now
	if header.Kind == datagram.Send {
		room.forward(p.member, header.To, body, now)
	} else {
		p.write(datagram.Header{Kind: datagram.Welcome, Sequence: header.Sequence}, nil, from)
	}
	return true
}

// expects reports whether such a datagram may come from that address.
func (p *pass) expects(kind datagram.Kind, body []byte, from netip.AddrPort) bool {
	switch kind {
	case datagram.Hello:
		return true
	case datagram.Proof:
		return from == p.claimed && subtle.ConstantTimeCompare(body, p.nonce[:]) == 1
	case datagram.Send:
		return from == p.address
	default:
		return false
	}
}

func (p *pass) challenge(sequence uint64, to netip.AddrPort) {
	// The nonce stays while the address does, so a slow answer still counts.
	if to != p.claimed {
		p.claimed = to
		rand.Read(p.nonce[:])
	}
	p.write(datagram.Header{Kind: datagram.Challenge, Sequence: sequence}, p.nonce[:], to)
}

// move makes an address the member's, or with the zero address leaves it none.
func (p *pass) move(to netip.AddrPort) {
	r := p.room.relay
	r.mu.Lock()
	defer r.mu.Unlock()
	if p.address.IsValid() {
		r.addresses.Add(-1)
		if r.proven[p.address.Addr()]--; r.proven[p.address.Addr()] == 0 {
			delete(r.proven, p.address.Addr())
		}
	}
	if to.IsValid() {
		r.addresses.Add(1)
		r.proven[to.Addr()]++
	}
	p.address, p.claimed = to, netip.AddrPort{}
}

func (p *pass) listening(now time.Time) bool {
	return p != nil && p.address.IsValid() && now.Sub(p.heard) < silence
}

func (p *pass) write(header datagram.Header, body []byte, to netip.AddrPort) bool {
	return p.room.relay.write(p.sealer.Seal(p.room.buffer[:], header, body), to)
}
