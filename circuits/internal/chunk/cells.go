package chunk

import (
	"slices"

	"github.com/consensys/gnark-crypto/ecc/bn254/fr"
)

// A rectangle is least x, greatest x, least y and greatest y, all included.
type rectangle [4]int64

func (a rectangle) meets(b rectangle) bool {
	return a[0] <= b[1] && b[0] <= a[1] && a[2] <= b[3] && b[2] <= a[3]
}

func (a rectangle) shared(b rectangle) rectangle {
	return rectangle{max(a[0], b[0]), min(a[1], b[1]), max(a[2], b[2]), min(a[3], b[3])}
}

func (a rectangle) area() float64 { return float64(max(a[1]-a[0]+1, 0)) * float64(max(a[3]-a[2]+1, 0)) }

// A cell is a rectangle on all of which the first box at or after from is first.
type cell struct {
	rectangle
	from, first int64
}

// A cellSet is the cells of one table in a chunk, in the order of its rows.
type cellSet struct {
	domain rectangle
	boxes  []rectangle
	busy   rectangle // where the boxes are, and so where play is
	cells  []cell
}

func (r *run) cellSet(table int) *cellSet {
	set := &r.cells[table]
	if set.boxes != nil {
		return set
	}
	geometry := r.Program.Tables[table].Cells
	set.domain = rectangle{geometry.Lo, geometry.Hi, geometry.Lo, geometry.Hi}
	set.busy = rectangle{0, 0, 0, 0}
	for sides := range slices.Chunk(appendValues(nil, r.boxes[table], r.constants, r.constants), 4) {
		box := rectangle{small(sides[0]), small(sides[1]), small(sides[2]), small(sides[3])}
		if set.boxes = append(set.boxes, box); box.meets(set.domain) {
			set.busy = rectangle{min(set.busy[0], box[0]), max(set.busy[1], box[1]), min(set.busy[2], box[2]), max(set.busy[3], box[3])}
		}
	}
	return set
}

// query uses a cell that the chunk already has, or else adds one.
func (r *run) query(table int, args, out []fr.Element) {
	out[0], out[1], out[2], out[3] = args[1], args[1], args[2], args[2]
	if args[0].IsZero() {
		return
	}
	set, x, y, from := r.cellSet(table), small(args[1]), small(args[2]), small(args[3])
	point := rectangle{x, x, y, y}
	i := slices.IndexFunc(set.cells, func(c cell) bool { return c.from == from && c.meets(point) })
	if i < 0 {
		i, set.cells = len(set.cells), append(set.cells, set.around(point, from))
		r.used[table] = append(r.used[table], r.evaluate(r.rows[table], set.cells[i].inputs()))
	}
	uses := &r.used[table][i][1]
	uses.Add(uses, &args[0])
	r.tell(table, i)
	copy(out, r.used[table][i][2:6])
	if first := set.cells[i].first; first < int64(len(set.boxes)) {
		copy(out[4:], []fr.Element{flag(true), element(first)})
	}
}

// inputs returns those of the cell's row, with no uses yet.
func (c cell) inputs() []fr.Element {
	inputs := []fr.Element{{}}
	for _, n := range append(c.rectangle[:], c.from, c.first) {
		inputs = append(inputs, element(n))
	}
	return inputs
}

// around returns a large cell that holds the point. It starts from the box that
// holds it and cuts each earlier box away, on the side that leaves the most.
func (s *cellSet) around(point rectangle, from int64) cell {
	c := cell{s.domain, from, min(max(from, 0), int64(len(s.boxes)))}
	start := c.first
	for ; c.first < int64(len(s.boxes)); c.first++ {
		if box := s.boxes[c.first]; box.meets(point) {
			c.rectangle = c.shared(box)
			break
		}
	}
	for _, box := range s.boxes[start:c.first] {
		if !c.meets(box) {
			continue
		}
		whole, most := c.rectangle, -1.0
		for side := range whole {
			cut := whole
			cut[side] = box[side^1] + int64(1-side%2*2)
			if area := cut.shared(s.busy).area(); cut.meets(point) && area > most {
				c.rectangle, most = cut, area
			}
		}
	}
	return c
}

// idleCell returns the inputs of an unused row, which must be as true as any other.
func (r *run) idleCell(table int) []fr.Element {
	set := r.cellSet(table)
	corner := set.domain[0]
	return set.around(rectangle{corner, corner, corner, corner}, 0).inputs()
}
