package ir

import "slices"

// Cells answers "which of these boxes is the first to hold this point". The prover names a
// rectangle around the point on which the answer is the same. Each rectangle is a row, checked
// against every box once a chunk, and any number of queries can use it.
type Cells struct {
	Name  string
	Boxes [][4]*Value // least x, greatest x, least y, greatest y; all in the Setup scope
	// Domain holds both coordinates of every point that is asked about, and From every first box to try.
	Domain, From Range
	System       string

	count *Value
	asked bool
}

// CellsOf returns the cells of the first count boxes. All the values must be global.
func (g *Graph) CellsOf(name string, boxes [][4]*Value, count *Value) *Cells {
	for _, c := range g.Cells {
		if Same(c.count, count) && slices.EqualFunc(c.Boxes, boxes, func(a, b [4]*Value) bool {
			return slices.EqualFunc(a[:], b[:], Same)
		}) {
			return c
		}
	}
	c := &Cells{Name: name, Boxes: boxes, System: g.System, count: count.anywhere()}
	g.Cells = append(g.Cells, c)
	return c
}

// Query returns whether a box at or after from holds the point, and the index of the first that does.
// from must be between 0 and the number of boxes on this path.
func (g *Graph) Query(c *Cells, x, y, from *Value) (found, index *Value) {
	if !c.asked {
		c.Domain, c.From, c.asked = x.Always, point(zero), true
	}
	c.Domain, c.From = c.Domain.Hull(x.Always).Hull(y.Always), c.From.Hull(from.Here)
	query := g.add(g.scope, &Atom{Op: OpQuery, Args: []*Value{g.gate(), x, y, from}, Cells: c})
	found = g.part(query, boolean).value()
	found.guard = &guard{g.path, 0, Int(0)}
	return found, g.part(query, Between(0, int64(len(c.Boxes)-1))).value()
}

// SealCells moves the boxes past each count out of the domain. No query may follow it.
func (g *Graph) SealCells() {
	g.scope, g.path = g.Setup, new(Path)
	for _, c := range g.Cells {
		beyond := Const(add(c.Domain.Hi, one))
		for i := range c.Boxes {
			present := g.AtLeast(c.count, Int(int64(i+1)))
			c.Boxes[i][0] = g.choose(present, c.Boxes[i][0], beyond)
		}
	}
}
