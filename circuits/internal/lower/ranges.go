package lower

import (
	"math/big"

	"github.com/tickproof/tickproof/circuits/internal/ir"
	"github.com/tickproof/tickproof/circuits/internal/program"
)

// width returns the bits that fit enforces when asked for so many: whole limbs, unless it is one bit.
func (l *lowering) width(bits int) int {
	if bits <= 1 {
		return 1
	}
	return (bits + l.limb - 1) / l.limb * l.limb
}

// digitFor returns a digit that holds r. Like ranges get the same one, so that their rows can be shared.
func (l *lowering) digitFor(r ir.Range) digit {
	bits := l.width(r.Span().BitLen())
	for _, signed := range []bool{false, true} {
		if whole := ir.Integers(bits, signed); r.Within(whole) {
			return digit{whole.Lo, bits}
		}
	}
	return digit{r.Lo, bits}
}

// bound requires x to be in the digit that holds r.
func (e *emitter) bound(x expr, r ir.Range) {
	place := e.digitFor(r)
	e.fit(place.of(x), place.bits)
}

// fit requires 0 <= x < 2^width(bits), and returns x's top limb. It costs a constraint a limb:
// the lowest needs no wire, being what the others leave.
func (e *emitter) fit(x expr, bits int) (top expr) {
	if bits <= 1 {
		e.requireBoolean(x)
		return x
	}
	limbs := e.digitsOf(x, e.limb, e.width(bits)/e.limb)
	for _, limb := range limbs {
		e.inTable(limb)
	}
	return limbs[len(limbs)-1]
}

// digitsOf returns n numbers that add up to x in base 2^bits. The caller must bound each.
func (e *emitter) digitsOf(x expr, bits, n int) []expr {
	digits := []expr{x}
	if n > 1 {
		digits = append(digits, e.hint(program.Step{Op: program.Limbs, N: n - 1, Bits: bits}, x)...)
	}
	for i := 1; i < n; i++ {
		digits[0] = digits[0].plusScaled(new(big.Int).Neg(ir.Pow2(i*bits)), digits[i])
	}
	return digits
}

// exactly requires x to be in r, whatever field element it is.
func (e *emitter) exactly(x expr, r ir.Range) {
	x, span := x.minus(constant(r.Lo)), r.Span()
	if span.Sign() == 0 {
		e.constrain(nil, nil, x)
		return
	}
	size, width := new(big.Int).Add(span, big.NewInt(1)), e.width(span.BitLen())
	switch low := max(width-e.limb, 0); {
	case size.Cmp(ir.Pow2(width)) == 0:
		e.fit(x, width)
	case low == 0 && e.worthASet(size):
		e.among(x, ladder(span.Int64(), 1))
	case low == e.limb && e.worthASet(new(big.Int).Rsh(size, uint(low))):
		// x is a rung and a limb. The top rung is out of step, so that the last limb ends at the span.
		top := size.Int64() - 1<<low
		rung := e.hint(program.Step{Op: program.Rung, N: 1, Bits: low}, x, constant(big.NewInt(top)))[0]
		e.among(rung, ladder(top, 1<<low))
		e.inTable(x.minus(rung))
	case int(size.TrailingZeroBits()) >= low: // the lower limbs may be anything
		e.inTable(constant(new(big.Int).Rsh(span, uint(low))).minus(e.fit(x, width)))
	default:
		e.fit(x, width)
		e.fit(constant(span).minus(x), width)
	}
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
