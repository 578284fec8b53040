package netplay_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/netplay"
	"github.com/tickproof/tickproof/netplay/internal/auth"
	"github.com/tickproof/tickproof/netplay/internal/wire"
)

// A draft is a packet for one member, with its rows written out.
type draft struct {
	wire.Packet
	to    int
	first int
	rows  [][]byte
	lost  bool
}

// edit changes the draft's row for a frame, if it has one.
func (d *draft) edit(frame int, change func(row []byte)) {
	if frame >= d.first && frame < d.first+len(d.rows) {
		change(d.rows[frame-d.first])
	}
}

// cut leaves out the rows from a frame on.
func (d *draft) cut(frame int) { d.rows = d.rows[:min(max(frame-d.first, 0), len(d.rows))] }

// alter makes a tally input another legal one.
func alter(input []byte) { input[0] ^= 1 }

func (b *table[S]) format() *wire.Format {
	var fields []wire.Range
	for _, r := range b.game.Input {
		fields = append(fields, wire.Range(r))
	}
	format, err := wire.NewFormat(b.plan.players, fields)
	require.NoError(b.t, err)
	return format
}

func (b *table[S]) keyring(member int) *auth.Keyring {
	var public [][32]byte
	for _, m := range b.members[member].config.Members {
		public = append(public, m.Key)
	}
	ring, err := auth.New(b.plan.ID, member, secretOf(b.t, member), public)
	require.NoError(b.t, err)
	return ring
}

func decode(t testing.TB, format *wire.Format, packet []byte) (d draft) {
	_, to, err := wire.Address(packet)
	if err == nil {
		err = format.Decode(&d.Packet, packet[:len(packet)-auth.Overhead(to)])
	}
	if err != nil {
		t.Fatal(err)
	}
	rows, row := d.Rows, make([]byte, d.Rows.Columns*format.Width)
	for d.first = rows.First; len(d.rows) < rows.Count; d.rows = append(d.rows, slices.Clone(row)) {
		rows.Next(row)
	}
	return d
}

// A liar is the transport of a member who holds its true keys, and tells each other member what it likes.
type liar struct {
	netplay.Transport
	t      testing.TB
	format *wire.Format
	keys   *auth.Keyring
	lie    func(*draft)
}

func (l liar) Send(to netplay.Set, packet []byte) error {
	for m := range to.All() {
		d := decode(l.t, l.format, packet)
		d.to, d.To = m, 1<<m
		if l.lie(&d); d.lost {
			continue
		}
		body, _ := l.format.AppendRows(l.format.Append(nil, &d.Packet), netplay.MaxPacket-auth.TagSize, d.first, d.Rows.Columns, slices.Concat(d.rows...))
		if err := l.Transport.Send(netplay.Set(d.To), l.keys.Seal(body, d.To)); err != nil {
			return err
		}
	}
	return nil
}

// corrupt makes a member a liar, before the round starts.
func (b *table[S]) corrupt(i int, lie func(*draft)) {
	b.open(i, b.game, liar{b.Port(i), b.t, b.format(), b.keyring(i), lie})
}
