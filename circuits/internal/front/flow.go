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

	m := merge{c, fork, [2]*journal{first, second}}
	m.memory()
	return m.flows(a, b)
}

func (c *compiler) when(cond *ir.Value, then func() flow) flow { return c.branch(cond, then, nothing) }
