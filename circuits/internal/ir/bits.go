package ir

import "math/big"

// twosComplement is a number's bits from the lowest. Every bit above them is sign.
type twosComplement struct {
	low  []*Value
	sign *Value
}

// BitAnd returns a & b.
func (g *Graph) BitAnd(a, b *Value) *Value {
	if a.IsConst() {
		a, b = b, a
	}
	if b.IsConst() && b.Const.Sign() >= 0 && a.bits == nil { // only the low bits matter
		width := b.Const.BitLen()
		if _, a = g.FloorDiv(a, Const(Pow2(width))); add(b.Const, one).Cmp(Pow2(width)) == 0 {
			return a
		}
	}
	v := g.bitwise(a, b, g.And)
	for _, operand := range []*Value{a, b} {
		if operand.Here.Lo.Sign() >= 0 {
			v = v.within(v.Always, Range{zero, operand.Here.Hi})
		}
	}
	return v
}

// BitOr returns a | b.
func (g *Graph) BitOr(a, b *Value) *Value { return g.keepingHighBits(a, b, g.Or) }

// BitXor returns a ^ b.
func (g *Graph) BitXor(a, b *Value) *Value {
	return g.keepingHighBits(a, b, func(p, q *Value) *Value {
		return Assume(AddScaled(Add(p, q), big.NewInt(-2), g.And(p, q)), boolean)
	})
}

// ShiftRight returns x >> n, which rounds down.
func (g *Graph) ShiftRight(x *Value, n int) *Value {
	if x.bits != nil {
		shifted := (&twosComplement{x.bits.low[min(n, len(x.bits.low)):], x.bits.sign}).value()
		return shifted.within(shifted.Always, x.Here.over(point(Pow2(n))))
	}
	quotient, _ := g.FloorDiv(x, Const(Pow2(n)))
	if quotient.IsConst() {
		return quotient
	}
	shifted := *quotient
	shifted.shiftOf = &shift{x, n}
	return &shifted
}

// A shift remembers that a value is x >> by, so that x ^ x>>by splits x only once.
type shift struct {
	x  *Value
	by int
}

// keepingHighBits applies an operation for which 0 changes nothing,
// so that the bits above a small constant need no splitting.
func (g *Graph) keepingHighBits(a, b *Value, op func(p, q *Value) *Value) *Value {
	if a.IsConst() {
		a, b = b, a
	}
	if !b.IsConst() || b.Const.Sign() < 0 || a.bits != nil {
		return g.bitwise(a, b, op)
	}
	unit := Pow2(b.Const.BitLen())
	high, low := g.FloorDiv(a, Const(unit))
	return AddScaled(g.bitwise(low, b, op), unit, high)
}

func (g *Graph) bitwise(a, b *Value, op func(p, q *Value) *Value) *Value {
	x, y := g.split(a), g.split(b)
	result := &twosComplement{sign: op(x.sign, y.sign)}
	for i := range max(len(x.low), len(y.low)) {
		result.low = append(result.low, op(x.bit(i), y.bit(i)))
	}
	return result.value()
}

// split returns bits that are x's on this path. It costs a constraint for each.
func (g *Graph) split(x *Value) *twosComplement {
	switch {
	case x.bits != nil:
		return x.bits
	case x.shiftOf != nil:
		whole := g.split(x.shiftOf.x)
		return &twosComplement{whole.low[min(x.shiftOf.by, len(whole.low)):], whole.sign}
	}
	bits, width := &twosComplement{sign: Int(0)}, x.Always.Bits()
	if x.IsConst() {
		for i := range width {
			bits.low = append(bits.low, Int(int64(x.Const.Bit(i))))
		}
		bits.sign = Int(int64(x.Const.Bit(width)))
		return bits
	}
	whole, count := x, width
	if x.Always.Lo.Sign() < 0 {
		whole, count = Add(x, Const(Pow2(width))), width+1
	}
	atom, fresh := g.pure(OpBits, whole)
	for fresh && len(atom.Parts) < count {
		g.part(atom, boolean)
	}
	for _, part := range atom.Parts {
		bits.low = append(bits.low, part.value())
	}
	bits = bits.resized(count, false) // the atom may come from a twin with another range
	if count > width {
		bits.low, bits.sign = bits.low[:width], Not(bits.low[width])
	}
	// Bits that cannot differ on this path need no further work.
	if x.Here.Lo.Sign() >= 0 {
		return bits.resized(x.Here.Bits(), false)
	}
	return bits.resized(x.Here.Bits()+1, true)
}

func (t *twosComplement) bit(i int) *Value {
	if i < len(t.low) {
		return t.low[i]
	}
	return t.sign
}

func (t *twosComplement) resized(bits int, signed bool) *twosComplement {
	resized := &twosComplement{sign: Int(0)}
	if signed {
		bits--
		resized.sign = t.bit(bits)
	}
	for i := range bits {
		resized.low = append(resized.low, t.bit(i))
	}
	return resized
}

func (t *twosComplement) value() *Value {
	v := Scale(t.sign, neg(Pow2(len(t.low))))
	for i, bit := range t.low {
		v = AddScaled(v, Pow2(i), bit)
	}
	v.bits = t
	return v
}
