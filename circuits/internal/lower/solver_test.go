package lower

import (
	"math/big"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/circuits/internal/ir"
	"github.com/tickproof/tickproof/circuits/internal/program"
)

// A solver finds every solution of a template. It works modulo a small prime, so that
// it can try each element of the field for each hint, those that wrap round included.
type solver struct {
	*program.Program
	template *program.Template
	prime    int64

	wires   []int64
	derived map[int]func() int64
	checks  [][]func() bool // by the last wire that each reads
}

func newSolver(p *program.Program, t *program.Template, prime int64) *solver {
	s := &solver{
		Program: p, template: t, prime: prime,
		wires: make([]int64, t.Wires), derived: map[int]func() int64{}, checks: make([][]func() bool, t.Wires),
	}
	for _, step := range t.Steps {
		switch args := step.Args; step.Op {
		case program.Product:
			s.derived[step.Out] = func() int64 { return (s.value(args[0])*s.value(args[1]) + s.value(args[2])) % prime }
		case program.Ratio: // it is in one constraint, which no other value satisfies if this one does not
			s.derived[step.Out] = func() int64 {
				return s.value(args[0]) * new(big.Int).Exp(big.NewInt(s.value(args[1])), big.NewInt(prime-2), big.NewInt(prime)).Int64() % prime
			}
		}
	}
	for _, c := range t.Constraints {
		s.check(c[:], func() bool { return s.value(c[0])*s.value(c[1])%prime == s.value(c[2]) })
	}
	for _, x := range t.Ranges {
		s.check([]program.Sum{x}, func() bool { return s.value(x) < 1<<p.Limb })
	}
	for _, m := range t.Members {
		for n := 1; n <= len(m.Words); n++ { // a row's first words already rule most values out
			s.check(m.Words[:n], func() bool {
				return slices.ContainsFunc(p.Sets[m.Set], func(row []program.Sum) bool {
					return slices.EqualFunc(row[:n], m.Words[:n], func(a, b program.Sum) bool { return s.value(a) == s.value(b) })
				})
			})
		}
	}
	return s
}

func (s *solver) check(reads []program.Sum, holds func() bool) {
	last := 0
	for _, sum := range reads {
		last = slices.Max(append([]int{last}, sum.Wires...))
	}
	s.checks[last] = append(s.checks[last], holds)
}

func (s *solver) element(n int64) int64 { return (n%s.prime + s.prime) % s.prime }

func (s *solver) value(sum program.Sum) (total int64) {
	for i, w := range sum.Wires {
		total += sum.By[i].Int64() % s.prime * s.wires[w]
	}
	return s.element(total)
}

// results returns each different list of values that the sums have in a solution.
func (s *solver) results(inputs []int64, sums []program.Sum) (all [][]int64) {
	var try func(w int)
	try = func(w int) {
		if w == len(s.wires) {
			values := []int64{}
			for _, sum := range sums {
				values = append(values, (s.value(sum)+s.prime/2)%s.prime-s.prime/2)
			}
			if !slices.ContainsFunc(all, func(known []int64) bool { return slices.Equal(known, values) }) {
				all = append(all, values)
			}
			return
		}
		first, count := int64(0), int64(1)
		switch {
		case w == 0:
			first = 1
		case w <= len(inputs):
			first = s.element(inputs[w-1])
		case s.derived[w] != nil:
			first = s.derived[w]()
		default:
			count = s.prime
		}
		for s.wires[w] = first; s.wires[w] < first+count; s.wires[w]++ {
			if !slices.ContainsFunc(s.checks[w], func(holds func() bool) bool { return !holds() }) {
				try(w + 1)
			}
		}
	}
	try(0)
	return all
}

// lowered returns the program whose tick is what build adds to a graph.
func lowered(g *ir.Graph, limb int, build func() []*ir.Value) *program.Program {
	open, closing, tick := g.Begin("open"), g.Begin("close"), g.Begin("tick")
	tick.Outputs = build()
	return Program(g, open, tick, closing, limb)
}

// everyPoint visits each choice of one value from each range.
func everyPoint(ranges []ir.Range, visit func([]int64), chosen ...int64) {
	if len(ranges) == 0 {
		visit(chosen)
		return
	}
	for n := ranges[0].Lo.Int64(); n <= ranges[0].Hi.Int64(); n++ {
		everyPoint(ranges[1:], visit, append(chosen, n)...)
	}
}

// A gadget is a function of a few small numbers, in the graph and in Go.
type gadget struct {
	limb   int
	inputs []ir.Range
	build  func(g *ir.Graph, in []*ir.Value) []*ir.Value
	want   func(in []int64) []int64
}

// requireExact shows that, for all inputs, the constraints allow Go's results and no others.
// It returns how many steps of each sort they have.
func (c gadget) requireExact(t *testing.T) map[program.Op]int {
	g := ir.NewGraph()
	p := lowered(g, c.limb, func() []*ir.Value {
		var in []*ir.Value
		for _, r := range c.inputs {
			in = append(in, g.Input(r))
		}
		return c.build(g, in)
	})
	s := newSolver(p, p.Tick, 1021)
	everyPoint(c.inputs, func(in []int64) {
		require.Equal(t, [][]int64{c.want(in)}, s.results(in, p.Tick.Outputs), "inputs %v", in)
	})
	return steps(p.Tick)
}

func steps(t *program.Template) map[program.Op]int {
	count := map[program.Op]int{}
	for _, step := range t.Steps {
		count[step.Op]++
	}
	return count
}

func numbers(ns ...int64) (values []*ir.Value) {
	for _, n := range ns {
		values = append(values, ir.Int(n))
	}
	return values
}

func pick(holds bool, a, b int64) int64 {
	if holds {
		return a
	}
	return b
}
