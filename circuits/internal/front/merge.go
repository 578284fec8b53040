package front

import (
	"cmp"
	"slices"

	"github.com/tickproof/tickproof/circuits/internal/ir"
)

// A merge joins the two arms of a branch.
type merge struct {
	*compiler
	fork *ir.Fork
	arms [2]*journal
}

func (m merge) memory() {
	for _, at := range m.arms[0].cells {
		m.cell(at)
	}
	for _, at := range m.arms[1].cells {
		if _, done := m.arms[0].after[at]; !done {
			m.cell(at)
		}
	}
}

func (m merge) cell(at *cell) {
	before := m.local(at.slot)
	after := [2]slot{before, before}
	for i, arm := range m.arms {
		if content, changed := arm.after[at]; changed {
			after[i] = m.local(content.slot)
		}
	}
	if before.value == nil {
		m.set(at, m.here(m.slots(after[0], after[1])))
		return
	}
	settled := m.settled(at)
	merged, still := m.fork.Merge(after[0].value, after[1].value, before.value, settled)
	if !still {
		settled = m.graph.Depth()
	}
	if merged != before.value {
		m.set(at, content{slot{value: merged}, m.graph.Scope(), settled})
	}
}

func (c *compiler) settled(at *cell) int {
	if at.scope != c.graph.Scope() {
		return 0
	}
	return at.depth
}

func (m merge) flows(a, b flow) (merged flow) {
	var seen []target
	for _, e := range slices.Concat(a.exits, b.exits) {
		if slices.Contains(seen, e.to) {
			continue
		}
		seen = append(seen, e.to)
		if when, _ := m.fork.Merge(a.when(e.to), b.when(e.to), ir.Int(0), m.graph.Depth()); !when.Is(0) {
			merged.exits = append(merged.exits, exit{e.to, when})
		}
	}
	if a.results == nil || b.results == nil {
		merged.results = slices.Concat(a.results, b.results)
		for _, result := range merged.results {
			m.release(result.ref, map[*cell]bool{})
		}
		return merged
	}
	for i := range a.results {
		merged.results = append(merged.results, m.slots(a.results[i], b.results[i]))
	}
	return merged
}

func (m merge) slots(a, b slot) slot {
	if a.value != nil {
		return slot{value: m.fork.Choose(a.value, b.value)}
	}
	if a.ref == nil || b.ref == nil || a.ref.spawner != nil && a.ref.spawner == b.ref.spawner {
		return a
	}
	either := new(ref)
	for _, option := range slices.Concat(a.ref.choices, b.ref.choices) {
		if either.flagOf(option.cells) == nil {
			flag := func(r *ref) *ir.Value { return cmp.Or(r.flagOf(option.cells), ir.Int(0)) }
			either.choices = append(either.choices, choice{m.fork.Choose(flag(a.ref), flag(b.ref)), option.cells})
		}
	}
	if a.ref.length != nil {
		either.length, either.capacity = m.fork.Choose(a.ref.length, b.ref.length), m.fork.Choose(a.ref.capacity, b.ref.capacity)
	}
	m.release(either, map[*cell]bool{})
	return slot{ref: either}
}

// flagOf returns whether r names just these cells, or nil if it never does.
func (r *ref) flagOf(cells []*cell) (flag *ir.Value) {
	for _, option := range r.choices {
		if slices.Equal(option.cells, cells) {
			flag = ir.Assume(ir.Add(cmp.Or(flag, ir.Int(0)), option.when), ir.Between(0, 1))
		}
	}
	return flag
}

// release merges the cells that an arm made and that outlive it through r.
// What is known of their values would otherwise be true only in that arm.
func (m merge) release(r *ref, done map[*cell]bool) {
	if r == nil {
		return
	}
	for _, option := range r.choices {
		for _, at := range option.cells {
			if at.born < m.arms[0].born || done[at] {
				continue
			}
			done[at] = true
			at.slot = at.mapped(func(v *ir.Value) *ir.Value {
				if at.born < m.arms[1].born {
					return m.fork.Choose(v, ir.Const(v.Here.Lo))
				}
				return m.fork.Choose(ir.Const(v.Here.Lo), v)
			})
			m.release(at.ref, done)
		}
	}
}
