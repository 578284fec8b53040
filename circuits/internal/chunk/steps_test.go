package chunk

import (
	"testing"

	"github.com/consensys/gnark-crypto/ecc/bn254/fr"
	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/circuits/internal/ir"
	"github.com/tickproof/tickproof/circuits/internal/lower"
)

// A pass over a full pool is such a loop, and nothing limits a pool's capacity.
func TestALoopRunsToItsLastTurnHoweverLongItIs(t *testing.T) {
	const turns = 5000
	g, counts := ir.NewGraph(), ir.Between(0, turns)
	open, closing, tick := g.Begin("open"), g.Begin("close"), g.Begin("tick")
	loop := g.BeginRow("count", turns)
	param, count := g.Vary(ir.Int(0), counts)
	param.Next, loop.Olds, loop.Results = ir.Add(count, ir.Int(1)), []*ir.Value{count}, []ir.Range{counts}
	g.Fork(ir.Not(g.Equal(param.Next, ir.Int(turns)))).Then()
	loop.Row.Outputs = g.Call(loop, []*ir.Value{param.Next})
	g.EndRow(loop)
	tick.Outputs = g.Call(loop, []*ir.Value{ir.Int(0)})

	e := NewEvaluator(lower.Program(g, open, tick, closing, 8), orchardEvaluator().Game)
	r := &run{Evaluator: e, used: make([][]frame, 1), inverses: map[fr.Element]fr.Element{}}
	require.EqualValues(t, turns, small(r.outputs(e.tick, r.evaluate(e.tick, nil))[0]))
}
