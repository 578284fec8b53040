package client

import (
	"bytes"

	"github.com/tickproof/tickproof/host/internal/protocol"
	"github.com/tickproof/tickproof/netplay"
)

// A route is the transport of every round's session. It holds back what a session sends until
// [Client.release], so that no input leaves before the journal has it.
type route struct {
	inbox netplay.Inbox // from the WebSocket
	held  []heldPacket
	bytes []byte

	wanted  bool   // UDP has not been given up
	ticket  []byte // of the mesh that is open or being dialed
	mesh    Mesh
	lastUDP bool              // a mesh was in use when the client left
	reached netplay.Set       // the members that the mesh has been told of
	signals []protocol.Signal // that came while it was being dialed
}

type heldPacket struct {
	to       netplay.Set
	from, at int // its place in bytes
}

func (r *route) Send(to netplay.Set, packet []byte) error {
	r.held = append(r.held, heldPacket{to, len(r.bytes), len(r.bytes) + len(packet)})
	r.bytes = append(r.bytes, packet...)
	return nil
}

func (r *route) Receive(buffer []byte) int {
	if r.mesh != nil {
		if n := r.mesh.Receive(buffer); n > 0 {
			return n
		}
	}
	return r.inbox.Receive(buffer)
}

func (r *route) closeMesh() {
	if mesh := r.mesh; mesh != nil {
		go func() { _ = mesh.Close() }() // nothing more is wanted of it
	}
	r.mesh, r.ticket, r.reached, r.signals = nil, nil, 0, nil
}

func (r *route) signal(m protocol.Signal) {
	if r.mesh != nil {
		r.mesh.Signal(m.Member, m.Data)
	} else if r.ticket != nil && len(r.signals) < queuedMessages {
		r.signals = append(r.signals, m)
	}
}

// release sends the packets that were held.
func (c *Client) release() {
	r := &c.route
	// While the host is gone altogether, a silent relay says nothing of UDP.
	if r.mesh != nil && c.admitted && !r.mesh.Online() {
		c.giveUpUDP()
	}
	for _, p := range r.held {
		switch packet := r.bytes[p.from:p.at]; {
		case r.mesh != nil:
			if r.mesh.Send(p.to, packet) != nil {
				c.giveUpUDP()
			}
		case c.admitted:
			c.line.sendPacket(p.to, packet)
		}
	}
	r.held, r.bytes = r.held[:0], r.bytes[:0]
}

// giveUpUDP enters the room again, this time asking for packets on the WebSocket.
func (c *Client) giveUpUDP() {
	c.route.wanted = false
	if c.route.closeMesh(); c.line != nil {
		c.line.hangUp()
	}
}

// dial opens a mesh with a welcome's ticket, unless that is the one in use.
func (c *Client) dial(w protocol.Welcome) {
	r := &c.route
	if w.UDP != nil && bytes.Equal(w.UDP.Ticket, r.ticket) {
		return
	}
	if r.closeMesh(); w.UDP == nil || !r.wanted {
		return
	}
	r.ticket = w.UDP.Ticket
	relay := Relay{Address: w.UDP.Relay, Ticket: r.ticket, Self: w.Member, STUN: w.UDP.STUN, Signal: c.signal}
	go func() {
		mesh, err := c.options.Dial(c.ctx, relay)
		if !c.post(func() error { c.dialed(relay, mesh, err); return nil }) && err == nil {
			_ = mesh.Close() // it was never used
		}
	}()
}

func (c *Client) dialed(relay Relay, mesh Mesh, err error) {
	r := &c.route
	switch current := bytes.Equal(relay.Ticket, r.ticket) && r.mesh == nil; {
	case current && err != nil:
		c.giveUpUDP()
	case current:
		r.mesh = mesh
		c.reachOthers()
		for _, m := range r.signals {
			r.signal(m)
		}
		r.signals = nil
	case err == nil:
		go func() { _ = mesh.Close() }() // it was never used
	}
}

// reachOthers seeks a direct route between players. Spectators stay on the relay, and so learn no player's address.
func (c *Client) reachOthers() {
	r, seats := &c.route, c.welcome.Settings.Seats
	if r.mesh == nil || !c.seated() {
		return
	}
	for seat := range seats {
		if seat != c.welcome.Member && c.lobby.UDP.Has(seat) && !r.reached.Has(seat) {
			r.mesh.Connect(seat)
		}
	}
	r.reached = c.lobby.UDP
}

func (c *Client) signal(to int, data []byte) {
	m := protocol.Signal{Member: to, Data: bytes.Clone(data)}
	select {
	case c.events <- func() error { c.say(m); return nil }:
	default: // the relay carries on without a direct route
	}
}
