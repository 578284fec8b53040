package lower

import (
	"math/big"

	"github.com/tickproof/tickproof/circuits/internal/ir"
	"github.com/tickproof/tickproof/circuits/internal/program"
)

// An emitter writes one template.
type emitter struct {
	*lowering
	template *program.Template
	system   string // who pays

	exprs   map[*ir.Atom]expr
	boolean map[*ir.Atom]bool // forced to 0 or 1 whatever the template's inputs are
	gates   map[string]bool   // sums that have been so forced
	depth   expr              // in a row that calls itself
}

func (l *lowering) newEmitter(name string) *emitter {
	return &emitter{
		lowering: l, system: name,
		template: &program.Template{Name: name, Wires: 1, Costs: map[string]int{}},
		exprs:    map[*ir.Atom]expr{}, boolean: map[*ir.Atom]bool{}, gates: map[string]bool{},
	}
}

// input adds an input. They all come before any step.
func (e *emitter) input() expr {
	e.template.Inputs++
	e.template.Wires++
	return wire(e.template.Inputs)
}

func (e *emitter) expr(v *ir.Value) expr {
	sum := constant(v.Const)
	for _, t := range v.Terms {
		atom, local := e.exprs[t.Atom]
		if !local {
			atom = e.globals[t.Atom]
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
	e.template.Costs[e.system]++
	for _, word := range words[min(1, len(words)):] {
		if !word.isConstant() {
			e.template.Costs[e.system]++
		}
	}
	l.Count, l.Words = count.sum(), sums(words)
	e.template.Lookups = append(e.template.Lookups, l)
}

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
	top, width := e.fit(x, span.BitLen()), e.width(span.BitLen())
	switch size, low := new(big.Int).Add(span, big.NewInt(1)), max(width-e.limb, 0); {
	case size.Cmp(ir.Pow2(width)) == 0:
	case int(size.TrailingZeroBits()) >= low: // the lower limbs may be anything
		e.inTable(constant(new(big.Int).Rsh(span, uint(low))).minus(top))
	default:
		e.fit(constant(span).minus(x), span.BitLen())
	}
}

// oneHot returns, for each of 0..last, whether x is it. It requires x to be one of them.
func (e *emitter) oneHot(x expr, last int) []expr {
	if last == 0 {
		e.constrain(nil, nil, x)
		return []expr{number(1)}
	}
	flags := append([]expr{number(1), x}, e.hint(program.Step{Op: program.OneHot, N: last - 1}, x)...)
	for i := 2; i <= last; i++ {
		flags[1] = flags[1].minus(flags[i].times(i))
	}
	for _, flag := range flags[1:] {
		flags[0] = flags[0].minus(flag)
	}
	for _, flag := range flags {
		e.requireBoolean(flag)
	}
	return flags
}
