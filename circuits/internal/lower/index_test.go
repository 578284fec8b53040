package lower

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/circuits/internal/ir"
	"github.com/tickproof/tickproof/circuits/internal/program"
)

func TestAnIndexPicksOnlyItsOwnEntries(t *testing.T) {
	first, second, indices := []int64{7, -3, 7, 40}, []int64{0, 1, 5, 2}, ir.Between(0, 3)
	for limb, entries := range map[int]int{3: 0, 7: 1} { // flags, and a set
		used := gadget{
			limb: limb, inputs: []ir.Range{indices},
			build: func(g *ir.Graph, in []*ir.Value) []*ir.Value {
				flags := g.OneHot(in[0], indices)
				return []*ir.Value{g.Pick(flags, numbers(first...)), g.Pick(flags, numbers(second...))}
			},
			want: func(in []int64) []int64 { return []int64{first[in[0]], second[in[0]]} },
		}.requireExact(t)
		require.Equal(t, entries, used[program.Entry])
	}
}

func TestAnEntryNeedsARow(t *testing.T) {
	e := bare(3)
	rows := ladder(2, 1)
	for i := range rows {
		rows[i] = append(rows[i], number(10*i), number(-i))
	}
	words := sums(e.entry(e.input(), rows))
	require.Equal(t, [][]int64{{0, 0}, {10, -1}, {20, -2}}, newSolver(e.program, e.template, 251).results(nil, words))
}

// Such entries are constants of the round, like the index, and so look like those of a plain table.
func TestEntriesMayDependOnAConstantIndex(t *testing.T) {
	g, indices := ir.NewGraph(), ir.Between(0, 2)
	flags := g.OneHot(g.CheckedInput(indices, "index"), indices)
	picked := g.Pick(flags, numbers(4, 9, 6))
	g.Setup.Outputs = []*ir.Value{
		g.Pick(flags, []*ir.Value{ir.Int(1), picked, ir.Int(3)}),
		g.Pick(flags, []*ir.Value{ir.Int(1), ir.Int(2), g.Select(flags[2], ir.Int(8), ir.Int(3))}),
	}
	p := lowered(g, 3, func() []*ir.Value { return nil })
	require.Equal(t, [][]int64{{1, 1}, {9, 2}, {3, 8}}, newSolver(p, p.Setup, 251).results(nil, p.Setup.Outputs))
}

// bare returns an emitter for gadgets that need no graph.
func bare(limb int) *emitter {
	l := &lowering{program: &program.Program{Limb: limb}, limb: limb, sets: map[string]int{}}
	return l.newEmitter("gadget", nil)
}
