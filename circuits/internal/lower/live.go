package lower

import "github.com/tickproof/tickproof/circuits/internal/ir"

// liveness finds the atoms that an output or an effect depends on. It sees through calls, so
// a row takes only the arguments that it uses and returns only the results that its caller does.
type liveness struct {
	atoms   map[*ir.Atom]bool
	uses    map[*ir.Atom]int      // by live values
	results map[*ir.Atom]bool     // by the Part at the table's outer call
	signs   map[*ir.Atom]*ir.Atom // the test of an atom's own sign
	indexed map[*ir.Cells]bool    // whether any query needs to know which box it found
}

func newLiveness() liveness {
	return liveness{
		atoms: map[*ir.Atom]bool{}, uses: map[*ir.Atom]int{}, results: map[*ir.Atom]bool{},
		signs: map[*ir.Atom]*ir.Atom{}, indexed: map[*ir.Cells]bool{},
	}
}

func (l *liveness) scope(s *ir.Scope) {
	for _, a := range s.Atoms {
		if hasEffect(a) {
			l.atom(a)
		}
	}
	if s.Table == nil {
		l.values(s.Outputs...)
	}
}

func hasEffect(a *ir.Atom) bool {
	if a.Op != ir.OpCall {
		return a.Op == ir.OpCheck || a.Op == ir.OpPush || a.Op == ir.OpPop
	}
	for _, inner := range a.Site.Table.Row.Atoms {
		if again := inner.Op == ir.OpCall && inner.Site.Table == a.Site.Table; !again && hasEffect(inner) {
			return true
		}
	}
	return false
}

func (l *liveness) values(values ...*ir.Value) {
	for _, v := range values {
		for _, t := range v.Terms {
			l.uses[t.Atom]++
			l.atom(t.Atom)
		}
	}
}

func (l *liveness) atom(a *ir.Atom) {
	if l.atoms[a] {
		return
	}
	l.atoms[a] = true
	l.values(a.Args...)
	switch a.Op {
	case ir.OpInput:
		if t := a.Scope.Table; t != nil && a.Index > 0 {
			l.values(t.Params[a.Index-1].Entry, t.Params[a.Index-1].Next)
		}
	case ir.OpPart, ir.OpColumn:
		if l.atom(a.Of); a.Of.Op == ir.OpCall {
			l.result(a.Of.Site.Table, a.Index)
		} else if a.Of.Op == ir.OpQuery && a.Index == 1 {
			l.indexed[a.Of.Cells] = true
		}
	case ir.OpCall:
		t := a.Site.Table
		if l.scope(t.Row); t.Again != nil {
			l.atom(t.Again.Atom)
		}
	case ir.OpSign:
		if x, negated := a.Args[0].Flag(); x != nil && !negated {
			l.signs[x] = a
		}
	case ir.OpQuery:
		for _, box := range a.Cells.Boxes {
			l.values(box[:]...)
		}
	}
}

func (l *liveness) result(t *ir.Table, i int) {
	l.results[t.Call.Atom.Parts[i]] = true
	l.values(t.Row.Outputs[i], t.Olds[i], t.Call.Olds[i])
	if t.Again != nil {
		l.values(t.Again.Olds[i])
	}
}
