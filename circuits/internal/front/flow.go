package front

import (
	"go/ast"
	"slices"

	"github.com/tickproof/tickproof/circuits/internal/ir"
)

// A flow says how code ends other than by reaching its end. The zero flow always reaches it.
type flow struct {
	exits   []exit // at most one holds
	results []slot // meaningful where it returns
}

type exit struct {
	to   target
	when *ir.Value
}

type target struct {
	jump jump
	of   ast.Stmt // the loop or switch
}

type jump int

const (
	returns jump = iota
	breaks
	continues
	removes // a pool's entity
)

func jumpTo(to target) flow { return flow{exits: []exit{{to, ir.Int(1)}}} }

func nothing() flow { return flow{} }

func (f flow) when(to target) *ir.Value {
	for _, e := range f.exits {
		if e.to == to {
			return e.when
		}
	}
	return ir.Int(0)
}

// caught returns the flow with one jump arrived at its target.
func (f flow) caught(to target) flow {
	f.exits = slices.DeleteFunc(slices.Clone(f.exits), func(e exit) bool { return e.to == to })
	return f
}

// left returns whether any exit holds.
func (f flow) left() *ir.Value {
	total := ir.Int(0)
	for _, e := range f.exits {
		total = ir.Add(total, e.when)
	}
	return ir.Assume(total, ir.Between(0, 1))
}

// then runs rest where f has not left.
func (c *compiler) then(f flow, rest func() flow) flow {
	return c.branch(f.left(), func() flow {
		certain := flow{results: f.results}
		for _, e := range f.exits {
			certain.exits = append(certain.exits, exit{e.to, c.graph.Refine(e.when)})
		}
		return certain
	}, rest)
}

// branch runs both arms from the same memory, and merges what they leave.
func (c *compiler) branch(cond *ir.Value, then, otherwise func() flow) flow {
	switch cond = c.graph.Refine(cond); {
	case cond.Is(1):
		return then()
	case cond.Is(0):
		return otherwise()
	}
	var a, b flow
	fork := c.graph.Fork(cond)
	fork.Then()
	first := c.undoing(func() { a = then() })
	fork.Else()
	second := c.undoing(func() { b = otherwise() })
	fork.Join()

	for _, at := range first.cells {
		c.mergeCell(fork, cond, at, first, second)
	}
	for _, at := range second.cells {
		if _, done := first.after[at]; !done {
			c.mergeCell(fork, cond, at, first, second)
		}
	}
	return c.mergeFlows(fork, cond, a, b)
}

func (c *compiler) when(cond *ir.Value, then func() flow) flow { return c.branch(cond, then, nothing) }

func (c *compiler) mergeCell(fork *ir.Fork, cond *ir.Value, at *cell, first, second *journal) {
	before := c.local(at.slot)
	arms := [2]slot{before, before}
	for i, j := range []*journal{first, second} {
		if after, changed := j.after[at]; changed {
			arms[i] = c.local(after.slot)
		}
	}
	if before.value == nil {
		c.set(at, c.here(c.choose(fork, cond, arms[0], arms[1])))
		return
	}
	settled := c.settled(at)
	merged, still := fork.Merge(arms[0].value, arms[1].value, before.value, settled)
	if !still {
		settled = c.graph.Depth()
	}
	if merged != before.value {
		c.set(at, content{slot{value: merged}, c.graph.Scope(), settled})
	}
}

func (c *compiler) settled(at *cell) int {
	if at.scope != c.graph.Scope() {
		return 0
	}
	return at.depth
}

func (c *compiler) mergeFlows(fork *ir.Fork, cond *ir.Value, a, b flow) (merged flow) {
	var seen []target
	for _, e := range slices.Concat(a.exits, b.exits) {
		if slices.Contains(seen, e.to) {
			continue
		}
		seen = append(seen, e.to)
		if when, _ := fork.Merge(a.when(e.to), b.when(e.to), ir.Int(0), c.graph.Depth()); !when.Is(0) {
			merged.exits = append(merged.exits, exit{e.to, when})
		}
	}
	switch {
	case a.results == nil:
		merged.results = b.results
	case b.results == nil:
		merged.results = a.results
	default:
		for i := range a.results {
			merged.results = append(merged.results, c.choose(fork, cond, a.results[i], b.results[i]))
		}
	}
	return merged
}

func (c *compiler) choose(fork *ir.Fork, cond *ir.Value, a, b slot) slot {
	if a.value != nil {
		return slot{value: fork.Choose(a.value, b.value)}
	}
	if a.ref == nil || b.ref == nil || a.ref.spawner != nil && a.ref.spawner == b.ref.spawner {
		return a
	}
	either := new(ref)
	for _, option := range a.ref.choices {
		either.choices = append(either.choices, choice{c.graph.And(cond, option.when), option.cells})
	}
	for _, option := range b.ref.choices {
		either.choices = append(either.choices, choice{c.graph.And(ir.Not(cond), option.when), option.cells})
	}
	if a.ref.length != nil {
		either.length = fork.Choose(a.ref.length, b.ref.length)
	}
	return slot{ref: either}
}
