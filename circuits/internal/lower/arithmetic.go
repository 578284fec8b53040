package lower

import (
	"math/big"

	"github.com/tickproof/tickproof/circuits/internal/ir"
	"github.com/tickproof/tickproof/circuits/internal/program"
)

// sign returns x >= 0. A negative x fits the limbs only when lifted, and no other x does then.
func (e *emitter) sign(x expr, r ir.Range) expr {
	flag, bits := e.hintOne(program.Sign, x), e.width(r.Bits())
	e.requireBoolean(flag)
	e.fit(x.plusScaled(ir.Pow2(bits), not(flag)), bits)
	return flag
}

// divide bounds a quotient as well as its remainder, or it could wrap round the field.
// A test of its sign does that too.
func (e *emitter) divide(a *ir.Atom) {
	e.exprs[a] = e.quotient(e.expr(a.Args[0]), e.expr(a.Args[1]), a.Args[1].Always)
	if sign := e.live.signs[a]; sign != nil {
		e.atom(sign)
	} else {
		e.bound(e.exprs[a], a.Range)
	}
}

// quotient requires the remainder to be from 0 to d − 1. The caller must bound the result.
func (e *emitter) quotient(x, d expr, divisors ir.Range) expr {
	q := e.hintOne(program.Quotient, x, d)
	remainder := e.product(q.times(-1), d, x)
	most := new(big.Int).Sub(divisors.Hi, big.NewInt(1))
	if divisors.IsPoint() {
		e.exactly(remainder, ir.Range{Lo: new(big.Int), Hi: most})
	} else {
		e.fit(remainder, most.BitLen())
		e.fit(d.minus(number(1)).minus(remainder), most.BitLen())
	}
	return q
}

// root requires 0 <= x − root² <= 2·root.
func (e *emitter) root(x expr, r ir.Range) expr {
	root, bits := e.hintOne(program.Root, x), r.Hi.BitLen()
	e.fit(root, bits)
	rest := e.product(root.times(-1), root, x)
	e.fit(rest, bits+1)
	e.fit(root.times(2).minus(rest), bits+1)
	return root
}

// extreme returns a select that is the lesser or the greater of its arms, if nothing else needs
// its comparison. The result is one of the arms, and their sum less twice the lesser is not negative.
func (e *emitter) extreme(condition, a, b *ir.Value) (result expr, ok bool) {
	comparison, negated := e.alone(condition)
	if comparison == nil || comparison.Op != ir.OpSign {
		return nil, false
	}
	if negated {
		a, b = b, a
	}
	x := comparison.Args[0]
	for _, way := range []int{1, -1} { // for the lesser, and the greater
		// Either x is the gap, or a tie goes the other way.
		tie := ir.AddScaled(x, big.NewInt(int64(way)), ir.Sub(a, b))
		if !tie.Is(0) && !tie.Is(-1) {
			continue
		}
		gap := ir.Sub(x, tie).Always
		bits := max(gap.Lo.BitLen(), gap.Hi.BitLen())
		if e.width(bits) > e.width(x.Always.Bits()) {
			break
		}
		p, q := e.expr(a).times(way), e.expr(b).times(way)
		least := e.hintOne(program.Least, p, q)
		e.constrain(p.minus(least), q.minus(least), nil)
		e.fit(p.plus(q).minus(least.times(2)), bits)
		return least.times(way), true
	}
	return nil, false
}
