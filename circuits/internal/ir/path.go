package ir

import "math/big"

// A Path is the conditions under which the current code runs, within one scope.
type Path struct {
	parent *Path
	depth  int
	cond   *Value
	facts  []fact // its parents' too
}

// A fact says that a sum is in a range, or that it is not zero.
type fact struct {
	sum     Sum
	in      Range
	nonZero bool
}

func (p *Path) under(cond *Value) *Path {
	return &Path{p, p.depth + 1, cond.anywhere(), factsOf(cond, p.facts[:len(p.facts):len(p.facts)])}
}

// factsOf appends what holds wherever the boolean c is 1.
func factsOf(c *Value, facts []fact) []fact {
	facts = append(facts, fact{sum: c.Sum, in: point(one)})
	atom, negated := c.Flag()
	if atom == nil || len(atom.Args) == 0 {
		return facts
	}
	x := atom.Args[0]
	switch {
	case atom.IsAnd() && !negated:
		return factsOf(atom.Args[1], factsOf(x, facts))
	case atom.Op == OpSign && !negated:
		return append(facts, fact{sum: x.Sum, in: x.Always.from(zero)})
	case atom.Op == OpSign:
		return append(facts, fact{sum: x.Sum, in: x.Always.upTo(minusOne)})
	case atom.Op == OpIsZero && !negated:
		return append(facts, fact{sum: x.Sum, in: point(zero)})
	case atom.Op == OpIsZero:
		return append(facts, fact{sum: x.Sum, in: without(x.Always, zero), nonZero: true})
	}
	return facts
}

// maxUnmatched is how far two sums may differ in length before a fact about one is not worth
// trying on the other. It keeps a long loop from taking cubic time.
const maxUnmatched = 16

// narrow returns what the facts leave of r, the range of s.
func narrow(s Sum, r Range, facts []fact) Range {
	var excluded []*big.Int
	for _, f := range facts {
		if unmatched := len(s.Terms) - len(f.sum.Terms); max(unmatched, -unmatched) > maxUnmatched {
			continue
		}
		k := ratio(s, f.sum)
		if k == nil {
			continue
		}
		rest := s.plus(neg(k), f.sum)
		r = r.Cut(f.in.scaled(k).plus(rest.bounds()))
		if f.nonZero && rest.IsConst() {
			excluded = append(excluded, rest.Const)
		}
	}
	for _, n := range excluded {
		r = without(r, n)
	}
	return r
}

// ratio returns the whole k for which s − k·o loses the newest atom that they share, or nil.
func ratio(s, o Sum) *big.Int {
	for i, j := len(s.Terms)-1, len(o.Terms)-1; i >= 0 && j >= 0; {
		switch a, b := s.Terms[i], o.Terms[j]; {
		case a.Atom.id > b.Atom.id:
			i--
		case a.Atom.id < b.Atom.id:
			j--
		default:
			if k, rest := new(big.Int).QuoRem(a.By, b.By, new(big.Int)); rest.Sign() == 0 {
				return k
			}
			return nil
		}
	}
	return nil
}

func without(r Range, n *big.Int) Range {
	switch {
	case r.IsPoint():
	case r.Lo.Cmp(n) == 0:
		r.Lo = add(n, one)
	case r.Hi.Cmp(n) == 0:
		r.Hi = sub(n, one)
	}
	return r
}

// Depth returns the number of conditions on the current path.
func (g *Graph) Depth() int { return g.path.depth }

// Refine returns v with all that the current path says of it. A value that is certain becomes a constant.
func (g *Graph) Refine(v *Value) *Value { return g.path.refine(v) }

func (p *Path) refine(v *Value) *Value {
	if v.IsConst() {
		return v
	}
	here := narrow(v.Sum, v.Here, p.facts)
	if here.IsPoint() {
		return Const(here.Lo)
	}
	return v.within(v.Always, here)
}

// since returns whether the path's conditions deeper than depth all hold.
func (g *Graph) since(p *Path, depth int) *Value {
	if p.depth <= depth {
		return Int(1)
	}
	return g.And(g.since(p.parent, depth), p.cond)
}

// gate returns whether the current code really runs.
func (g *Graph) gate() *Value { return g.And(g.scope.active, g.since(g.path, 0)) }
