package lower

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/circuits/internal/ir"
	"github.com/tickproof/tickproof/circuits/internal/program"
)

// No call binds an idle row's arguments, so they may be anything that fits their digits.
func TestAnIdleRowHasNoEffectWhateverItsArgumentsAre(t *testing.T) {
	conditions := map[string]func(g *ir.Graph, x *ir.Value) *ir.Value{
		"an end of its range": func(g *ir.Graph, x *ir.Value) *ir.Value { return g.Equal(x, ir.Int(2)) },
		"a comparison":        func(g *ir.Graph, x *ir.Value) *ir.Value { return g.AtLeast(x, ir.Int(4)) },
		"a window": func(g *ir.Graph, x *ir.Value) *ir.Value {
			return g.And(g.AtLeast(ir.Add(x, x), ir.Int(7)), ir.Not(g.AtLeast(ir.Add(x, x), ir.Int(9))))
		},
	}
	effects := map[string]func(g *ir.Graph, pool *ir.Pool){
		"push": func(g *ir.Graph, pool *ir.Pool) { g.Push(pool, ir.Int(0), numbers(1)) },
		"pop":  func(g *ir.Graph, pool *ir.Pool) { g.Pop(pool, ir.Int(0)) },
		"call": func(g *ir.Graph, pool *ir.Pool) {
			inner := g.BeginRow("inner", 1)
			g.Push(pool, ir.Int(0), numbers(1))
			g.EndRow(inner)
			g.Call(inner, nil)
		},
	}
	for test, condition := range conditions {
		for name, effect := range effects {
			t.Run(name+" under "+test, func(t *testing.T) {
				g := ir.NewGraph()
				pool := g.NewPool([]ir.Range{ir.Between(0, 1)}, []string{"field"})
				p := lowered(g, 3, func() []*ir.Value {
					x, table := g.Input(ir.Between(2, 6)), g.BeginRow("outer", 1)
					g.Fork(condition(g, g.Local(x))).Then()
					effect(g, pool)
					g.EndRow(table)
					return g.Call(table, nil)
				})
				row := p.Tables[len(p.Tables)-1].Row
				s, count := newSolver(p, row, 251), []program.Sum{row.Lookups[0].Count}
				require.Equal(t, [][]int64{{0}}, s.results([]int64{0}, count))
				require.Len(t, s.results([]int64{1}, count), 2, "a row in use has the effect for some arguments")
			})
		}
	}
}

// The lookup makes the two keys equal, and its gated words zero if the call is skipped.
func TestOnlyTheRightResultGivesACallItsRowsKey(t *testing.T) {
	g, olds := ir.NewGraph(), ir.Between(-2, 3)
	p := lowered(g, 3, func() []*ir.Value {
		called, old := g.Input(ir.Between(0, 1)), g.Input(olds)
		g.Fork(called).Then()
		table := g.BeginRow("square", 1)
		x := g.Local(old)
		table.Row.Outputs, table.Olds, table.Results = []*ir.Value{g.Mul(x, x)}, []*ir.Value{x}, []ir.Range{ir.Between(0, 9)}
		g.EndRow(table)
		return g.Call(table, []*ir.Value{old})
	})
	call, row := p.Tick.Lookups[0], p.Tables[0].Row
	require.Equal(t, []int{2, 1}, []int{len(call.Words), call.Gated})
	keys := newSolver(p, row, 61).results([]int64{1}, row.Lookups[0].Words)
	everyPoint([]ir.Range{ir.Between(0, 1), olds}, func(in []int64) {
		var results []int64
		for _, c := range newSolver(p, p.Tick, 61).results(in, slices.Concat(call.Words, p.Tick.Outputs)) {
			if offered := slices.ContainsFunc(keys, func(key []int64) bool { return slices.Equal(key, c[:2]) }); in[0] == 1 && offered || in[0] == 0 && c[1] == 0 {
				results = append(results, c[2])
			}
		}
		require.Equal(t, []int64{pick(in[0] == 1, in[1]*in[1], in[1])}, results, "called and old: %v", in)
	})
}
