package front_test

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/consensys/gnark-crypto/ecc/bn254/fr"
	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/circuits/internal/chunk"
	"github.com/tickproof/tickproof/circuits/internal/compile"
	"github.com/tickproof/tickproof/circuits/internal/front"
	"github.com/tickproof/tickproof/circuits/internal/program"
	"github.com/tickproof/tickproof/circuits/internal/testgames/calc"
	"github.com/tickproof/tickproof/internal/plan"
	"github.com/tickproof/tickproof/internal/subset"
	"github.com/tickproof/tickproof/world"
)

const (
	internal    = "github.com/tickproof/tickproof/circuits/internal/"
	refusedPath = internal + "front/testdata/refused"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var source = sync.OnceValue(func() *subset.Source {
	return must(subset.Load(context.Background(), "", internal+"testgames/calc", refusedPath))
})

func standIn(calc.In, *calc.Out, *calc.Fixed) {}

// gameOf returns the game whose one system is a function that this test does not link.
func gameOf(pkg, function string) front.Game {
	game := must(compile.Describe(calc.Game(standIn)))
	for step := range plan.Walk(game.Plan.Steps) {
		if call, ok := step.(*plan.Call); ok {
			call.Func.Package, call.Func.Name = pkg, function
		}
	}
	return game
}

// edgyInputs returns rows in which about half of the values are at or next to an edge.
func edgyInputs(fields []world.Field, seed uint64, n int) (rows [][]int64) {
	r := rand.New(rand.NewPCG(seed, 0))
	for range n {
		var row []int64
		for _, f := range fields {
			value := int64(r.Uint64() >> r.IntN(64))
			if span := uint64(f.Max - f.Min); span < math.MaxUint64 {
				value = f.Min + int64(r.Uint64N(span+1))
			}
			edges := []int64{f.Min, f.Min + 1, -1, 0, 1, f.Max - 1, f.Max, 1<<r.IntN(63) - r.Int64N(2)}
			if edge := edges[r.IntN(len(edges))]; r.IntN(2) == 0 && f.Min <= edge && edge <= f.Max {
				value = edge
			}
			row = append(row, value)
		}
		rows = append(rows, row)
	}
	return rows
}

// requireSame checks that the circuit gives the native states, and that its constraints
// hold on each tick, and on idle ticks and rows. states starts with the one at tick 0.
func requireSame(t *testing.T, p *program.Program, game *world.Description, inputs, states [][]int64) {
	e, tick := chunk.NewEvaluator(p, game), 0
	require.NoError(t, e.Compare(chunk.Boundary{Values: states[0]}, inputs, func([]int64) []int64 {
		tick++
		return states[tick]
	}))
	satisfied := func(c *chunk.Circuit, from, to int) {
		wires, err := c.Witness(chunk.Boundary{Values: states[from]}, inputs[from:to])
		require.NoError(t, err)
		c.System.Answer(wires, *new(fr.Element).MustSetRandom())
		require.NoError(t, c.System.Check(wires), "inputs %v", inputs[from:to])
	}
	one := e.Tick().Circuit
	for tick := range inputs {
		satisfied(one, tick, tick+1)
	}
	for bits := 13; ; bits++ {
		if c, err := e.Chunk(bits); err == nil && c.Ticks() > 1 {
			satisfied(c, len(inputs)-1, len(inputs))
			return
		}
	}
}

func TestOrdinaryGoMeansTheSameInACircuit(t *testing.T) {
	for _, system := range []func(calc.In, *calc.Out){
		calc.Division, calc.Wrapping, calc.Conversions, calc.Shifts, calc.Bits, calc.Extremes,
		calc.Switches, calc.Loops, calc.Results, calc.ShortCircuits, calc.RareBlocks,
		calc.Tables, calc.Pointers, calc.Copies, calc.Generics, calc.Escapes, calc.Nearest, calc.Corners,
		calc.SharedTables, calc.Builtins, calc.Unevaluated,
	} {
		t.Run(must(plan.FuncOf(system)).Name, func(t *testing.T) {
			definition := calc.Game(system)
			game := must(compile.Describe(definition))
			circuit, err := front.Compile(source(), game)
			require.NoError(t, err)

			machine, inputs := must(definition.Boot(nil, 1, 0)), edgyInputs(game.Description.Input, 1, 150)
			states := [][]int64{machine.Values()}
			for _, row := range inputs {
				machine.Step(row)
				states = append(states, machine.Values())
			}
			requireSame(t, circuit.Lower(8), game.Description, inputs, states)
		})
	}
}

func TestWhatCannotBeProvedIsRefusedAtItsLine(t *testing.T) {
	declares, marks := regexp.MustCompile(`^func ([A-Z]\w*)`), regexp.MustCompile(`^\t.* // (?:([A-Z]\w+): )?(.*)`)
	function, cases := "", 0
	for n, line := range strings.Split(string(must(os.ReadFile("testdata/refused/refused.go"))), "\n") {
		if match := declares.FindStringSubmatch(line); match != nil {
			function = match[1]
		}
		mark := marks.FindStringSubmatch(line)
		if mark == nil {
			continue
		}
		if cases++; mark[1] != "" {
			function = mark[1]
		}
		t.Run(function, func(t *testing.T) {
			_, err := front.Compile(source(), gameOf(refusedPath, function))
			require.ErrorContains(t, err, mark[2])
			require.Regexp(t, fmt.Sprintf(`^testdata.refused.refused\.go:%d:\d+: `, n+1), err.Error())
		})
	}
	require.Greater(t, cases, 20)
}
