package chunk

import (
	"github.com/tickproof/tickproof/circuits/internal/r1cs"
)

// A placing says where a copy of a template has its wires. Its first inputs are
// the bound expressions, and the rest are wires of its own.
type placing struct {
	bound       []r1cs.Expr
	at, setupAt uint32
}

func (p placing) own(wire int) uint32 { return p.at + uint32(wire-1-len(p.bound)) }

func (p placing) appendSum(e r1cs.Expr, s sum) r1cs.Expr {
	for _, t := range s {
		switch {
		case t.wire == 0:
			e = append(e, r1cs.Scaled{By: t.by})
		case t.wire < 0:
			e = append(e, r1cs.Scaled{Wire: p.setupAt + uint32(-t.wire-1), By: t.by})
		case t.wire > len(p.bound):
			e = append(e, r1cs.Scaled{Wire: p.own(t.wire), By: t.by})
		default:
			for _, inner := range p.bound[t.wire-1] {
				e = append(e, r1cs.Scaled{Wire: inner.Wire, By: *inner.By.Mul(&inner.By, &t.by)})
			}
		}
	}
	return e
}

func (p placing) exprs(sums []sum) []r1cs.Expr {
	exprs := make([]r1cs.Expr, len(sums))
	for i, s := range sums {
		exprs[i] = p.appendSum(nil, s).Plus(nil)
	}
	return exprs
}

// The builder's tables are the program's, then its pools, then its sets.
func (e *Evaluator) poolTable(pool int) int { return len(e.rows) + pool }
func (e *Evaluator) setTable(set int) int   { return e.poolTable(e.Program.Pools) + set }

func (a *assembler) offerSets() {
	for i, set := range a.sets {
		rows := make([][]r1cs.Expr, len(set))
		for j, row := range set {
			rows[j] = placing{setupAt: a.setupAt}.exprs(row)
		}
		a.Offer(a.setTable(i), rows)
	}
}

// copyOf adds a template's constraints, on new wires from *at on, and returns its outputs.
func (a *assembler) copyOf(t *template, bound []r1cs.Expr, at *uint32) (outputs []r1cs.Expr) {
	*at = a.Wires(t.Wires - 1 - len(bound))
	p := placing{bound, *at, a.setupAt}

	var left, right, out r1cs.Expr
	for _, sides := range t.constraints {
		left, right, out = p.appendSum(left[:0], sides[0]), p.appendSum(right[:0], sides[1]), p.appendSum(out[:0], sides[2])
		a.Constrain(left, right, out)
	}
	for _, s := range t.ranges {
		left = p.appendSum(left[:0], s)
		a.InTable(left)
	}
	for i, l := range t.Lookups {
		if l.Pool {
			l.Table = a.poolTable(l.Table)
		}
		exprs := p.exprs(t.lookups[i])
		a.GatedLookup(l.Table, exprs[0], l.Gated, exprs[1:]...)
	}
	for i, m := range t.Members {
		a.Take(a.setTable(m.Set), p.exprs(t.members[i])...)
	}
	return p.exprs(t.outputs)
}
