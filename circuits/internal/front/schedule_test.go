package front_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/consensys/gnark-crypto/ecc/bn254/fr"
	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/circuits/internal/chunk"
	"github.com/tickproof/tickproof/circuits/internal/compile"
	"github.com/tickproof/tickproof/circuits/internal/front"
	"github.com/tickproof/tickproof/circuits/internal/front/testdata/shapes"
	"github.com/tickproof/tickproof/circuits/internal/native/testdata/zoo"
	"github.com/tickproof/tickproof/internal/digest"
	"github.com/tickproof/tickproof/internal/subset"
	"github.com/tickproof/tickproof/world"
)

var shapeSource = sync.OnceValue(func() *subset.Source {
	return must(subset.Load(context.Background(), "", internal+"front/testdata/shapes", internal+"native/testdata/zoo"))
})

// A shape is a game with its types hidden.
type shape struct {
	world.Definition
	described front.Game
}

func shapeOf[S, U, I any](game *world.Game[S, U, I]) shape {
	return shape{game, must(compile.Describe(game))}
}

// playShape plays a round of edgy inputs, and returns them with the boundary before each and after the last.
func playShape(s shape, round, players int) (inputs [][]int64, at []chunk.Boundary) {
	game, seed := s.described.Description, uint32(7919*players+round)
	machine, layout := must(s.Boot(must(s.Setup(round)), players, seed)), digest.LayInputs(game)
	inputs = edgyInputs(layout.Fields, uint64(seed), shapes.Ticks)
	at = []chunk.Boundary{{Values: machine.Values(), Random: seed}}
	random := slices.IndexFunc(game.Fields, func(f world.Field) bool { return f.Role == world.RoleRandom })
	for t, row := range inputs {
		for i := players * len(game.Input); i < len(row); i++ {
			row[i] = layout.Fields[i].Min
		}
		machine.Step(row)
		next := at[t]
		next.Log.Append(layout, row)
		if next.Values = machine.Values(); random >= 0 {
			next.Random = uint32(next.Values[random])
		}
		at = append(at, next)
	}
	return inputs, at
}

// requireChain cuts a round into chunks, and checks each one's constraints and public inputs.
func requireChain(t *testing.T, c *chunk.Circuit, inputs [][]int64, at []chunk.Boundary) {
	for from, to := 0, 0; from < len(inputs); from = to {
		ticks, _, err := c.Fit(at[from], inputs[from:])
		require.NoError(t, err)
		require.Positive(t, ticks)
		to = from + min(ticks, 1+2*from) // early chunks are short, so that some ticks are idle
		wires, err := c.Witness(at[from], inputs[from:to])
		require.NoError(t, err)
		c.System.Answer(wires, *new(fr.Element).MustSetRandom())
		require.NoError(t, c.System.Check(wires), "ticks %d to %d", from, to)
		public := c.Public(at[from], at[to])
		require.Equal(t, public, wires[1:1+len(public)], "ticks %d to %d", from, to)
	}
}

func smallChunk(t *testing.T, e *chunk.Evaluator) *chunk.Circuit {
	for bits := 13; bits <= 18; bits++ {
		if c, err := e.Chunk(bits); err == nil && c.Ticks() > 3 {
			return c
		}
	}
	require.FailNow(t, "no small chunk holds four ticks")
	return nil
}

// The shapes run on the interpreter. The zoo runs its generated tick, which package native holds against the interpreter.
func TestSchedulesMeanTheSameInACircuit(t *testing.T) {
	for name, s := range map[string]shape{
		"one pool spawns into another":        shapeOf(shapes.TwoPools),
		"Start fills a pool":                  shapeOf(shapes.FilledByStart),
		"a resource's handler removes":        shapeOf(shapes.RemovedByHandler),
		"Rare and Remove in a pool's pass":    shapeOf(shapes.RareInAPass),
		"views over several kinds of NPC":     shapeOf(shapes.NPCs),
		"empty seats in views and columns":    shapeOf(shapes.EmptySeats),
		"inputs of several words":             shapeOf(shapes.WideInputs),
		"no random stream":                    shapeOf(shapes.NoRandomStream),
		"bundles, with every other construct": shapeOf(&zoo.Game),
	} {
		t.Run(name, func(t *testing.T) {
			game := s.described.Description
			circuit, err := front.Compile(shapeSource(), s.described)
			require.NoError(t, err)
			e := chunk.NewEvaluator(circuit.Lower(8), game)
			c, lengths := smallChunk(t, e), map[string]bool{}
			for round, players := range []int{game.Seats, game.Seats - 1, 1} {
				inputs, at := playShape(s, round, players)
				tick := 0
				require.NoError(t, e.Compare(at[0], inputs, func([]int64) []int64 {
					tick++
					return at[tick].Values
				}))
				requireChain(t, c, inputs, at)
				for _, boundary := range at {
					for i, f := range game.Fields {
						if f.Component == "world.Pool" {
							lengths[fmt.Sprint(f.Path, boundary.Values[i])] = true
						}
					}
				}
			}
			for _, f := range game.Fields {
				if f.Component == "world.Pool" {
					require.True(t, lengths[fmt.Sprint(f.Path, 0)] && lengths[fmt.Sprint(f.Path, f.Max)], "%s must be both empty and full", f.Path)
				}
			}
		})
	}
	require.Len(t, digest.LayInputs(must(shapes.WideInputs.Describe())).Tick, 3, "words of input a tick")
}

func TestSchedulesWithNoProofAreRefusedAtTheSystem(t *testing.T) {
	const (
		unhandled = "cannot prove shapes.ignite: it raises shapes.Bang, and an entity of the pool Bombs cannot keep an event from one pass " +
			"to the next; put a world.On[shapes.Bang] after it in the same world.Each, where no world.If can skip it"
		spawned = "cannot prove shapes.dropLit: it spawns an entity with shapes.Bang raised, and the pool Bombs cannot hold an event; " +
			"spawn it with an ordinary component, and raise the event in the world.Each that handles it"
		writes = "cannot prove this write: a condition may write nothing; move it to a system"
	)
	for _, c := range []struct {
		game           shape
		file, at, want string
	}{
		{shapeOf(shapes.HandledInALaterPass), "refused.go", "func ignite", unhandled},
		{shapeOf(shapes.HandledSometimes), "refused.go", "func ignite", unhandled},
		{shapeOf(shapes.SpawnedRaised), "refused.go", "func dropLit", spawned},
		{shapeOf(shapes.WritesAResource), "refused.go", "func countsItself", writes},
		{shapeOf(shapes.WritesAComponent), "refused.go", "func marksItself", writes},
		{shapeOf(shapes.WritesInAHelper), "shapes.go", "func (t *Trail) add", writes + " (reached from shapes.countsThroughAHelper)"},
	} {
		path := filepath.Join("testdata", "shapes", c.file)
		before, _, found := strings.Cut(string(must(os.ReadFile(path))), c.at)
		require.True(t, found, c.at)
		_, err := front.Compile(shapeSource(), c.game.described)
		require.ErrorContains(t, err, fmt.Sprintf("%s:%d:", path, 1+strings.Count(before, "\n")))
		require.ErrorContains(t, err, c.want)
	}
}
