package host_test

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/coder/websocket"

	"github.com/tickproof/tickproof/host"
	"github.com/tickproof/tickproof/host/internal/protocol"
	"github.com/tickproof/tickproof/netplay"
	"github.com/tickproof/tickproof/terms"
)

// A caller speaks the lobby protocol by hand.
type caller struct {
	f    *fixture
	link protocol.Link
	key  terms.PrivateKey
	ws   *websocket.Conn
}

func (f *fixture) dial(link string) *caller {
	c := &caller{f: f, link: f.link(link), key: terms.NewPrivateKey()}
	var err error
	c.ws, _, err = websocket.Dial(f.Context(), c.link.Socket(), nil)
	f.NoError(err)
	f.Cleanup(func() { _ = c.ws.CloseNow() })
	return c
}

func (c *caller) netplayKey() terms.Hash {
	return terms.Hash(netplay.KeyFrom(c.key.NetplaySeed(c.f.ledger.Chain())).Public())
}

func (c *caller) as(key terms.PrivateKey) *caller {
	c.key = key
	return c
}

// hello answers the challenge, with any changes made before it is signed.
func (c *caller) hello(changes ...func(*protocol.Hello)) *caller {
	draft := protocol.Hello{Ticket: c.link.Ticket, Netplay: c.netplayKey()}
	for _, change := range changes {
		change(&draft)
	}
	c.say(protocol.NewHello(next[protocol.Challenge](c), c.link.Room, c.key, draft))
	return c
}

func (f *fixture) enter(link string) *caller {
	c := f.dial(link).hello()
	next[protocol.Welcome](c)
	return c
}

func (c *caller) say(m protocol.Message) {
	frame, err := protocol.Encode(m)
	c.f.NoError(err)
	c.f.NoError(c.ws.Write(c.f.Context(), websocket.MessageText, frame))
}

func (c *caller) read() (websocket.MessageType, []byte, error) {
	ctx, cancel := context.WithTimeout(c.f.Context(), patience)
	defer cancel()
	return c.ws.Read(ctx)
}

// next reads on to the next message of one kind.
func next[M protocol.Message](c *caller) M {
	c.f.Helper()
	for {
		kind, frame, err := c.read()
		c.f.NoError(err)
		if kind == websocket.MessageText {
			m, err := protocol.DecodeFromHost(frame)
			c.f.NoError(err)
			if wanted, is := m.(M); is {
				return wanted
			}
		}
	}
}

// refused reads on to the end of the socket, and returns why it ended.
func (c *caller) refused() protocol.Refused {
	c.f.Helper()
	refused := next[protocol.Refused](c)
	_, _, err := c.read()
	c.f.Error(err)
	return refused
}

func TestOnlyATicketAndItsKeyAdmit(t *testing.T) {
	f := newFixture(t)
	invited := terms.NewPrivateKey()
	room, other := f.create(host.RoomSpec{Keys: []terms.PublicKey{invited.Public()}}), f.create(host.RoomSpec{})
	first, second := room.Seats[0].Link, room.Seats[1].Link

	f.Equal(protocol.BadLink, f.dial(protocol.Link{Base: f.options.URL, Room: "none", Ticket: "x"}.String()).refused().Code)
	f.Equal(protocol.BadLink, f.dial(first).hello(func(h *protocol.Hello) { h.Ticket = f.link(other.Seats[0].Link).Ticket }).refused().Code)
	f.Equal(protocol.SeatTaken, f.dial(first).hello().refused().Code)
	f.Contains(f.dial(second).as(invited).hello().refused().Reason, "holds seat 0")
	f.Contains(f.dial(second).as(f.options.Referee).hello().refused().Reason, "a referee cannot play")
	f.Contains(f.dial(second).hello(func(h *protocol.Hello) { h.Netplay = terms.Hash{} }).refused().Reason, "netplay key")
	f.Contains(f.dial(second).hello(func(h *protocol.Hello) { h.Account, _ = terms.Hash{8}.Felt() }).refused().Reason, "not an address")
	f.Contains(f.dial(second).hello(func(h *protocol.Hello) { h.Account = terms.NewFelt(8) }).refused().Reason, "takes no accounts")

	stale := f.dial(first)
	stale.say(protocol.NewHello(protocol.Challenge{Chain: f.ledger.Chain()}, room.ID, invited, protocol.Hello{Ticket: stale.link.Ticket, Netplay: stale.netplayKey()}))
	f.Contains(stale.refused().Reason, terms.ErrBadSignature.Error())

	abrupt := f.dial(first)
	abrupt.say(protocol.Secret{})
	f.Contains(abrupt.refused().Reason, "must be a hello")

	room, err := f.host().Room(room.ID)
	f.NoError(err)
	f.Equal([]host.Seat{{Link: first, Key: invited.Public()}, {Link: second}}, room.Seats)

	old := f.dial(first).as(invited).hello()
	f.Equal(0, next[protocol.Welcome](old).Member)
	f.Equal(0, next[protocol.Welcome](f.dial(first).as(invited).hello()).Member)
	f.Equal(protocol.Refused{Reason: "the same key has come in on another connection", Code: protocol.Replaced}, old.refused())
}

// called takes both seats by hand, up to the call for the first secrets.
func (f *fixture) called(room host.Room) (seats []*caller, offer protocol.Offer) {
	seats = []*caller{f.enter(room.Seats[0].Link), f.enter(room.Seats[1].Link)}
	for _, c := range seats {
		offer = next[protocol.Offer](c)
		accept, err := protocol.NewAccept(f.ledger.Chain(), offer.Terms, c.key, c.netplayKey())
		f.NoError(err)
		c.say(accept)
	}
	for _, c := range seats {
		next[protocol.Call](c)
	}
	return seats, offer
}

func TestFalseMessagesAreRefused(t *testing.T) {
	f := newFixture(t)
	room := f.create(host.RoomSpec{})
	seats, offer := f.called(room)
	chain, match := f.ledger.Chain(), offer.Terms.ID()

	for _, taken := range []terms.Hash{seats[0].netplayKey(), next[protocol.Roster](f.enter(room.Spectate)).Host.Key} {
		f.Contains(f.dial(room.Spectate).hello(func(h *protocol.Hello) { h.Netplay = taken }).refused().Reason, "netplay key")
	}
	spectator := f.enter(room.Spectate)
	spectator.say(protocol.Secret{})
	f.Contains(spectator.refused().Reason, "a spectator has no say")

	uninvited, err := seats[0].key.Ask(chain, offer.Terms, 0)
	f.NoError(err)
	seats[0].say(protocol.Ask{Ask: uninvited})
	seats[0].say(protocol.Secret{Round: 1})
	seats[0].say(protocol.Secret{Round: 0})
	f.Contains(seats[0].refused().Reason, terms.ErrWrongSecret.Error())

	seats[0] = f.dial(room.Seats[0].Link).as(seats[0].key).hello()
	next[protocol.Call](seats[0])
	for _, c := range seats {
		c.say(protocol.Secret{Secret: c.key.Secret(chain, match, 0)})
	}
	seed := terms.Seed(next[protocol.Begin](seats[1]).Secrets)
	seats[1].say(protocol.Signature{Signature: seats[0].key.Sign(terms.TranscriptMessage(chain, match, 0, seed, terms.Hash{}))})
	f.Contains(seats[1].refused().Reason, terms.ErrBadSignature.Error())
	f.Zero(f.wire.count("ask"))
}

func TestTheRefereeSignsNoTranscriptButItsOwn(t *testing.T) {
	f := newFixture(t)
	room := f.create(host.RoomSpec{Rounds: 1})
	g, held := f.gate(0, 1)
	_, loser := f.pair(room, held, withholds(always[protocol.Signature]))
	f.until("the round is under way", g.reached.Load)
	room = f.reach(room.ID, host.Playing)
	seed := terms.Seed(heard[protocol.Begin](loser)[0].Secrets)
	invented := protocol.Signature{Transcript: terms.Hash{31: 1}}
	invented.Signature = loser.options.Key.Sign(terms.TranscriptMessage(f.ledger.Chain(), room.Match, 0, seed, invented.Transcript))
	(&caller{f: f, ws: loser.socket.Load()}).say(invented)
	g.open()

	f.until("the winner's signature is passed on", func() bool { return len(heard[protocol.Signed](loser)) > 0 })
	signed := heard[protocol.Signed](loser)[0].Transcript
	f.NotEqual(invented.Transcript, signed.Transcript)
	f.Zero(signed.Players[1])
	f.Contains(f.log.String(), "a player signed another transcript")
}

func TestNativeMembersGetTheRelayAndEachOthersSignals(t *testing.T) {
	f := newFixture(t, withRelay, func(f *fixture) { f.options.STUN = []string{"127.0.0.1:3478"} })
	room := f.create(host.RoomSpec{Players: 3})
	native := func(h *protocol.Hello) { h.UDP = true }
	first := f.dial(room.Seats[0].Link).hello(native)
	udp := next[protocol.Welcome](first).UDP
	f.Equal(f.options.Relay.LocalAddr().String(), udp.Relay)
	f.Equal(f.options.STUN, udp.STUN)

	second := f.dial(room.Seats[1].Link).hello(native)
	f.NotEqual(udp.Ticket, next[protocol.Welcome](second).UDP.Ticket)
	f.Equal(protocol.Lobby{Present: 0b11, UDP: 0b11}, next[protocol.Lobby](second))
	second.say(protocol.Signal{Member: 0, Data: []byte("here")})
	f.Equal(protocol.Signal{Member: 1, Data: []byte("here")}, next[protocol.Signal](first))
}

func TestRoomsAreLimitedAndExpire(t *testing.T) {
	f := newFixture(t, limits(func(l *host.Limits) { l.Rooms = 2 }))
	first, second := f.create(host.RoomSpec{}), f.create(host.RoomSpec{})
	_, err := f.host().CreateRoom(f.Context(), host.RoomSpec{})
	f.ErrorIs(err, host.ErrFull)

	waiting := f.enter(first.Seats[0].Link)
	f.NoError(f.host().CloseRoom(first.ID))
	f.Equal(protocol.Closed, next[protocol.Ended](waiting).Status)
	f.create(host.RoomSpec{})

	f.options.Limits.Wait = time.Nanosecond
	f.restart()
	f.Contains(f.reach(second.ID, host.Ended).Reason, "expired")

	f.options.Limits.Keep = time.Nanosecond
	f.restart()
	f.until("every room has gone", func() bool { return len(f.host().Rooms()) == 0 })
	_, err = f.host().Room(second.ID)
	f.ErrorIs(err, host.ErrNoRoom)
	left, err := os.ReadDir(filepath.Join(f.options.Dir, "rooms"))
	f.NoError(err)
	f.Len(left, 1, "only the lock")
}

func TestTermsThatNobodyAcceptsExpire(t *testing.T) {
	f := newFixture(t)
	room := f.create(host.RoomSpec{})
	f.enter(room.Seats[0].Link)
	silent := f.enter(room.Seats[1].Link)
	next[protocol.Offer](silent)
	f.pass(10 * time.Minute)
	f.Contains(next[protocol.Ended](silent).Reason, "accepted the terms in time")
	f.Zero(f.wire.count("open"))
}

func TestIdleVisitorsAreLimitedAndKeepNoPlayerOut(t *testing.T) {
	f := newFixture(t, limits(func(l *host.Limits) { l.Visitors = 2 }))
	room := f.create(host.RoomSpec{})
	oldest := f.dial(room.Spectate)
	next[protocol.Challenge](oldest)
	next[protocol.Challenge](f.dial(room.Spectate))
	f.enter(room.Seats[0].Link)
	f.Equal(protocol.Refused{Reason: "too many are coming into the room at once", Retry: true}, oldest.refused())

	f.options.Limits.Hello = time.Millisecond
	f.restart()
	f.Equal(protocol.Refused{Reason: "no hello came in time", Retry: true}, f.dial(room.Spectate).refused())
}

func TestSpectatorsAreLimited(t *testing.T) {
	f := newFixture(t)
	room := f.create(host.RoomSpec{})
	var spectators []*caller
	for range 13 {
		spectators = append(spectators, f.enter(room.Spectate))
	}
	f.Equal(protocol.RoomFull, f.dial(room.Spectate).hello().refused().Code)
	f.enter(room.Seats[0].Link)

	f.NoError(spectators[4].ws.CloseNow())
	f.await(room.ID, "one has left", func(r host.Room) bool { return r.Watching == 12 })
	f.Equal(3+4, next[protocol.Welcome](f.dial(room.Spectate).hello()).Member)
}

func TestMessagesAreLimitedInRateAndSize(t *testing.T) {
	f := newFixture(t, limits(func(l *host.Limits) { l.Messages = 1 }))
	room := f.create(host.RoomSpec{Players: 3})
	chatty := f.enter(room.Seats[0].Link)
	frame, err := protocol.Encode(protocol.Secret{})
	f.NoError(err)
	for range 200 {
		_ = chatty.ws.Write(f.Context(), websocket.MessageText, frame) // it is cut off along the way
	}
	f.Equal(protocol.Refused{Reason: "too many messages a second", Retry: true}, next[protocol.Refused](chatty))

	f.until("coming in again and again is refused", func() bool {
		c := f.dial(room.Seats[0].Link).as(chatty.key).hello()
		_, frame, err := c.read()
		f.NoError(err)
		return bytes.Contains(frame, []byte("used too often"))
	})

	long := f.enter(room.Spectate)
	f.NoError(long.ws.Write(f.Context(), websocket.MessageBinary, make([]byte, 2+netplay.MaxPacket+1)))
	f.Contains(long.refused().Reason, "binary frame")

	huge := f.enter(room.Seats[1].Link)
	f.NoError(huge.ws.Write(f.Context(), websocket.MessageText, make([]byte, protocol.MaxFromMember+1)))
	for err == nil {
		_, _, err = huge.read()
	}
	f.Equal(websocket.StatusMessageTooBig, websocket.CloseStatus(err))
}

func TestPacketsAreLimitedInRate(t *testing.T) {
	f := newFixture(t, limits(func(l *host.Limits) { l.Packets = 5 }))
	room := f.create(host.RoomSpec{Players: 3})
	sender, receiver := f.enter(room.Seats[0].Link), f.enter(room.Seats[1].Link)
	f.await(room.ID, "both are in", func(r host.Room) bool { return r.Seats[1].Present })
	const sent = 1000
	for range sent {
		f.NoError(sender.ws.Write(f.Context(), websocket.MessageBinary, protocol.AppendPacket(nil, netplay.Set(0).With(1), []byte("hi"))))
	}
	f.until("all are counted", func() bool { return f.host().RelayStats().Received+f.host().RelayStats().Limited >= sent })
	f.Greater(f.host().RelayStats().Limited, int64(sent/2))
	for {
		kind, frame, err := receiver.read()
		if f.NoError(err); kind == websocket.MessageBinary {
			f.Equal("hi", string(frame))
			return
		}
	}
}

func TestASpectatorCannotFloodAPlayer(t *testing.T) {
	f := newFixture(t, withRelay)
	room := f.create(host.RoomSpec{})
	f.enter(room.Seats[0].Link)
	spectator := f.dial(room.Spectate).hello(func(h *protocol.Hello) { h.UDP = true })
	welcome := next[protocol.Welcome](spectator)
	const sent = 500 // within the rate of packets
	frame := protocol.AppendPacket(nil, netplay.Set(0).With(0), bytes.Repeat([]byte{byte(welcome.Member)}, netplay.MaxPacket))
	for range sent {
		f.NoError(spectator.ws.Write(f.Context(), websocket.MessageBinary, frame))
	}
	spectator.say(protocol.Secret{})
	spectator.refused() // so all have been read

	f.Positive(f.host().RelayStats().Delivered)
	f.Less(f.host().RelayStats().Delivered, int64(sent/2))
	f.Nil(welcome.UDP, "a ticket to the relay would take it around the limit")
}

func TestAMemberWhoReadsNothingHoldsUpNobody(t *testing.T) {
	f := newFixture(t, limits(func(l *host.Limits) { l.Packets = 1 << 20 }))
	room := f.create(host.RoomSpec{Rounds: 1})
	f.enter(room.Spectate)
	sender := f.enter(room.Seats[0].Link)
	frame := protocol.AppendPacket(nil, netplay.Set(0).With(3), make([]byte, netplay.MaxPacket))
	for range 10_000 { // more than the system buffers
		f.NoError(sender.ws.Write(f.Context(), websocket.MessageBinary, frame))
	}
	f.player(room.Seats[0].Link, func(p *player) { p.options.Key = sender.key })
	f.Equal(protocol.Replaced, sender.refused().Code)
	f.player(room.Seats[1].Link, winning)
	_, match := f.end(room.ID)
	f.Len(match.Rounds, 1)
}
