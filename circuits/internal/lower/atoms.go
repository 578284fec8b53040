package lower

import "github.com/tickproof/tickproof/circuits/internal/ir"

// effects writes the constraints of a scope's checks and lookups, in their order.
func (e *emitter) effects() {
	for _, a := range e.scope.Atoms {
		if e.live.atoms[a] && a.Op >= ir.OpCheck {
			e.atom(a)
		}
	}
}

// atom writes an atom's constraints, unless it has them.
func (e *emitter) atom(a *ir.Atom) {
	if _, done := e.exprs[a]; done || e.begun[a] || a.Scope != e.scope {
		return
	}
	defer func(outer string) { e.system = outer }(e.system)
	e.system, e.begun[a] = a.System, true
	switch a.Op {
	case ir.OpPart, ir.OpColumn:
		e.atom(a.Of)
	case ir.OpProduct:
		e.exprs[a], e.boolean[a] = e.multiply(a.Args[0], a.Args[1])
	case ir.OpSelect:
		e.exprs[a] = e.choose(a.Args[0], a.Args[1], a.Args[2])
	case ir.OpIsZero:
		e.exprs[a], e.boolean[a] = e.isZero(e.expr(a.Args[0]), a.Args[0].Always)
	case ir.OpSign:
		e.exprs[a], e.boolean[a] = e.sign(e.expr(a.Args[0]), a.Args[0].Always), true
	case ir.OpQuotient:
		e.divide(a)
	case ir.OpRoot:
		e.exprs[a] = e.root(e.expr(a.Args[0]), a.Range)
	case ir.OpBits:
		bits := e.digitsOf(e.expr(a.Args[0]), 1, len(a.Parts))
		for _, bit := range bits {
			e.requireBoolean(bit)
		}
		e.flags(a.Parts, bits)
	case ir.OpOneHot:
		e.index(a)
	case ir.OpCheck:
		e.check(e.expr(a.Args[0]), a.Args[0].Always, a.Range, a.Label)
	case ir.OpCall:
		e.call(a.Site)
	case ir.OpPush:
		e.push(a, e.all(a.Args))
	case ir.OpPop:
		e.pop(a, e.all(a.Args))
	case ir.OpQuery:
		e.query(a, e.all(a.Args))
	}
}

func (e *emitter) flags(parts []*ir.Atom, flags []expr) {
	for i, part := range parts {
		e.exprs[part], e.boolean[part] = flags[i], true
	}
}

// alone returns the atom of a flag that nothing else uses, and that a gadget may therefore take in.
func (e *emitter) alone(v *ir.Value) (atom *ir.Atom, negated bool) {
	if atom, negated = v.Flag(); atom == nil || atom.Scope != e.scope || e.live.uses[atom] > 1 {
		return nil, false
	}
	return atom, negated
}
