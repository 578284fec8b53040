package wire

import (
	"encoding/hex"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/netplay/internal/auth"
	"github.com/tickproof/tickproof/sim"
)

func newFormat(t testing.TB, players int, fields ...Range) *Format {
	f, err := NewFormat(players, fields)
	require.NoError(t, err)
	return f
}

func expand(f *Format, rows Rows) (all []byte) {
	row := make([]byte, rows.Columns*f.Width)
	for range rows.Count {
		rows.Next(row)
		all = append(all, row...)
	}
	return all
}

func sample(t testing.TB) (*Format, Packet, []byte) {
	f := newFormat(t, 2, Range{0, 9}, Range{-100, 100})
	p := Packet{
		From: 2, To: 0b11, Epoch: 1, Sequence: 300, Stamp: 0x1234, Started: true, Frame: 200, Final: 199,
		Acks: [8]int{201, 5}, Dropped: 0b10, Missing: [8]int{1: 5}, Notes: [16]Note{{Heard: true, Epoch: 0, Echo: 0xbeef}},
		Check: Check{Frame: 199, Digest: Digest{0xdd, 19: 0xee}, Sum: 0x0102, HasPrints: true, Prints: [8]uint32{7, 8}, Trail: []byte{2, 1, 0, 0, 0, 0, 0, 0}},
	}
	body, _ := f.AppendRows(f.Append(nil, &p), 1200, 196, 2, []byte{1, 2, 3, 4, 1, 2, 3, 4, 1, 2, 9, 0})
	return f, p, body
}

// Bytes that change here need a new Version.
func TestTheLayoutOfVersionOne(t *testing.T) {
	f, want, body := sample(t)
	require.Equal(t, "01"+"02"+"0300"+"01"+"ac02"+"3412"+"03"+"02"+"c801"+"c701"+"c901"+"0505"+"01efbe"+"00"+
		"c701"+"dd000000000000000000000000000000000000ee"+"0201000000000000"+"0700000008000000"+"010201000000000000"+
		"c401"+"02"+"0301020304"+"00"+"020900", hex.EncodeToString(body))
	var got Packet
	require.NoError(t, f.Decode(&got, body))
	require.Equal(t, []byte{1, 2, 3, 4, 1, 2, 3, 4, 1, 2, 9, 0}, expand(f, got.Rows))
	require.Equal(t, 196, got.Rows.First)
	got.Rows = Rows{}
	require.Equal(t, want, got)
}

func TestMalformedPacketsAreRefused(t *testing.T) {
	f, p, body := sample(t)
	head := f.Append(nil, &p)
	for n := range len(head) {
		require.ErrorIs(t, f.Decode(new(Packet), body[:n]), ErrMalformed, "%d bytes", n)
	}
	with := func(i int, b byte) []byte { return slices.Replace(slices.Clone(body), i, i+1, b) }
	rows := func(data ...byte) []byte { return slices.Concat(head, data) }
	late, long := p, p
	late.Frame, long.Check.Trail = sim.MaxTicks+1, make([]byte, 8*(MaxTrail+1))
	for name, bad := range map[string][]byte{
		"no such sender":       with(1, 16),
		"an unknown flag":      with(9, 7),
		"a drop of no player":  with(10, 6),
		"a frame too late":     f.Append(nil, &late),
		"a trail too long":     f.Append(nil, &long),
		"no row":               rows(0, 1),
		"no column":            rows(0, 0, 0),
		"too many columns":     rows(0, 3, 7, 0, 0, 0, 0, 0, 0),
		"a first row in part":  rows(0, 2, 1, 0, 0),
		"a mark of no column":  rows(0, 1, 1, 0, 0, 2, 0, 0),
		"half an input":        rows(0, 1, 1, 0),
		"a value out of range": rows(0, 1, 1, 10, 0),
		"padding":              rows(0, 1, 1, 0, 0x10),
		"rows past the limit":  append(appendFrame(rows(), sim.MaxTicks), 1, 1, 0, 0),
	} {
		require.ErrorIs(t, f.Decode(new(Packet), bad), ErrMalformed, name)
	}
	require.ErrorIs(t, f.Decode(new(Packet), with(0, Version+1)), ErrVersion)
}

func TestTheLongestHeaderLeavesMinRoom(t *testing.T) {
	f := newFormat(t, MaxPlayers)
	p := Packet{To: 0xfffe, Epoch: math.MaxUint32, Sequence: math.MaxUint32, Frame: sim.MaxTicks, Final: sim.MaxTicks, Dropped: 0xff}
	p.Check = Check{Frame: sim.MaxTicks, HasPrints: true}
	for i := range p.Notes {
		p.Notes[i], p.Acks[i/2], p.Missing[i/2] = Note{Heard: true, Epoch: math.MaxUint32}, sim.MaxTicks, sim.MaxTicks
	}
	rows := make([]byte, 1000)
	for i := range rows {
		rows[i] = byte(i)
	}
	body, count := f.AppendRows(f.Append(nil, &p), 1200-auth.Overhead(p.To), sim.MaxTicks-1000, 1, rows)
	require.GreaterOrEqual(t, count, f.Reach(1))
	require.LessOrEqual(t, len(body)+auth.Overhead(p.To), 1200)
}

func TestEveryLegalInputSurvivesPacking(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 500 {
		fields, values := []Range{{math.MinInt64, math.MaxInt64}, {5, 5}}, []int64{int64(random.Uint64()), 5}
		for range 3 {
			low, span := random.Int64N(1<<40)-1<<39, random.Int64N(1<<random.IntN(62))
			fields, values = append(fields, Range{low, low + span}), append(values, low+random.Int64N(span+1))
		}
		slices.Reverse(fields)
		slices.Reverse(values)
		f := newFormat(t, 2, fields...)
		input, got := make([]byte, f.Width), make([]int64, len(values))
		require.NoError(t, f.Pack(input, values))
		require.True(t, f.legal(input))
		f.Unpack(got, input)
		require.Equal(t, values, got)
	}
}

func FuzzDecode(f *testing.F) {
	format, p, body := sample(f)
	f.Add(body)
	f.Add(format.Append(nil, &p))
	f.Add(format.Append(nil, &Packet{}))
	f.Fuzz(func(t *testing.T, data []byte) {
		var p, again Packet
		if format.Decode(&p, data) != nil {
			return
		}
		rows, values := expand(format, p.Rows), make([]int64, 2)
		for input := range slices.Chunk(rows, format.Width) {
			format.Unpack(values, input)
			require.NoError(t, format.Pack(make([]byte, format.Width), values))
		}
		body, _ := format.AppendRows(format.Append(nil, &p), len(data), p.Rows.First, p.Rows.Columns, rows)
		require.NoError(t, format.Decode(&again, body))
		require.Equal(t, rows, expand(format, again.Rows))
		p.Rows.data, again.Rows.data = nil, nil
		require.Equal(t, p, again)
	})
}
