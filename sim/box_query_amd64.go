//go:build !tickproof && !purego

package sim

// These equal the queries in box_query.go, which is what the compilers read, but test four boxes at once.
// They pass x and y apart, since Go would load neighbours as one word, and that stalls just after a move.

// Next moves at to the next box that touches b and reports whether there is one.
// As a loop's condition it makes each turn a table row:
//
//	var wall sim.Cursor
//	for walls.Next(&wall, body) { ... }
func (bs *Boxes) Next(at *Cursor, b Box) bool { return next(bs, at, b.X, b.W, b.Y, b.H) }

// Touch reports whether any of the boxes touches b.
func (bs *Boxes) Touch(b Box) bool { return touch(bs, b.X, b.W, b.Y, b.H) }

//go:noescape
func next(bs *Boxes, at *Cursor, x, w, y, h int32) bool

//go:noescape
func touch(bs *Boxes, x, w, y, h int32) bool

// The assembly jumps to these for a count or a cursor outside 0..32, so that the two agree on any values.

func nextPlainly(bs *Boxes, at *Cursor, x, w, y, h int32) bool {
	i := bs.first(at.next, Box{x, y, w, h})
	if i >= 0 {
		*at = Cursor{bs.list[i], i + 1}
	}
	return i >= 0
}

func touchPlainly(bs *Boxes, x, w, y, h int32) bool { return bs.first(0, Box{x, y, w, h}) >= 0 }

var _, _ = nextPlainly, touchPlainly // linters cannot see the jumps
