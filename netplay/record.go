package netplay

import (
	"bytes"

	"github.com/tickproof/tickproof/netplay/history"
	"github.com/tickproof/tickproof/netplay/internal/wire"
)

// roomyRound is how many ticks a session has memory for from the start. In a longer round it grows now and then.
const roomyRound = 8192

// A tape has an item of one size for each frame from 0, and only grows.
// It keeps the whole round, for the transcript and for a member who starts again.
type tape struct {
	size int
	data []byte
}

func newTape(size, frames int) tape { return tape{size, make([]byte, 0, size*min(frames, roomyRound))} }

func (t *tape) len() int                 { return len(t.data) / t.size }
func (t *tape) at(frame int) []byte      { return t.span(frame, frame+1) }
func (t *tape) span(from, to int) []byte { return t.data[from*t.size : to*t.size] }
func (t *tape) add(item []byte)          { t.data = append(t.data, item...) }

// A packed input is as long as the longest, so that it is a plain value.
type packed [MaxInputBits / 8]byte

// A record is all the input of a round that a member knows, packed as on the wire.
type record struct {
	*wire.Format
	fields []Range
	rule   func(last []int64)
	seats  int // in a row that the game takes

	rows    tape   // the final ones, with missing input filled in
	given   []tape // what each player gave, which a referee's rows may overrule
	missing []int  // the frame from which each player's input is missing, or history.Never
	doubted Set    // players whose own word is no longer used

	idle, filled packed
	values       []int64
}

func newRecord[S any](game *Game[S], format *wire.Format) *record {
	r := &record{
		Format: format, fields: game.Input, rule: game.Missing, seats: max(game.Seats, format.Players),
		rows: newTape(format.Players*format.Width, game.Limit), values: make([]int64, len(game.Input)),
	}
	for range format.Players {
		r.given, r.missing = append(r.given, newTape(format.Width, game.Limit)), append(r.missing, history.Never)
	}
	r.packClamped(r.idle[:])
	return r
}

func (r *record) packClamped(input []byte) {
	clamp(r.values, r.fields)
	_ = r.Pack(input[:r.Width], r.values) // they are legal now
}

func (r *record) live(seat int) bool { return r.missing[seat] == history.Never }

// column returns a player's part of a row.
func (r *record) column(row []byte, seat int) []byte { return row[seat*r.Width:][:r.Width] }

// known returns how many of a player's inputs are final, or may be used until they are.
func (r *record) known(seat int) int {
	if r.doubted.Has(seat) {
		return r.rows.len()
	}
	return max(r.rows.len(), min(r.given[seat].len(), r.missing[seat]))
}

// input returns one of a player's known inputs.
func (r *record) input(seat, frame int) []byte {
	if frame < r.rows.len() {
		return r.column(r.rows.at(frame), seat)
	}
	return r.given[seat].at(frame)
}

// fill returns what stands in for a missing input after the last one. It is good until the next call.
func (r *record) fill(last []byte) []byte {
	if r.rule == nil {
		return last
	}
	r.Unpack(r.values, last)
	r.rule(r.values)
	r.packClamped(r.filled[:])
	return r.filled[:r.Width]
}

// next returns the input that a player must have in the next final row, or nil if none is known.
func (r *record) next(seat int) []byte {
	switch frame := r.rows.len(); {
	case frame < r.missing[seat] && frame < r.given[seat].len():
		return r.given[seat].at(frame)
	case frame < r.missing[seat]:
		return nil
	case frame == 0:
		return r.fill(r.idle[:r.Width])
	default:
		return r.fill(r.input(seat, frame-1))
	}
}

// assemble makes final, up to a limit, the rows for which every player has given input or is dropped.
func (r *record) assemble(limit int) {
	for seat := range r.Players {
		if r.live(seat) {
			limit = min(limit, r.given[seat].len())
		}
	}
	var row [MaxPlayers * len(packed{})]byte
	for r.rows.len() < limit {
		for seat := range r.Players {
			copy(r.column(row[:], seat), r.next(seat))
		}
		r.rows.add(row[:r.rows.size])
	}
}

// give adds a player's input if it is the next, and reports whether it fits what the player gave before.
func (r *record) give(seat, frame int, input []byte) bool {
	given := &r.given[seat]
	if frame == given.len() {
		given.add(input)
	}
	return frame >= given.len() || bytes.Equal(given.at(frame), input)
}

// newRow returns a row as the game takes it, with every seat empty.
func (r *record) newRow() []int64 {
	row := make([]int64, r.seats*len(r.fields))
	for i := range row {
		row[i] = r.fields[i%len(r.fields)].Min
	}
	return row
}

// unpackRow writes a final row's values into one from newRow.
func (r *record) unpackRow(row []int64, frame int) {
	for seat := range r.Players {
		r.Unpack(row[seat*len(r.fields):], r.input(seat, frame))
	}
}

// unpackRows returns some final rows.
func (r *record) unpackRows(from, to int) [][]int64 {
	rows := make([][]int64, to-from)
	for i := range rows {
		rows[i] = r.newRow()
		r.unpackRow(rows[i], from+i)
	}
	return rows
}

// extendPrints takes each player's short hash, FNV-1a, over some more final rows.
func (r *record) extendPrints(prints *[MaxPlayers]uint32, from, to int) {
	for frame := from; frame < to; frame++ {
		for seat := range r.Players {
			for _, b := range r.input(seat, frame) {
				prints[seat] = (prints[seat] ^ uint32(b)) * 16777619
			}
		}
	}
}
