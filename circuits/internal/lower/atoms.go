package lower

import (
	"fmt"
	"math/big"

	"github.com/tickproof/tickproof/circuits/internal/ir"
	"github.com/tickproof/tickproof/circuits/internal/program"
)

// atoms writes the constraints of a scope's live atoms.
func (e *emitter) atoms(s *ir.Scope) {
	for _, a := range s.Atoms {
		if e.live.atoms[a] && a.Op != ir.OpInput && a.Op != ir.OpPart {
			e.system = a.System
			e.atom(a, e.all(a.Args))
		}
	}
}

func (e *emitter) atom(a *ir.Atom, args []expr) {
	switch a.Op {
	case ir.OpProduct:
		e.exprs[a] = e.product(args[0], args[1], nil)
		e.boolean[a] = e.isBoolean(a.Args[0]) && e.isBoolean(a.Args[1])
	case ir.OpSelect:
		e.exprs[a] = e.product(args[0], args[1].minus(args[2]), args[2])
	case ir.OpIsZero:
		e.exprs[a], e.boolean[a] = e.isZero(args[0], a.Args[0].Always)
	case ir.OpSign:
		e.exprs[a], e.boolean[a] = e.sign(args[0], a.Args[0].Always), true
	case ir.OpQuotient:
		e.exprs[a] = e.quotient(args[0], args[1], a.Range, a.Args[1].Always)
	case ir.OpRoot:
		e.exprs[a] = e.root(args[0], a.Range)
	case ir.OpBits:
		bits := e.digitsOf(args[0], 1, len(a.Parts))
		for _, bit := range bits {
			e.requireBoolean(bit)
		}
		e.flags(a.Parts, bits)
	case ir.OpOneHot:
		e.flags(a.Parts, e.oneHot(args[0].minus(constant(a.Range.Lo)), len(a.Parts))[1:])
	case ir.OpCheck:
		e.check(args[0], a.Args[0].Always, a.Range, a.Label)
	case ir.OpCall:
		e.call(a.Site)
	case ir.OpPush:
		e.push(a, args)
	case ir.OpPop:
		e.pop(a, args)
	case ir.OpQuery:
		e.query(a, args)
	}
}

func (e *emitter) flags(parts []*ir.Atom, flags []expr) {
	for i, part := range parts {
		e.exprs[part], e.boolean[part] = flags[i], true
	}
}

func (e *emitter) isBoolean(v *ir.Value) bool {
	atom, _ := v.Flag()
	return v.Is(0) || v.Is(1) || e.boolean[atom]
}

// gate returns a lookup's count, forced to 0 or 1 even if the template's inputs are out of range.
// Otherwise a lie could make a later count −1, and so cancel itself.
func (e *emitter) gate(v *ir.Value) expr {
	gate := e.expr(v)
	if key := fmt.Sprint(gate.sum()); !e.isBoolean(v) && !e.gates[key] {
		e.requireBoolean(gate)
		e.gates[key] = true
		if atom, _ := v.Flag(); atom != nil {
			e.boolean[atom] = true
		}
	}
	return gate
}

// isZero also reports whether its result is a boolean for an x outside r.
func (e *emitter) isZero(x expr, r ir.Range) (flag expr, forced bool) {
	flag = e.hintOne(program.IsZero, x)
	if r.Span().Cmp(big.NewInt(2)) <= 0 && r.Has(new(big.Int)) { // a polynomial through three points
		var others []*big.Int
		for i := range int64(3) {
			if n := new(big.Int).Add(r.Lo, big.NewInt(i)); n.Sign() != 0 {
				others = append(others, n)
			}
		}
		atZero := new(big.Int).Mul(others[0], others[1])
		e.constrain(x.minus(constant(others[0])), x.minus(constant(others[1])), expr{}.plusScaled(atZero, flag))
		return flag, false
	}
	e.constrain(e.hintOne(program.Ratio, not(flag), x), x, not(flag))
	e.constrain(flag, x, nil)
	return flag, true
}

// sign returns x >= 0. A negative x fits the limbs only when lifted, and no other x does then.
func (e *emitter) sign(x expr, r ir.Range) expr {
	flag, bits := e.hintOne(program.Sign, x), e.width(r.Bits())
	e.requireBoolean(flag)
	e.fit(x.plusScaled(ir.Pow2(bits), not(flag)), bits)
	return flag
}

// quotient bounds the quotient as well as the remainder, or it could wrap round the field.
func (e *emitter) quotient(x, d expr, r, divisors ir.Range) expr {
	q, place := e.hintOne(program.Quotient, x, d), e.digitFor(r)
	e.fit(place.of(q), place.bits)
	remainder := e.product(q.times(-1), d, x)
	most := new(big.Int).Sub(divisors.Hi, big.NewInt(1))
	if d.isConstant() {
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

// check requires x, which is known to be in have, to be in want.
func (e *emitter) check(x expr, have, want ir.Range, label string) {
	e.hint(program.Step{Op: program.Check, Label: label}, x, constant(want.Lo), constant(want.Hi))
	switch bits := want.Span().BitLen(); {
	case have.Lo.Cmp(want.Lo) >= 0 && bits > 0:
		e.fit(constant(want.Hi).minus(x), bits)
	case have.Hi.Cmp(want.Hi) <= 0 && bits > 0:
		e.fit(x.minus(constant(want.Lo)), bits)
	default:
		e.exactly(x, want)
	}
}
