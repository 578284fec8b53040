package chunk

import (
	"os"
	"slices"
	"testing"

	"github.com/consensys/gnark-crypto/ecc/bn254/fr"
	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/circuits/internal/program"
	"github.com/tickproof/tickproof/circuits/internal/testgames/orchard"
	"github.com/tickproof/tickproof/games/duel"
	"github.com/tickproof/tickproof/internal/digest"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func evaluatorOf(game world.Definition, path string) *Evaluator {
	return NewEvaluator(must(program.Parse(must(os.ReadFile(path)))), must(game.Describe()))
}

func orchardEvaluator() *Evaluator {
	return evaluatorOf(&orchard.Game, "../testgames/orchard/circuit/program.json")
}

func duelEvaluator() *Evaluator {
	return evaluatorOf(&duel.Game, "../../../games/duel/circuit/program.json")
}

// A played is a round with its boundary before each tick and after the last.
type played struct {
	at     []Boundary
	inputs [][]int64
}

func record(e *Evaluator, machine world.Machine, seed uint32, inputs [][]int64) played {
	p := played{at: []Boundary{{Values: machine.Values(), Random: seed}}}
	for _, row := range inputs {
		if machine.Round().Over {
			break
		}
		next := p.at[len(p.at)-1]
		machine.Step(row)
		next.Log.Append(e.inputs, row)
		next.Values = machine.Values()
		next.Random = uint32(next.Values[e.Program.Carried[program.CarriedRandom]])
		p.at, p.inputs = append(p.at, next), append(p.inputs, row)
	}
	return p
}

func botRound(e *Evaluator, game world.Definition, players int, seed uint32) played {
	machine, inputs, err := game.Load(must(game.PlayBots(nil, players, seed, uint64(seed))))
	return record(e, must(machine, err), seed, inputs)
}

func link(e *Evaluator, at Boundary) fr.Element {
	state := must(terms.StateHash(e.Game, at.Values))
	return at.Log.Link(*new(fr.Element).SetBytes(state[:]), at.Random)
}

// broken answers a random challenge, and returns the constraints that the wires then break.
func broken(c *Circuit, wires []fr.Element) (constraints []int) {
	c.System.Answer(wires, *new(fr.Element).MustSetRandom())
	for i := range c.System.Len() {
		a, b, out := c.System.Constraint(i)
		left, right := c.System.Sum(a, wires), c.System.Sum(b, wires)
		if *left.Mul(&left, &right) != c.System.Sum(out, wires) {
			constraints = append(constraints, i)
		}
	}
	return constraints
}

// requireProves checks a chunk's constraints and its public inputs against the native round.
func requireProves(t require.TestingT, c *Circuit, p played, from, to int) {
	wires, err := c.Witness(p.at[from], p.inputs[from:to])
	require.NoError(t, err)
	require.Empty(t, broken(c, wires), "ticks %d to %d", from, to)
	require.Equal(t, link(c.Evaluator, p.at[from]), wires[1+publicFrom])
	next := link(c.Evaluator, p.at[to])
	if p.at[to].Values[c.Program.Over] == 1 {
		next.SetZero()
	}
	require.Equal(t, next, wires[1+publicTo], "ticks %d to %d", from, to)
	require.Equal(t, must(terms.TranscriptHash(c.Game, p.inputs[:to])), terms.Hash(wires[1+publicTranscript].Bytes()))
	require.Equal(t, c.Public(p.at[from], p.at[to]), wires[1:1+publicInputs])
}

func TestHashesDoNotDependOnTheCuts(t *testing.T) {
	e := orchardEvaluator()
	c := must(e.Chunk(15))
	word := digest.LayInputs(e.Game).TicksPerWord
	require.Greater(t, c.Ticks(), word, "a chunk must be able to fill two words")
	for players := 2; players <= 3; players++ {
		p := botRound(e, &orchard.Game, players, 5)
		for from := players - 2; from < len(p.inputs); from += 2 {
			most, _, err := c.Fit(p.at[from], p.inputs[from:])
			require.NoError(t, err)
			for _, ticks := range []int{1, 1 + from%most, most} {
				requireProves(t, c, p, from, from+ticks)
			}
		}
	}
}

func TestNoTickRunsAfterTheRoundIsOver(t *testing.T) {
	e := orchardEvaluator()
	c, p := must(e.Chunk(14)), botRound(e, &orchard.Game, 3, 5)
	from := len(p.inputs) - 2
	honest := must(c.Witness(p.at[from], p.inputs[from:]))
	eager := must(c.Witness(p.at[from], slices.Concat(p.inputs[from:], p.inputs[:3])))
	require.Empty(t, broken(c, eager))
	require.Equal(t, honest[1:1+publicInputs], eager[1:1+publicInputs])
}

func TestAnEmptySeatsInputIsNotHashed(t *testing.T) {
	e := orchardEvaluator()
	c, p := must(e.Chunk(14)), botRound(e, &orchard.Game, 2, 5)
	noisy := slices.Concat(p.inputs[0][:6], []int64{1, 1, 1})
	require.Equal(t, must(c.Witness(p.at[0], p.inputs[:1]))[1:1+publicInputs], must(c.Witness(p.at[0], [][]int64{noisy}))[1:1+publicInputs])
}

func TestValuesOutOfRangeHaveNoProof(t *testing.T) {
	e := orchardEvaluator()
	c, p := must(e.Chunk(14)), botRound(e, &orchard.Game, 3, 5)
	requireRefused := func(start Boundary, inputs []int64, label string) {
		wires, err := c.witness(c.begin(start, nil), start, [][]int64{inputs})
		require.ErrorContains(t, err, label)
		require.NotEmpty(t, broken(c, wires), label)
	}
	for i, field := range e.Game.Fields {
		for _, value := range []int64{field.Min - 1, field.Max + 1} {
			if start := p.at[9]; field.Role == world.RoleVariable {
				start.Values = slices.Clone(start.Values)
				start.Values[i] = value
				requireRefused(start, p.inputs[9], field.Path)
			}
		}
	}
	for i, field := range e.inputs.Fields {
		for _, value := range []int64{field.Min - 1, field.Max + 1} {
			inputs := slices.Clone(p.inputs[9])
			inputs[i] = value
			requireRefused(p.at[9], inputs, field.Path)
		}
	}
}

func TestAChunkFitsItsSize(t *testing.T) {
	e := orchardEvaluator()
	for bits := 13; bits <= 17; bits++ {
		c := must(e.Chunk(bits))
		require.LessOrEqual(t, c.System.Len(), 1<<bits)
		require.Greater(t, c.System.Len(), 1<<bits*9/10)
	}
	_, err := e.Chunk(12)
	require.ErrorContains(t, err, "for a chunk of one tick, and 2^12 is 4096")
}
