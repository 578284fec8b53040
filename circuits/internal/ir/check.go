package ir

// Confine returns a value that is x on this path and in x's Here on every other.
// It costs one constraint.
func (g *Graph) Confine(x *Value) *Value {
	if x.Always.Within(x.Here) {
		return x
	}
	return g.gated(x, x.Here).within(x.Here, x.Here)
}

// Require returns x, and makes the circuit unsatisfiable if this path is taken with x outside r.
// It costs nothing if x is sure to be inside.
func (g *Graph) Require(x *Value, r Range, label string) *Value {
	if x = g.Refine(x); x.Here.Within(r) {
		return x
	}
	if x.Here.Meets(r) {
		r = r.Cut(x.Here)
	}
	checked := g.gated(x, r)
	g.check(&Value{Sum: checked.Sum, Always: x.Here.Hull(r), Here: x.Here.Hull(r)}, r, label)
	if r.IsPoint() {
		return Const(r.Lo)
	}
	return &Value{Sum: checked.Sum, Always: r, Here: r}
}

// gated returns x where the current code really runs, and elsewhere the lowest of r.
func (g *Graph) gated(x *Value, r Range) *Value { return g.choose(g.gate(), x, Const(r.Lo)) }

// check adds constraints for each end of r that x's Always passes.
func (g *Graph) check(x *Value, r Range, label string) {
	g.add(g.scope, &Atom{Op: OpCheck, Args: []*Value{x}, Range: r, Label: label})
}
