package wire

import (
	"bytes"
	"math/bits"

	"github.com/tickproof/tickproof/sim"
)

// Rows is input for a run of frames. A player's rows have one column, its own, and a referee's have
// one for each player. A row is a byte that marks the columns that differ from the row before, and then those inputs.
type Rows struct {
	First, Count int
	Columns      int

	width int
	data  []byte
}

// Next turns a row into the next one. It must be called no more than Count times, and on the same slice.
func (r *Rows) Next(row []byte) {
	changed := r.data[0]
	r.data = r.data[1:]
	for ; changed != 0; changed &= changed - 1 {
		copy(row[bits.TrailingZeros8(changed)*r.width:], r.data[:r.width])
		r.data = r.data[r.width:]
	}
}

// Reach returns how many rows always fit in a packet.
func (f *Format) Reach(columns int) int { return MinRoom / (1 + columns*f.Width) }

// AppendRows appends as many rows as leave the packet within a size, and returns their number.
// The rows are given one after another, with nothing left out.
func (f *Format) AppendRows(b []byte, size, first, columns int, rows []byte) (packet []byte, count int) {
	empty, stride := len(b), columns*f.Width
	b = append(appendFrame(b, first), byte(columns))
	for at := 0; at < len(rows); at += stride {
		var changed byte
		for column := range columns {
			i := at + column*f.Width
			if at == 0 || !bytes.Equal(rows[i:i+f.Width], rows[i-stride:][:f.Width]) {
				changed |= 1 << column
			}
		}
		if len(b)+1+bits.OnesCount8(changed)*f.Width > size {
			break
		}
		for b = append(b, changed); changed != 0; changed &= changed - 1 {
			b = append(b, rows[at+bits.TrailingZeros8(changed)*f.Width:][:f.Width]...)
		}
		count++
	}
	if count == 0 {
		return b[:empty], 0
	}
	return b, count
}

func (f *Format) decodeRows(rows *Rows, r *reader) error {
	if len(r.rest) == 0 {
		return nil
	}
	rows.First, rows.Columns = r.frame(), int(r.number(uint64(f.Players)))
	rows.width, rows.data = f.Width, r.rest
	all := byte(1<<rows.Columns - 1)
	for len(r.rest) > 0 && !r.bad {
		changed := r.bytes(1)[0]
		r.bad = changed&^all != 0 || rows.Count == 0 && changed != all
		for range bits.OnesCount8(changed) {
			if !f.legal(r.bytes(f.Width)) {
				r.bad = true
			}
		}
		rows.Count++
	}
	if r.bad || rows.Columns == 0 || rows.Count == 0 || rows.First+rows.Count > sim.MaxTicks {
		return ErrMalformed
	}
	return nil
}
