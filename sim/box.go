package sim

// Box is a rectangle. It is a corner and a size, so that a constant size stays a constant in a circuit.
type Box struct{ X, Y, W, H int32 }

// Right returns the box's greatest x.
func (b Box) Right() int32 { return b.X + b.W }

// Bottom returns the box's greatest y.
func (b Box) Bottom() int32 { return b.Y + b.H }

// Touches reports whether the boxes share a point, borders included.
func (b Box) Touches(o Box) bool {
	return b.X <= o.Right() && o.X <= b.Right() && b.Y <= o.Bottom() && o.Y <= b.Bottom()
}

// Overlaps reports whether the boxes share more than a border.
func (b Box) Overlaps(o Box) bool {
	return b.X < o.Right() && o.X < b.Right() && b.Y < o.Bottom() && o.Y < b.Bottom()
}

// Boxes is an ordered list of up to 32 boxes that stay put for a round.
// A query costs a proof the same however many there are; its box must be of constant size.
type Boxes struct {
	n    int32
	list [32]Box
}

// A Cursor is a place in a list of boxes. The zero Cursor is before the first.
type Cursor struct {
	Box
	next int32
}

// Add appends a box. Only a game's Start may call it, and at most 32 times.
func (bs *Boxes) Add(b Box) {
	bs.list[bs.n] = b
	bs.n++
}

// Surround adds four boxes that cover what lies on and beyond the edges of b, to a depth.
func (bs *Boxes) Surround(b Box, depth int32) {
	bs.Add(Box{b.X - depth, b.Y - depth, b.W + 2*depth, depth})
	bs.Add(Box{b.X - depth, b.Bottom(), b.W + 2*depth, depth})
	bs.Add(Box{b.X - depth, b.Y, depth, b.H})
	bs.Add(Box{b.Right(), b.Y, depth, b.H})
}

// All returns the boxes, for drawing.
func (bs *Boxes) All() []Box { return bs.list[:bs.n] }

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
