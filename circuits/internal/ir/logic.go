package ir

// And returns whether two booleans both hold.
func (g *Graph) And(a, b *Value) *Value {
	switch {
	case implies(a, b, maxImplied):
		return a
	case implies(b, a, maxImplied):
		return b
	}
	return g.Mul(a, b)
}

// maxImplied is how deep And looks for one operand within the other.
const maxImplied = 3

// implies reports whether the boolean b is sure to hold, on every path, wherever a does.
func implies(a, b *Value, depth int) bool {
	atom, negated := a.Flag()
	switch {
	case Same(a, b):
		return true
	case atom == nil || negated || depth == 0:
		return false
	case atom.IsAnd():
		return implies(atom.Args[0], b, depth-1) || implies(atom.Args[1], b, depth-1)
	}
	found := atom.Op == OpPart && atom.Of.Op == OpQuery && atom.Index == 0
	return found && implies(atom.Of.Args[0], b, depth-1)
}

// IsAnd reports whether the atom is the product of two booleans.
func (a *Atom) IsAnd() bool {
	return a.Op == OpProduct && a.Args[0].IsBoolean() && a.Args[1].IsBoolean()
}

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
