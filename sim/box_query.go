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
