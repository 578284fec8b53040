package relay

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/netplay"
	"github.com/tickproof/tickproof/netplay/internal/datagram"
)

func TestAPacketGoesToItsSetInItsRoomWhicheverWayEachMemberCameIn(t *testing.T) {
	w := newFakeSocket(t, Options{})
	room, other := w.Open(), w.Open()
	first := hold(room.Ticket(0))
	w.join(first, home)
	w.join(hold(room.Ticket(1)), away)
	w.join(hold(other.Ticket(1)), elsewhere)
	second, last, stranger := listen(room, 2), listen(room, 15), listen(other, 2)

	w.handle(first.send(everyone, "a"), home)
	w.handle(first.send(0b100, "b"), home)
	room.Send(2, everyone, []byte("c"))
	room.Send(15, 0b10, []byte("d"))

	require.Equal(t, []string{"c"}, w.take(home, datagram.Deliver))
	require.Equal(t, []string{"a", "c", "d"}, w.take(away, datagram.Deliver))
	require.Equal(t, []string{"a", "b"}, *second)
	require.Equal(t, []string{"a", "c"}, *last)
	require.Empty(t, *stranger)
	require.Empty(t, w.sent)
	require.Equal(t, Stats{Rooms: 2, Addresses: 3, Received: 4, Delivered: 8, Bytes: 8}, w.Stats())
}

func TestNoMemberSendsInAnothersName(t *testing.T) {
	w := newFakeSocket(t, Options{})
	room := w.Open()
	first := hold(room.Ticket(0))
	w.join(first, home)
	heard := listen(room, 2)
	const fromFirst, fromSecond = "\x01\x00to", "\x01\x01to"

	w.handle(first.send(everyone, fromSecond), home)
	room.Send(1, 0b100, []byte(fromFirst))
	w.handle(first.send(everyone, fromFirst), home)
	room.Send(1, 0b100, []byte(fromSecond))

	require.Equal(t, []string{fromFirst, fromSecond}, *heard)
	require.EqualValues(t, 2, w.Stats().Refused)
}

func TestAClosedRoomLeavesNothingBehind(t *testing.T) {
	w := newFakeSocket(t, Options{})
	room := w.Open()
	member := hold(room.Ticket(0))
	w.join(member, home)
	heard := listen(room, 1)
	room.Close()
	room.Close()

	require.False(t, w.handle(member.send(everyone, "late"), home))
	require.False(t, w.handle(member.hello(), home))
	require.Zero(t, room.Ticket(0))
	late := listen(room, 2)
	room.Send(3, everyone, []byte("late"))
	require.Empty(t, append(*heard, *late...))
	require.Empty(t, w.sent)
	require.Empty(t, w.passes)
	require.Empty(t, w.proven)
	require.Equal(t, Stats{Refused: 1}, w.Stats())
}

func TestANewTicketRevokesTheLast(t *testing.T) {
	w := newFakeSocket(t, Options{})
	room := w.Open()
	old := hold(room.Ticket(0))
	w.join(old, home)
	attached := listen(room, 0)
	room.Ticket(0)

	require.False(t, w.handle(old.send(everyone, "old"), home))
	require.False(t, w.handle(old.hello(), home))
	room.Send(1, everyone, []byte("new"))
	require.Empty(t, w.sent)
	require.Equal(t, []string{"new"}, *attached)
	require.Len(t, w.passes, 1)
}

func TestAnOldDetachSparesANewAttachment(t *testing.T) {
	room := New(Options{}).Open()
	var heard []string
	detachOld := room.Attach(0, func([]byte) { heard = append(heard, "old") })
	detachNew := room.Attach(0, func([]byte) { heard = append(heard, "new") })
	detachOld()
	room.Send(1, everyone, []byte("a"))
	detachNew()
	room.Send(1, everyone, []byte("b"))
	require.Equal(t, []string{"new"}, heard)
}

func TestARoomIgnoresWhatIsOutOfRange(t *testing.T) {
	r := New(Options{})
	room := r.Open()
	heard := listen(room, 0)
	for _, member := range []int{-1, netplay.MaxMembers} {
		require.Zero(t, room.Ticket(member))
		room.Attach(member, func([]byte) {})()
		room.Send(member, everyone, []byte("a"))
	}
	room.Send(1, everyone, nil)
	room.Send(1, everyone, make([]byte, netplay.MaxPacket+1))
	require.Empty(t, *heard)
	require.EqualValues(t, 4, r.Stats().Refused)
}

func TestASilentAddressGetsNothingUntilItSpeaks(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newFakeSocket(t, Options{})
		room := w.Open()
		member, attached := hold(room.Ticket(0)), listen(room, 0)
		replay, _ := w.join(member, home)
		room.Send(1, everyone, []byte("a"))
		require.Equal(t, []string{"a"}, w.take(home, datagram.Deliver))

		time.Sleep(silence)
		w.handle(replay, home)
		room.Send(1, everyone, []byte("b"))
		require.Empty(t, w.sent)

		w.handle(member.send(0, "here"), home)
		room.Send(1, everyone, []byte("c"))
		require.Equal(t, []string{"c"}, w.take(home, datagram.Deliver))
		require.Equal(t, []string{"b"}, *attached)
	})
}

func TestEachMemberHasOneRateThatOnlyItCanSpend(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newFakeSocket(t, Options{Rate: 10})
		room := w.Open()
		ticket := room.Ticket(0)
		member, forger := hold(ticket), hold(Ticket{ID: ticket.ID})
		replay, _ := w.join(member, home)
		heard := listen(room, 2)
		time.Sleep(time.Second)

		for range 50 {
			w.handle(forger.send(everyone, "forged"), home)
			w.handle(replay, home)
			w.handle(member.send(0b100, "u"), home)
			room.Send(0, 0b100, []byte("w"))
		}
		room.Send(1, 0b100, []byte("1"))
		time.Sleep(200 * time.Millisecond)
		for range 5 {
			w.handle(member.send(0b100, "+"), home)
		}
		require.Equal(t, "uwuwuwuwuw1++", strings.Join(*heard, ""))
		require.EqualValues(t, 93, w.Stats().Limited)
	})
}

func TestATicketTravelsAsJSONAndNeverPrintsItsKey(t *testing.T) {
	ticket := New(Options{}).Open().Ticket(0)
	data, err := json.Marshal(ticket)
	require.NoError(t, err)
	var back Ticket
	require.NoError(t, json.Unmarshal(data, &back))
	require.Equal(t, ticket, back)
	for _, verb := range []string{"%v", "%+v", "%#v", "%s", "%x", "%d"} {
		require.Equal(t, fmt.Sprintf("relay ticket %08x", ticket.ID), fmt.Sprintf(verb, ticket))
	}
}
