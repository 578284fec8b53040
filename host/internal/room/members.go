package room

import (
	"crypto/ecdh"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"golang.org/x/time/rate"

	"github.com/tickproof/tickproof/host/internal/protocol"
	"github.com/tickproof/tickproof/host/internal/socket"
	"github.com/tickproof/tickproof/netplay"
	"github.com/tickproof/tickproof/terms"
)

const stopping = "the host is stopping"

// spectatorBytes is what a spectator may send in a second. It only acknowledges, and one link takes
// every place, so at a player's rate its holder could choke a player's line and have it dropped.
const spectatorBytes = 8 << 10

// A member is a seat, or a spectator's place. Its keys stay when it leaves.
type member struct {
	key     terms.PublicKey
	netplay terms.Hash
	udp     bool
	conn    *socket.Conn // nil while it is away
	detach  func()
	left    time.Time
}

// A refusal is an error that a member is told.
type refusal protocol.Refused

func (r refusal) Error() string { return r.Reason }

// Serve serves one socket until it closes.
func (r *Room) Serve(conn *socket.Conn) {
	number, err := r.greet(conn)
	defer r.update(func() { r.part(number, conn) })
	budget := rate.NewLimiter(spectatorBytes, 2*netplay.MaxPacket)
	pass := func(to netplay.Set, packet []byte) {
		if number < r.self() || budget.AllowN(time.Now(), len(packet)) {
			r.relay.Send(number, to, packet)
		}
	}
	for err == nil {
		var m protocol.Message
		m, err = conn.Read(pass)
		if err == nil {
			r.update(func() {
				if r.members[number].conn == conn && r.last == nil {
					err = r.hear(number, m)
				}
			})
		}
	}
	told, ok := errors.AsType[refusal](err)
	if !ok {
		told = refusal{Reason: err.Error(), Retry: errors.Is(err, socket.ErrTooFast) || errors.Is(err, socket.ErrGone)}
	}
	conn.Send(protocol.Refused(told))
}

// greet challenges a visitor, and returns its number as a member.
func (r *Room) greet(conn *socket.Conn) (number int, err error) {
	err = refusal{Reason: stopping, Retry: true}
	r.update(func() {
		// The oldest makes way, or anyone who knew the room's id could keep its players out by saying nothing.
		if len(r.visitors) >= r.house.Visitors {
			r.visitors[0].Refuse("too many are coming into the room at once", true)
			r.visitors = slices.Delete(r.visitors, 0, 1)
		}
		r.visitors, r.sockets[conn], err = append(r.visitors, conn), true, nil
	})
	if err != nil {
		return 0, err
	}
	ticket, hello, err := r.challenge(conn)
	r.update(func() { r.visitors = slices.DeleteFunc(r.visitors, func(v *socket.Conn) bool { return v == conn }) })
	if err == nil {
		err = refusal{Reason: stopping, Retry: true}
		r.update(func() { number, err = r.admit(conn, ticket, hello) })
	}
	return number, err
}

// challenge returns a hello that is signed, and the index of its ticket.
func (r *Room) challenge(conn *socket.Conn) (ticket int, hello protocol.Hello, err error) {
	late := time.AfterFunc(r.house.Hello, func() { conn.Refuse("no hello came in time", true) })
	defer late.Stop()
	challenge := protocol.Challenge{Chain: r.chain, Nonce: terms.RandomFelt()}
	conn.Send(challenge)
	m, err := conn.Read(func(netplay.Set, []byte) {})
	if err != nil {
		return 0, hello, err
	}
	hello, isHello := m.(protocol.Hello)
	if !isHello {
		return 0, hello, errors.New("the first message must be a hello")
	}
	ticket = slices.IndexFunc(r.tickets, func(t string) bool { return subtle.ConstantTimeCompare([]byte(t), []byte(hello.Ticket)) == 1 })
	switch {
	case ticket < 0:
		err = refusal{Reason: "the link is not one of this room's: ask for it again", Code: protocol.BadLink}
	case !r.knocks[ticket].Allow():
		err = refusal{Reason: "the link is used too often", Retry: true}
	default:
		err = hello.Check(challenge, r.id)
	}
	return ticket, hello, err
}

// usable keeps out a key that no session could start with.
func (r *Room) usable(number int, key terms.Hash) bool {
	for i, m := range r.members {
		if i != number && (m.netplay == key || r.record.Accepts[i].Netplay.Key == key) {
			return false
		}
	}
	ours, _ := ecdh.X25519().NewPrivateKey(make([]byte, len(key))) // any 32 bytes are a key
	theirs, _ := ecdh.X25519().NewPublicKey(key[:])
	_, err := ours.ECDH(theirs)
	return err == nil && key != r.record.Host.Key
}

func (r *Room) admit(conn *socket.Conn, ticket int, hello protocol.Hello) (number int, err error) {
	if number = ticket; ticket == r.self() {
		if number, err = r.place(hello.Key); err != nil {
			return 0, err
		}
	}
	if !r.usable(number, hello.Netplay) {
		return 0, errors.New("hello: the netplay key is another member's, or is not one that can agree on a secret")
	}
	if number < r.self() {
		if err := r.bind(number, hello); err != nil {
			return 0, err
		}
	}
	welcome := protocol.Welcome{Member: number, Game: r.record.Game, Fingerprint: r.game.Description.Fingerprint, Settings: r.record.Settings}
	if hello.UDP && number < r.self() && r.house.UDP != nil && r.last == nil {
		welcome.UDP = new(*r.house.UDP)
		welcome.UDP.Ticket, _ = json.Marshal(r.relay.Ticket(number)) // plain data always encodes
	} else {
		r.relay.Ticket(number) // revokes the last, so that packets come by the socket at once
	}
	if old := r.members[number].conn; old != nil {
		old.Send(protocol.Refused{Reason: "the same key has come in on another connection", Code: protocol.Replaced})
		old.End()
	}
	conn.Send(welcome)
	r.members[number] = member{key: hello.Key, netplay: hello.Netplay, udp: welcome.UDP != nil, conn: conn}
	r.tell(r.lobby())
	r.retell(conn)
	r.members[number].detach = r.relay.Attach(number, conn.Packet)
	if r.record.Terms == nil {
		r.nudge()
	}
	return number, nil
}

// bind gives a seat to the first key that shows its ticket.
func (r *Room) bind(seat int, hello protocol.Hello) error {
	held := r.record.Seats[seat]
	other := slices.IndexFunc(r.record.Seats, func(s terms.Seat) bool { return s.Key == hello.Key })
	switch {
	case !held.Key.IsZero() && held.Key != hello.Key:
		return refusal{Reason: fmt.Sprintf("seat %d belongs to another key", seat), Code: protocol.SeatTaken}
	case other >= 0 && other != seat:
		return fmt.Errorf("this key holds seat %d, and none can hold two: use another key or browser profile", other)
	case hello.Key == r.record.Referee:
		return errors.New("this is the referee's key, and a referee cannot play")
	case hello.Account.Bytes()[0] >= 1<<3:
		return errors.New("the account is not an address: want less than 2^251")
	case !hello.Account.IsZero() && !r.record.Accounts:
		return errors.New("this room takes no accounts, as their code would run on the host's gas: join with a bare key")
	case r.record.Terms != nil || r.last != nil || held == terms.Seat{Key: hello.Key, Account: hello.Account}:
		return nil
	}
	if err := r.save(func(next *Record) { next.Seats[seat] = terms.Seat{Key: hello.Key, Account: hello.Account} }); err != nil {
		r.report(err)
		return errUnwritten
	}
	return nil
}

var errUnwritten = refusal{Reason: "the host cannot write to its disk", Retry: true}

// place returns a spectator's own place, or else one that was never used, or else the one that has been empty longest.
func (r *Room) place(key terms.PublicKey) (int, error) {
	best := -1
	for i := r.self() + 1; i < len(r.members); i++ {
		switch m := r.members[i]; {
		case m.key == key:
			return i, nil
		case m.conn == nil && (best < 0 || m.left.Before(r.members[best].left)):
			best = i
		}
	}
	if best < 0 {
		return 0, refusal{Reason: "the room has as many spectators as it can take", Code: protocol.RoomFull}
	}
	return best, nil
}

func (r *Room) part(number int, conn *socket.Conn) {
	delete(r.sockets, conn)
	if m := &r.members[number]; m.conn == conn {
		m.detach()
		m.conn, m.left = nil, time.Now()
		r.tell(r.lobby())
	}
}

// self is the host's own number as a member.
func (r *Room) self() int { return len(r.tickets) - 1 }

func (r *Room) lobby() (lobby protocol.Lobby) {
	for i, m := range r.members {
		if m.conn != nil {
			lobby.Present = lobby.Present.With(i)
		}
		if m.conn != nil && m.udp {
			lobby.UDP = lobby.UDP.With(i)
		}
	}
	return lobby
}
