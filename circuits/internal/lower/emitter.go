package lower

import (
	"github.com/tickproof/tickproof/circuits/internal/ir"
	"github.com/tickproof/tickproof/circuits/internal/program"
)

// An emitter writes one template.
type emitter struct {
	*lowering
	template *program.Template
	system   string // who pays
	scope    *ir.Scope
	once     bool // a chunk has just one copy

	exprs   map[*ir.Atom]expr
	begun   map[*ir.Atom]bool // its constraints are written, or being written
	boolean map[*ir.Atom]bool // forced to 0 or 1 whatever the template's inputs are
	gates   map[string]bool   // sums that are fit to be counts: see gate
	windows map[string]expr   // see window
	used    expr              // in a row that calls may use
	depth   expr              // in a row that calls itself
}

func (l *lowering) newEmitter(name string, scope *ir.Scope) *emitter {
	return &emitter{
		lowering: l, system: name, scope: scope,
		template: &program.Template{Name: name, Wires: 1, Costs: map[string]int{}},
		exprs:    map[*ir.Atom]expr{}, begun: map[*ir.Atom]bool{}, boolean: map[*ir.Atom]bool{},
		gates: map[string]bool{}, windows: map[string]expr{},
	}
}

// input adds an input. They all come before any step.
func (e *emitter) input() expr {
	e.template.Inputs++
	e.template.Wires++
	return wire(e.template.Inputs)
}

// expr returns a value. An atom without effects gets its constraints here, when it is first
// asked for, so one that a larger gadget has taken in gets none.
func (e *emitter) expr(v *ir.Value) expr {
	sum := constant(v.Const)
	for _, t := range v.Terms {
		atom, known := e.globals[t.Atom]
		if !known {
			e.atom(t.Atom)
			atom, known = e.exprs[t.Atom]
		}
		if !known { // it would silently count as zero
			panic("lower: " + e.template.Name + " uses a value that it was not given, or one that depends on itself")
		}
		sum = sum.plusScaled(t.By, atom)
	}
	return sum
}

func (e *emitter) all(values []*ir.Value) []expr {
	exprs := make([]expr, len(values))
	for i, v := range values {
		exprs[i] = e.expr(v)
	}
	return exprs
}

// hint adds a step and returns its wires, which nothing constrains yet.
func (e *emitter) hint(step program.Step, args ...expr) (wires []expr) {
	t := e.template
	step.Args = sums(args)
	if step.N > 0 {
		step.Out = t.Wires
	}
	for range step.N {
		wires = append(wires, wire(t.Wires))
		t.Wires++
	}
	t.Steps = append(t.Steps, step)
	return wires
}

func (e *emitter) hintOne(op program.Op, args ...expr) expr {
	return e.hint(program.Step{Op: op, N: 1}, args...)[0]
}

// product returns a·b + c.
func (e *emitter) product(a, b, c expr) expr {
	switch {
	case len(a) == 0 || len(b) == 0:
		return c
	case a.isConstant():
		return c.plusScaled(a[0], b)
	case b.isConstant():
		return c.plusScaled(b[0], a)
	}
	e.template.Costs[e.system]++
	return e.hintOne(program.Product, a, b, c)
}

func (e *emitter) constrain(a, b, c expr) {
	e.template.Costs[e.system]++
	e.template.Constraints = append(e.template.Constraints, [3]program.Sum{a.sum(), b.sum(), c.sum()})
}

func (e *emitter) requireBoolean(x expr) { e.constrain(x, not(x), nil) }

func (e *emitter) inTable(x expr) {
	e.template.Costs[e.system]++
	e.template.Ranges = append(e.template.Ranges, x.sum())
}

func (e *emitter) lookup(l program.Lookup, count expr, words []expr) {
	e.template.Costs[e.system] += keyCost(words) + min(l.Gated, 1)
	l.Count, l.Words = count.sum(), sums(words)
	e.template.Lookups = append(e.template.Lookups, l)
}

// keyCost returns the constraints of a lookup: one, and one for each later word that varies.
func keyCost(words []expr) int {
	cost := 1
	for _, word := range words[1:] {
		if !word.isConstant() {
			cost++
		}
	}
	return cost
}

func (e *emitter) isBoolean(v *ir.Value) bool {
	atom, _ := v.Flag()
	return v.Is(0) || v.Is(1) || e.boolean[atom]
}

// gate returns a lookup's count, forced to 0 or 1 even if the template's inputs are out of range.
// Otherwise a lie could make a later count −1, and so cancel itself.
//
// In an idle row it is forced to 0. Nothing binds such a row's arguments,
// and one that is out of range could cancel the row's own flag in a conjunction's sum.
func (e *emitter) gate(v *ir.Value) expr {
	gate := e.expr(v)
	switch {
	case e.gates[gate.key()]:
	case e.used != nil:
		e.constrain(gate, e.used.minus(gate), nil)
	case !e.isBoolean(v):
		e.requireBoolean(gate)
	}
	e.gates[gate.key()] = true
	if atom, _ := v.Flag(); atom != nil {
		e.boolean[atom] = true
	}
	return gate
}
