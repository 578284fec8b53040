package ir

import (
	"bytes"
	"math/big"
)

// Mul returns a·b.
func (g *Graph) Mul(a, b *Value) *Value {
	switch {
	case a.IsConst():
		return Scale(b, a.Const)
	case b.IsConst():
		return Scale(a, b.Const)
	case a.IsBoolean() && Same(a, b):
		return a
	case a.IsBoolean() && Same(Not(a), b):
		return Int(0)
	}
	if older(b, a) {
		a, b = b, a
	}
	always, here := a.Always.times(b.Always), a.Here.times(b.Here)
	if Same(a, b) {
		always, here = always.from(zero), here.from(zero)
	}
	return g.compute(OpProduct, always, here, a, b)
}

// older orders factors, so that a·b and b·a are one atom.
func older(a, b *Value) bool {
	if x, y := a.Terms[0].Atom.id, b.Terms[0].Atom.id; x != y {
		return x < y
	}
	return bytes.Compare(a.appendKey(nil), b.appendKey(nil)) < 0
}

// FloorDiv returns x/d rounded down, and the remainder. d must be positive on this path.
func (g *Graph) FloorDiv(x, d *Value) (quotient, remainder *Value) {
	if d.Always.Lo.Sign() <= 0 {
		d = g.Confine(d)
	}
	here := x.Here.over(d.Here)
	if here.IsPoint() { // on this path only, so the remainder gets no promise for the others
		remainder = AddScaled(x, neg(here.Lo), d)
		return Const(here.Lo), remainder.within(remainder.Always, Range{zero, sub(d.Here.Hi, one)})
	}
	if quotient = exactly(x, d); quotient == nil {
		quotient = g.compute(OpQuotient, x.Always.over(d.Always), here, x, d)
	}
	quotient = quotient.within(x.Always.over(d.Always), here)
	remainder = Sub(x, g.Mul(quotient, d))
	return quotient, remainder.within(Range{zero, sub(d.Always.Hi, one)}, Range{zero, sub(d.Here.Hi, one)})
}

// exactly returns x/d rounded down if d is a constant that divides each of x's terms, or else nil.
func exactly(x, d *Value) *Value {
	if !d.IsConst() {
		return nil
	}
	quotient := Const(div(x.Const, d.Const))
	for _, t := range x.Terms {
		if new(big.Int).Mod(t.By, d.Const).Sign() != 0 {
			return nil
		}
		quotient = AddScaled(quotient, div(t.By, d.Const), t.Atom.value())
	}
	return quotient
}

// Div returns Go's x/d and x%d, which round toward zero. d must be nonzero on this path.
func (g *Graph) Div(x, d *Value) (quotient, remainder *Value) {
	x = g.Refine(x)
	dSize, dSign := g.magnitude(d)
	if dSize.Here.Hi.Sign() > 0 {
		dSize = dSize.within(dSize.Always, dSize.Here.from(one))
	}
	if x.Here.Hi.Sign() <= 0 {
		quotient, remainder = g.FloorDiv(Neg(x), dSize)
		quotient, remainder = Neg(quotient), Neg(remainder)
	} else {
		// The quotient has x's sign, and is shorter, so it is the one to ask.
		quotient, remainder = g.FloorDiv(x, dSize)
		if negative := Not(g.AtLeast(quotient, Int(0))); !negative.Is(0) {
			up := g.And(negative, Not(g.Equal(remainder, Int(0))))
			quotient, remainder = Add(quotient, up), Sub(remainder, g.Mul(up, dSize))
		}
	}
	most := sub(greatest(dSize.Here.Hi, one), one)
	quotient, remainders := g.Mul(quotient, dSign), Range{neg(most), most}.Cut(x.Here.Hull(point(zero)))
	return quotient.within(quotient.Always, x.Here.towardZero(d.Here)), remainder.within(remainder.Always, remainders)
}

// magnitude returns |x| and a sign, −1 or 1, whose product is x.
func (g *Graph) magnitude(x *Value) (size, sign *Value) {
	if x = g.Refine(x); x.Here.Hi.Sign() <= 0 {
		return Neg(x), Int(-1)
	}
	positive := g.AtLeast(x, Int(0))
	size = g.Select(positive, x, Neg(x))
	return size.within(size.Always, size.Here.from(zero)), AddScaled(Int(-1), big.NewInt(2), positive)
}

// NonZero reports whether x is sure not to be zero on this path.
func (g *Graph) NonZero(x *Value) bool { return g.Refine(g.Equal(x, Int(0))).Is(0) }

// Root returns the square root of x, rounded down. x must not be negative on this path.
func (g *Graph) Root(x *Value) *Value {
	if x.Always.Lo.Sign() < 0 {
		x = g.Confine(x)
	}
	roots := func(r Range) Range { return Range{new(big.Int).Sqrt(r.Lo), new(big.Int).Sqrt(r.Hi)} }
	if here := roots(x.Here); here.IsPoint() {
		return Const(here.Lo)
	}
	return g.compute(OpRoot, roots(x.Always), roots(x.Here), x)
}

// Wrap returns x as a Go conversion to an integer type leaves it.
func (g *Graph) Wrap(x *Value, bits int, signed bool) *Value {
	r := Integers(bits, signed)
	if x = g.Refine(x); x.Here.Within(r) {
		return x
	}
	if x.bits != nil {
		return x.bits.resized(bits, signed).value()
	}
	_, low := g.FloorDiv(Sub(x, Const(r.Lo)), Const(Pow2(bits)))
	return Add(low, Const(r.Lo))
}
