// Package lower turns the compiler's graph into templates of constraints. Every gadget is here.
package lower

import (
	"github.com/tickproof/tickproof/circuits/internal/ir"
	"github.com/tickproof/tickproof/circuits/internal/program"
)

type lowering struct {
	program *program.Program
	limb    int
	live    liveness

	globals      map[*ir.Atom]expr
	tables       map[*ir.Table]int
	cellTables   map[*ir.Cells]int
	shared, sets map[string]int
}

// Program returns the templates and tables of a graph, for a range table of 2^limb rows.
// The rest of the program is the caller's to fill in.
func Program(g *ir.Graph, open, tick, closing *ir.Scope, limb int) *program.Program {
	l := &lowering{
		program: &program.Program{Format: program.Format, Limb: limb, Pools: len(g.Pools)},
		limb:    limb,
		live:    newLiveness(),
		globals: map[*ir.Atom]expr{}, tables: map[*ir.Table]int{},
		cellTables: map[*ir.Cells]int{}, shared: map[string]int{}, sets: map[string]int{},
	}
	for _, s := range []*ir.Scope{g.Setup, open, tick, closing} {
		l.live.scope(s)
	}
	setup := l.scope(g.Setup, true)
	for _, a := range g.Setup.Atoms {
		if l.live.atoms[a] {
			setup.atom(a)
		}
	}
	for atom, local := range setup.exprs {
		l.globals[atom] = expr{}
		for w, by := range local {
			l.globals[atom][-w] = by
		}
	}
	p := l.program
	p.Setup, p.Open = setup.template, l.scope(open, true).template
	p.Tick, p.Close = l.scope(tick, false).template, l.scope(closing, true).template
	l.countWorst(tick, 1)
	return p
}

func (l *lowering) scope(s *ir.Scope, once bool) *emitter {
	e := l.newEmitter(s.Name, s)
	e.once = once
	for _, a := range s.Inputs {
		e.exprs[a] = e.input()
	}
	e.effects()
	e.template.Outputs = sums(e.all(s.Outputs))
	return e
}

// countWorst adds the rows that so many runs of a scope can take.
func (l *lowering) countWorst(s *ir.Scope, runs int) {
	for _, a := range s.Atoms {
		switch {
		case !l.live.atoms[a]:
		case a.Op == ir.OpQuery:
			l.program.Tables[l.cellTables[a.Cells]].Worst += runs
		case a.Op == ir.OpCall && a.Site == a.Site.Table.Call:
			t := a.Site.Table
			l.program.Tables[l.tables[t]].Worst += runs * t.Turns
			l.countWorst(t.Row, runs*t.Turns)
		}
	}
}
