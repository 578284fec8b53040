//go:build tickproof || purego || !amd64

package sim

// Next moves at to the next box that touches b and reports whether there is one.
// As a loop's condition it makes each turn a table row:
//
//	var wall sim.Cursor
//	for walls.Next(&wall, body) { ... }
func (bs *Boxes) Next(at *Cursor, b Box) bool {
	i := bs.first(at.next, b)
	if i < 0 {
		return false
	}
	*at = Cursor{bs.list[i], i + 1}
	return true
}

// Touch reports whether any of the boxes touches b.
func (bs *Boxes) Touch(b Box) bool { return bs.first(0, b) >= 0 }

// first returns the lowest index, from the given one on, of a box that touches b, or -1.
// A circuit has a gadget in its place.
func (bs *Boxes) first(from int32, b Box) int32 {
	for ; from < bs.n; from++ {
		// This is Touches, spelt out so that Go inlines the loop. Most boxes are floors, which y rules out.
		if o := &bs.list[from]; o.Y <= b.Y+b.H && b.Y <= o.Y+o.H && o.X <= b.X+b.W && b.X <= o.X+o.W {
			return from
		}
	}
	return -1
}
