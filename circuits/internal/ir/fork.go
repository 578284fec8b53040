package ir

// A Fork is a branch whose arms are run in turn and then merged.
type Fork struct {
	graph       *Graph
	from        *Path
	then, other *Path
}

// A guard says that a value equals old unless a path's conditions deeper than depth all hold.
// It lets nested branches share one select, and spares a call's results theirs.
type guard struct {
	path  *Path
	depth int
	old   *Value
}

// Fork starts a branch on a boolean.
func (g *Graph) Fork(cond *Value) *Fork {
	return &Fork{g, g.path, g.path.under(cond), g.path.under(Not(cond))}
}

// Then enters the arm on which the condition holds.
func (f *Fork) Then() { f.graph.path = f.then }

// Else enters the other arm.
func (f *Fork) Else() { f.graph.path = f.other }

// Join leaves the arms.
func (f *Fork) Join() { f.graph.path = f.from }

// Choose returns a from the first arm or b from the second.
func (f *Fork) Choose(a, b *Value) *Value {
	return f.joined(f.graph.choose(f.then.cond, a, b), a, b, nil)
}

// Merge is Choose for a variable that held before when the branch began. settled is the depth of
// path at which it was last set outright; Merge reports whether that still holds of the result.
func (f *Fork) Merge(a, b, before *Value, settled int) (merged *Value, stillSettled bool) {
	arm, changed := f.then, a
	switch {
	case Same(a, before) && Same(b, before):
		return before, true
	case Same(a, before):
		arm, changed = f.other, b
	case !Same(b, before):
		return f.Choose(a, b), false
	}
	if inert(arm, changed, before) {
		return f.joined(changed, a, b, changed.guard), true
	}
	settled = min(settled, f.from.depth)
	selected := f.graph.choose(f.graph.since(arm, settled), changed, before)
	return f.joined(selected, a, b, &guard{arm, settled, before}), true
}

func (f *Fork) joined(v, a, b *Value, guard *guard) *Value {
	if v.IsConst() {
		return Const(v.Const)
	}
	here := narrow(a.Sum, a.Here, f.then.facts).Hull(narrow(b.Sum, b.Here, f.other.facts))
	return &Value{Sum: v.Sum, Always: v.Always, Here: v.Always.Cut(here), guard: guard}
}

// inert reports whether v equals before wherever the arm's own condition fails.
func inert(arm *Path, v, before *Value) bool {
	for ; !Same(v, before); v = v.guard.old {
		if v.guard == nil || v.guard.depth >= arm.depth {
			return false
		}
		p := v.guard.path
		for p.depth > arm.depth {
			p = p.parent
		}
		if p != arm {
			return false
		}
	}
	return true
}

// Select returns a if the boolean c holds, and otherwise b.
func (g *Graph) Select(c, a, b *Value) *Value {
	switch c = g.Refine(c); {
	case c.Is(1):
		return a
	case c.Is(0):
		return b
	}
	return g.Fork(c).Choose(a, b)
}

// choose is the select itself, exact on every path. Only the result's Always means anything.
func (g *Graph) choose(c, a, b *Value) *Value {
	switch {
	case c.Is(1) || Same(a, b):
		return a.anywhere()
	case c.Is(0):
		return b.anywhere()
	}
	c = c.anywhere()
	a, ifSo := given(c, a)
	b, ifNot := given(Not(c), b)
	always := ifSo.Hull(ifNot)
	var v *Value
	switch gap := Sub(a, b); {
	case gap.IsConst():
		v = AddScaled(b, gap.Const, c)
	case !a.IsBoolean() || !b.IsBoolean() || !a.IsConst() && !b.IsConst():
		v = g.compute(OpSelect, always, always, c, a, b)
	case b.Is(0):
		v = g.And(c, a)
	case a.Is(0):
		v = g.And(Not(c), b)
	case a.Is(1):
		v = g.Or(c, b)
	default:
		v = g.Or(Not(c), a)
	}
	return v.anywhere().within(always, always)
}

// given returns v, as a constant if c fixes it, and its range wherever c holds.
func given(c, v *Value) (*Value, Range) {
	r := narrow(v.Sum, v.Always, factsOf(c, nil))
	if r.IsPoint() {
		return Const(r.Lo), r
	}
	return v.anywhere(), r
}
