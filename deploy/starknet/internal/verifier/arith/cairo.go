package arith

import (
	"fmt"
	"math/big"
	"slices"
	"strings"
)

// A printer turns one Func into Cairo.
type printer struct {
	*Func
	trace       trace
	types, body strings.Builder
	params      []string
	result      string // the return type with its arrow, if any
	outputs     int
}

func (f *Func) cairo() string {
	p := printer{Func: f, trace: trace{index: map[gate]*node{}}}
	var in [][]V
	for _, port := range f.In {
		in = append(in, p.input(port))
	}
	out := f.Body(in)
	for _, v := range slices.Concat(out...) {
		v.(*node).mark()
	}
	p.evaluate(p.declare())
	for i, port := range f.Out {
		p.output(port, out[i])
	}
	return fmt.Sprintf("%s\n/// %s\n#[inline(never)]\npub fn %s(%s)%s {\n%s}\n",
		&p.types, f.Doc, f.Name, strings.Join(p.params, ", "), p.result, &p.body)
}

func (p *printer) line(format string, args ...any) { fmt.Fprintf(&p.body, "    "+format+"\n", args...) }

func (p *printer) param(format string, args ...any) {
	p.params = append(p.params, fmt.Sprintf(format, args...))
}

func numbered(name string, n int) (names []string) {
	for i := range n {
		names = append(names, fmt.Sprintf("_%s_%d", name, i))
	}
	return names
}

func array(items []string) string { return "[" + strings.Join(items, ", ") + "]" }

func (p *printer) input(port Port) (values []V) {
	names := numbered(port.Name, port.Size)
	switch port.Kind {
	case Stream:
		p.param("ref %s: Span<u384>", port.Name)
		p.line("let %s = (*%s.multi_pop_front::<%d>().expect(UNREACHABLE)).unbox();", array(names), port.Name, port.Size)
	case Table:
		digits := numbered("digit", port.Size/2)
		p.param("%s: Span<[u384; 2]>, ref digits: Span<u32>", port.Name)
		p.line("let %s = (*digits.multi_pop_back::<%d>().expect(UNREACHABLE)).unbox();", array(digits), len(digits))
		slices.Reverse(digits)
		for i, digit := range digits {
			p.line("let %s = *%s.get(%s).expect(UNREACHABLE).unbox();", array(names[2*i:2*i+2]), port.Name, digit)
		}
	default:
		p.param("%s: [u384; %d]", port.Name, port.Size)
		p.line("let %s = %s;", array(names), port.Name)
	}
	for _, name := range names {
		values = append(values, p.trace.node(gate{op: name}))
	}
	return values
}

// declare names the type of each live gate and of the circuit, and returns what feeds its inputs.
// Inputs must be numbered without gaps. Only gates that nothing reads go in the circuit's type.
func (p *printer) declare() (feeds []string) {
	var sinks []string
	for i, n := range p.trace.nodes {
		if !n.live {
			continue
		}
		n.name = fmt.Sprint(p.Name, "_", i)
		switch {
		case n.a == nil:
			fmt.Fprintf(&p.types, "type %s = CircuitInput<%d>;\n", n.name, len(feeds))
			feeds = append(feeds, n.op)
		case n.b == nil:
			fmt.Fprintf(&p.types, "type %s = %s<%s>;\n", n.name, n.op, n.a.name)
		default:
			fmt.Fprintf(&p.types, "type %s = %s<%s, %s>;\n", n.name, n.op, n.a.name, n.b.name)
		}
		if !n.inner {
			sinks = append(sinks, n.name)
		}
	}
	fmt.Fprintf(&p.types, "type %s_circuit = Circuit<(%s,)>;\n", p.Name, strings.Join(sinks, ", "))
	return feeds
}

// evaluate uses match throughout, because let-else and expect put the circuit in a tuple.
func (p *printer) evaluate(feeds []string) {
	p.line("let c = init_circuit_data::<%s_circuit>();", p.Name)
	for i, feed := range feeds {
		want, other := "More", "Done"
		if i == len(feeds)-1 {
			want, other = other, want
		}
		p.line("let c = match add_circuit_input(c, limbs(%s)) { AddInputResult::%s(c) => c, AddInputResult::%s(_) => panic_with_felt252(UNREACHABLE) };",
			feed, want, other)
	}
	p.line("let modulus = try_into_circuit_modulus([%#x, %#x, %#x, %#x]).expect(UNREACHABLE);", limbs(p.Modulus)...)
	p.line("let c = match evaluate(c, modulus) { Evaluated::Done(c) => c, Evaluated::Failed => panic_with_felt252('%s') };", p.undefined())
}

// output reads a port's values. A port of kind Value must come last.
func (p *printer) output(port Port, values []V) {
	if len(values) != port.Size {
		panic(fmt.Sprintf("%s: port %s has %d values, not %d", p.Name, port.Name, len(values), port.Size))
	}
	var names []string
	for i, v := range values {
		name := fmt.Sprint("out", p.outputs)
		names, p.outputs = append(names, name), p.outputs+1
		p.line("let (%s, _) = get_circuit_output::<%s_circuit, %s>(c);", name, p.Name, v.(*node).name)
		switch {
		case port.Kind == Stream:
			p.line("%s.append(%s);", port.Name, name)
		case port.Kind == Table && i%2 == 1:
			p.line("%s.append(%s);", port.Name, array(names[i-1:]))
		case port.Kind == Zero:
			p.line("assert(%s == %s, '%s');", name, Literal(new(big.Int)), port.Name)
		}
	}
	switch port.Kind {
	case Value:
		p.result = fmt.Sprintf(" -> [u384; %d]", port.Size)
		p.line("%s", array(names))
	case Stream:
		p.param("ref %s: Array<u384>", port.Name)
	case Table:
		p.param("ref %s: Array<[u384; 2]>", port.Name)
	}
}
