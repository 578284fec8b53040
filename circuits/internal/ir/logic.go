package ir

import "math/big"

// And returns whether two booleans both hold.
func (g *Graph) And(a, b *Value) *Value { return g.Mul(a, b) }

// Or returns whether either of two booleans holds.
func (g *Graph) Or(a, b *Value) *Value { return Not(g.And(Not(a), Not(b))) }

// Equal returns whether a == b. It costs two constraints at most.
func (g *Graph) Equal(a, b *Value) *Value {
	d := g.Refine(Sub(a, b))
	switch {
	case !d.Here.Has(zero):
		return Int(0)
	case d.IsConst():
		return Int(1)
	case d.Always.Within(boolean):
		return Not(d)
	case d.Always.Within(Range{minusOne, zero}):
		return Add(d, Int(1))
	case d.Terms[0].By.Sign() < 0:
		d = Neg(d)
	}
	return g.compute(OpIsZero, boolean, boolean, d)
}

// AtLeast returns whether a >= b. It costs a constraint for each limb of a − b, and one more.
func (g *Graph) AtLeast(a, b *Value) *Value {
	d := g.Refine(Sub(a, b))
	switch {
	case d.Here.Lo.Sign() >= 0:
		return Int(1)
	case d.Here.Hi.Sign() < 0:
		return Int(0)
	case d.Here.Lo.Cmp(minusOne) == 0:
		return Not(g.Equal(d, Int(-1)))
	case d.Here.Hi.Sign() == 0:
		return g.Equal(d, Int(0))
	case d.Terms[0].By.Sign() < 0: // so that a >= b and a < b share an atom
		return Not(g.compute(OpSign, boolean, boolean, Sub(Int(-1), d)))
	}
	return g.compute(OpSign, boolean, boolean, d)
}

// Min returns the lesser of two values.
func (g *Graph) Min(a, b *Value) *Value {
	switch gap := g.Refine(Sub(b, a)).Here; {
	case gap.Lo.Sign() >= 0:
		return a
	case gap.Hi.Sign() <= 0:
		return b
	}
	lesser := func(r, o Range) Range { return Range{least(r.Lo, o.Lo), least(r.Hi, o.Hi)} }
	// AtLeast may be exact on this path only, so nothing is added to what Select finds for the others.
	v := g.Select(g.AtLeast(b, a), a, b)
	return v.within(v.Always, lesser(a.Here, b.Here))
}

// Max returns the greater of two values.
func (g *Graph) Max(a, b *Value) *Value { return Neg(g.Min(Neg(a), Neg(b))) }

// OneHot returns, for each value of r, whether x has it. r must hold x on this path.
// It costs a constraint for each.
func (g *Graph) OneHot(x *Value, r Range) []*Value {
	if x = g.Refine(x); !x.Always.Within(r) {
		x = g.Confine(x)
	}
	hot := make([]*Value, r.Span().Int64()+1)
	for i := range hot {
		hot[i] = Int(0)
	}
	offset := func(r2 Range) int64 { return sub(r2.Lo, r.Lo).Int64() }
	if x.Always.IsPoint() {
		hot[offset(x.Always)] = Int(1)
		return hot
	}
	atom, fresh := g.pure(OpOneHot, x)
	if fresh {
		atom.Range = x.Always
		for range x.Always.Span().Int64() {
			g.part(atom, boolean)
		}
	}
	flags := []*Value{Int(1)}
	for _, part := range atom.Parts {
		flags[0] = Sub(flags[0], part.value())
		flags = append(flags, part.value())
	}
	flags[0] = Assume(flags[0], boolean)
	for i, flag := range flags {
		if n := add(atom.Range.Lo, big.NewInt(int64(i))); x.Here.Has(n) {
			hot[offset(point(n))] = flag
		}
	}
	return hot
}

// Pick returns the value whose flag holds. On every path one flag holds at most,
// and on this path exactly one.
func (g *Graph) Pick(flags, values []*Value) *Value {
	picked, always, here := values[0].anywhere(), values[0].Always, values[0].Here
	for i, v := range values {
		always, here = always.Hull(v.Always), here.Hull(v.Here)
		if gap := Sub(v, values[0]); gap.IsConst() {
			picked = AddScaled(picked, gap.Const, flags[i].anywhere())
		}
	}
	picked = Assume(picked, always)
	for i, v := range values {
		if !Sub(v, values[0]).IsConst() {
			picked = g.choose(flags[i], v, picked)
		}
	}
	return picked.within(always, here)
}
