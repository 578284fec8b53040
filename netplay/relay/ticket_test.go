package relay

import (
	"bytes"
	"encoding/binary"
	"net/netip"
	"testing"

	"github.com/pion/stun/v4"
	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/netplay/internal/datagram"
)

// requireAt checks that member 0's packets go to one address, and nothing to any other.
func requireAt(t *testing.T, w *fakeSocket, room *Room, address netip.AddrPort) {
	t.Helper()
	room.Send(1, 0b1, []byte("where"))
	require.Equal(t, []string{"where"}, w.take(address, datagram.Deliver))
	require.Empty(t, w.sent)
}

func TestWhatCrossesTheWireInClearAdmitsNobody(t *testing.T) {
	w := newFakeSocket(t, Options{})
	room := w.Open()
	ticket := room.Ticket(0)
	hello, proof := w.join(hold(ticket), home)
	require.False(t, bytes.Contains(append(hello, proof...), ticket.Key[:8]))
	heard := listen(room, 2)

	// Not even another member of the room, with a key of its own.
	forger := hold(Ticket{ID: ticket.ID, Key: room.Ticket(1).Key})
	forger.sequence = 1000
	for _, from := range []netip.AddrPort{home, elsewhere} {
		require.False(t, w.handle(forger.hello(), from))
		require.False(t, w.handle(forger.proof(string(padding)), from))
		require.False(t, w.handle(forger.send(everyone, "forged"), from))
	}
	require.Empty(t, *heard)
	requireAt(t, w, room, home)
}

func TestAReplayChangesNothing(t *testing.T) {
	w := newFakeSocket(t, Options{})
	room := w.Open()
	member, heard := hold(room.Ticket(0)), listen(room, 1)
	hello, proof := w.join(member, home)
	packet := member.send(everyone, "once")
	require.True(t, w.handle(packet, home))
	room.Send(1, everyone, []byte("the relay's own"))
	delivery := w.sent[home][0]
	clear(w.sent)

	replay := func() {
		for _, data := range [][]byte{hello, proof, packet, delivery} {
			for _, from := range []netip.AddrPort{home, away, elsewhere} {
				require.False(t, w.handle(data, from))
			}
		}
	}
	replay()
	requireAt(t, w, room, home)
	w.join(member, away)
	replay()
	requireAt(t, w, room, away)
	require.Equal(t, []string{"once"}, *heard)
}

func TestACopyThatOutrunsTheOriginalMovesNobody(t *testing.T) {
	w := newFakeSocket(t, Options{})
	room := w.Open()
	member, heard := hold(room.Ticket(0)), listen(room, 1)
	w.join(member, home)

	w.handle(member.hello(), elsewhere)
	require.Len(t, w.take(elsewhere, datagram.Challenge), 1)
	requireAt(t, w, room, home)

	packet := member.send(everyone, "a")
	require.False(t, w.handle(packet, elsewhere))
	require.True(t, w.handle(packet, home))
	require.Equal(t, []string{"a"}, *heard)

	w.handle(member.hello(), away)
	proof := member.proof(w.take(away, datagram.Challenge)[0])
	require.False(t, w.handle(proof, elsewhere))
	require.True(t, w.handle(proof, away))
	w.take(away, datagram.Welcome)
	requireAt(t, w, room, away)
	require.Equal(t, map[netip.Addr]int{away.Addr(): 1}, w.proven)
}

func TestAMemberCannotAimTheRelayAtAnAddressWhereItDoesNotHear(t *testing.T) {
	w := newFakeSocket(t, Options{})
	room := w.Open()
	member := hold(room.Ticket(0))
	w.handle(member.hello(), home)
	ownNonce := w.take(home, datagram.Challenge)[0]

	hello := member.hello()
	w.handle(hello, elsewhere)
	require.False(t, w.handle(member.proof(ownNonce), elsewhere))
	require.False(t, w.handle(member.proof(string(padding)), elsewhere))
	require.False(t, w.handle(member.send(everyone, "a"), elsewhere))
	require.False(t, w.handle(member.seal(datagram.Hello, 0, nil), elsewhere))
	room.Send(1, everyone, []byte("stream"))

	require.Len(t, w.sent[elsewhere], 1)
	require.LessOrEqual(t, len(w.sent[elsewhere][0]), len(hello))
}

func TestAProofCountsAfterALaterHello(t *testing.T) {
	w := newFakeSocket(t, Options{})
	room := w.Open()
	member := hold(room.Ticket(0))
	w.handle(member.hello(), home)
	w.handle(member.hello(), home)
	require.True(t, w.handle(member.proof(w.take(home, datagram.Challenge)[0]), home))
	w.take(home, datagram.Welcome)
	requireAt(t, w, room, home)
}

func TestSTUNIsAnsweredOnlyWhereAMemberIs(t *testing.T) {
	w := newFakeSocket(t, Options{})
	room := w.Open()
	request := stun.MustBuild(stun.TransactionID, stun.BindingRequest)
	for i, at := range []netip.AddrPort{home, elsewhere} {
		socket := netip.AddrPortFrom(at.Addr(), 6000)
		require.False(t, w.handle(request.Raw, socket))
		w.join(hold(room.Ticket(i)), at)
		require.True(t, w.handle(request.Raw, socket))

		answer := &stun.Message{Raw: w.sent[socket][0]}
		require.NoError(t, answer.Decode())
		require.Equal(t, request.TransactionID, answer.TransactionID)
		var mapped stun.XORMappedAddress
		require.NoError(t, mapped.GetFrom(answer))
		require.Equal(t, socket.String(), mapped.String())
		require.False(t, w.handle(answer.Raw, socket), "two relays would answer each other for ever")
	}
	room.Close()
	require.False(t, w.handle(request.Raw, home))
}

func FuzzHandle(f *testing.F) {
	f.Add(stun.MustBuild(stun.TransactionID, stun.BindingRequest, stun.NewSoftware("any")).Raw)
	for kind := range datagram.Deliver + 1 {
		f.Add(hold(Ticket{}).seal(kind, everyone, padding))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		w := newFakeSocket(t, Options{})
		room := w.Open()
		ticket, heard := room.Ticket(0), listen(room, 1)
		member := hold(ticket)
		w.join(member, home)

		header, body, ok := datagram.Parse(data)
		if ok {
			data = bytes.Clone(data)
			binary.BigEndian.PutUint32(data[4:], ticket.ID)
		}
		require.False(t, w.handle(data, elsewhere))
		require.Equal(t, w.handle(data, home), len(w.sent) == 1)
		if ok {
			require.Empty(t, w.sent)
			w.handle(member.sealer.Seal(nil, header, body), elsewhere)
			require.LessOrEqual(t, len(w.take(elsewhere, datagram.Challenge)), 1)
		}
		clear(w.sent)
		require.Empty(t, *heard)
		requireAt(t, w, room, home)
	})
}
