package front

import (
	"go/ast"

	"github.com/tickproof/tickproof/circuits/internal/ir"
)

// A slot is an integer or boolean, or a pointer or slice. One that is neither,
// such as a string, can be copied and nothing else. A Go value is a list of slots.
type slot struct {
	value *ir.Value
	ref   *ref
}

func scalar(v *ir.Value) []slot { return []slot{{value: v}} }

// A ref is a pointer, a slice or an operand's place. No function changes one.
type ref struct {
	choices          []choice  // at most one holds on any path, and one does on the path where it is used
	length, capacity *ir.Value // of a slice
	spawner          *spawner
}

type choice struct {
	when  *ir.Value
	cells []*cell // nil for a nil pointer
}

func pointerTo(cells []*cell) *ref { return &ref{choices: []choice{{ir.Int(1), cells}}} }

func sliceOf(cells []*cell, length *ir.Value) *ref {
	return &ref{choices: pointerTo(cells).choices, length: length, capacity: length}
}

// A cell holds one slot of a variable.
type cell struct {
	content
	born  int
	fixed string // if it may not change, why
}

type content struct {
	slot
	// Where it was last set outright. See ir.Fork.Merge.
	scope *ir.Scope
	depth int
}

// A journal remembers what an arm or a row changed, so that it can be undone.
type journal struct {
	parent *journal
	born   int // younger cells are the arm's own
	cells  []*cell
	before map[*cell]content
	after  map[*cell]content
}

func (c *compiler) allocate(slots []slot) []*cell {
	cells := make([]*cell, len(slots))
	for i, s := range slots {
		cells[i] = &cell{content: c.here(s), born: c.clock}
	}
	return cells
}

func (c *compiler) here(s slot) content { return content{s, c.graph.Scope(), c.graph.Depth()} }

func (c *compiler) set(at *cell, to content) {
	if j := c.journal; j != nil && at.born < j.born {
		if _, known := j.before[at]; !known {
			j.cells, j.before[at] = append(j.cells, at), at.content
		}
	}
	at.content = to
}

// undoing runs f, and returns what it changed after changing it back.
func (c *compiler) undoing(f func()) *journal {
	c.clock++
	j := &journal{parent: c.journal, born: c.clock, before: map[*cell]content{}, after: map[*cell]content{}}
	c.journal = j
	f()
	for _, at := range j.cells {
		j.after[at], at.content = at.content, j.before[at]
	}
	c.journal = j.parent
	return j
}

// mapped returns the slot with each of its values replaced.
func (s slot) mapped(f func(*ir.Value) *ir.Value) slot {
	switch {
	case s.value != nil:
		return slot{value: f(s.value)}
	case s.ref != nil:
		r := &ref{spawner: s.ref.spawner}
		for _, option := range s.ref.choices {
			r.choices = append(r.choices, choice{f(option.when), option.cells})
		}
		if s.ref.length != nil {
			r.length, r.capacity = f(s.ref.length), f(s.ref.capacity)
		}
		return slot{ref: r}
	}
	return s
}

// local returns a slot as the current row sees it.
func (c *compiler) local(s slot) slot { return s.mapped(c.graph.Local) }

func (c *compiler) read(at *cell) slot {
	s := c.local(at.slot)
	if s.value != nil {
		s.value = c.graph.Refine(s.value)
	}
	return s
}

func (c *compiler) readAll(cells []*cell) []slot {
	slots := make([]slot, len(cells))
	for i, at := range cells {
		slots[i] = c.read(at)
	}
	return slots
}

func (c *compiler) value(at *cell) *ir.Value { return c.read(at).value }

func (c *compiler) write(at *cell, v *ir.Value) { c.set(at, c.here(slot{value: v})) }

// part returns the place of n slots inside another.
func (c *compiler) part(node ast.Node, whole *ref, offset, n int) *ref {
	part := new(ref)
	for _, option := range whole.choices {
		if c.graph.Refine(option.when).Is(0) && len(whole.choices) > 1 {
			continue
		}
		if len(option.cells) < offset+n {
			c.refuse(node, "cannot prove this: the pointer may be nil, or the slice too short; set it on every path")
		}
		part.choices = append(part.choices, choice{option.when, option.cells[offset : offset+n]})
	}
	if part.choices == nil { // a path that is never taken, or a Spawner
		if whole.spawner != nil {
			c.refuse(node, "cannot prove this use of a Spawner; call only Full and Add")
		}
		return pointerTo(c.allocate(blank(n)))
	}
	return part
}

func blank(n int) (slots []slot) {
	for range n {
		slots = append(slots, slot{value: ir.Int(0)})
	}
	return slots
}

func (c *compiler) load(node ast.Node, from *ref) []slot {
	for _, option := range from.choices {
		for _, at := range option.cells {
			c.unordered = append(c.unordered, reading{at, at.slot})
		}
	}
	slots := c.readAll(from.choices[0].cells)
	if len(from.choices) == 1 {
		return slots
	}
	for i := range slots {
		var flags, values []*ir.Value
		for _, option := range from.choices {
			flags, values = append(flags, option.when), append(values, c.value(option.cells[i]))
		}
		if slots[i].ref != nil {
			c.refuse(node, "cannot prove a pointer or slice picked by a variable index; use an array of values or of arrays")
		} else if slots[i].value != nil {
			slots[i].value = c.graph.Pick(flags, values)
		}
	}
	return slots
}

func (c *compiler) store(node ast.Node, to *ref, slots []slot) {
	for _, option := range to.choices {
		for i, at := range option.cells {
			s := slots[i]
			if len(to.choices) > 1 {
				if s.ref != nil {
					c.refuse(node, "cannot prove a pointer or slice stored at a variable index; use an array of values or of arrays")
				} else if s.value != nil {
					s.value = c.graph.Select(option.when, s.value, c.value(at))
				}
			}
			if s.value != nil && c.graph.Refine(ir.Sub(s.value, c.value(at))).Is(0) {
				continue
			}
			if at.fixed != "" {
				c.refuse(node, "cannot prove this write: %s", at.fixed)
			}
			if at.born < c.readOnlyBefore {
				c.refuse(node, "cannot prove this write: a condition may write nothing; move it to a system")
			}
			c.set(at, c.here(s))
		}
	}
}
