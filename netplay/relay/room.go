package relay

import (
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/tickproof/tickproof/netplay"
	"github.com/tickproof/tickproof/netplay/internal/datagram"
	"github.com/tickproof/tickproof/netplay/internal/wire"
)

// A Room is up to netplay.MaxMembers members, numbered from 0, who can send to
// each other. A member may be both attached and on UDP: it then gets each
// packet once, over UDP if it was heard there in the last 5 seconds.
//
// In a closed room, and for a number that is no member's, methods do nothing.
type Room struct {
	relay *Relay

	mu      sync.Mutex
	closed  bool
	members [netplay.MaxMembers]member
	buffer  [datagram.MaxSize]byte
}

type member struct {
	limit   *rate.Limiter // one for all of its ways in
	deliver *func(packet []byte)
	pass    *pass
}

// Open returns a new room, which lasts until [Room.Close].
func (r *Relay) Open() *Room {
	room := &Room{relay: r}
	for i := range room.members {
		room.members[i].limit = rate.NewLimiter(rate.Limit(r.rate), r.rate)
	}
	r.rooms.Add(1)
	return room
}

// Close revokes the room's tickets and detaches its members.
func (r *Room) Close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.closed {
		return
	}
	for i := range r.members {
		r.members[i].pass.revoke()
	}
	clear(r.members[:])
	r.closed = true
	r.relay.rooms.Add(-1)
}

// Ticket admits a member over UDP, and revokes that member's last ticket.
func (r *Room) Ticket(member int) Ticket {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.holds(member) {
		return Ticket{}
	}
	r.members[member].pass.revoke()
	pass, ticket := issue(r, member)
	r.members[member].pass = pass
	return ticket
}

// Attach has a member's packets handed to deliver, in place of any earlier
// attachment. Calls to deliver come one at a time, and none after detach
// returns. It must not block, keep or change the packet, or call the room.
func (r *Room) Attach(member int, deliver func(packet []byte)) (detach func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.holds(member) || deliver == nil {
		return func() {}
	}
	r.members[member].deliver = &deliver
	return func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		if r.members[member].deliver == &deliver {
			r.members[member].deliver = nil
		}
	}
}

// Send passes a packet from an attached member to the others in a set. It
// drops one that is empty, over netplay.MaxPacket, in another member's name or
// past the member's rate.
func (r *Room) Send(from int, to netplay.Set, packet []byte) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.holds(from) || len(packet) == 0 || len(packet) > netplay.MaxPacket {
		r.relay.refused.Add(1)
	} else if now := time.Now(); r.allows(from, now) {
		r.forward(from, to, packet, now)
	}
}

func (r *Room) holds(member int) bool {
	return !r.closed && member >= 0 && member < netplay.MaxMembers
}

// allows spends one packet of a member's rate.
func (r *Room) allows(member int, now time.Time) bool {
	allowed := r.members[member].limit.AllowN(now, 1)
	if !allowed {
		r.relay.limited.Add(1)
	}
	return allowed
}

func (r *Room) forward(from int, to netplay.Set, packet []byte, now time.Time) {
	if wire.Misnamed(packet, from) { // it would take up that member's share of an inbox
		r.relay.refused.Add(1)
		return
	}
	r.relay.received.Add(1)
	var copies int64
	for i := range to.Without(from).All() {
		switch m := &r.members[i]; {
		case m.pass.listening(now) && m.pass.write(datagram.Header{Kind: datagram.Deliver}, packet, m.pass.address):
			copies++
		case m.deliver != nil:
			(*m.deliver)(packet)
			copies++
		}
	}
	r.relay.delivered.Add(copies)
	r.relay.bytes.Add(copies * int64(len(packet)))
}
