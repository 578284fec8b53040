package front_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/circuits/internal/front"
	"github.com/tickproof/tickproof/circuits/internal/program"
	"github.com/tickproof/tickproof/circuits/internal/testgames/calc"
	"github.com/tickproof/tickproof/internal/subset"
	"github.com/tickproof/tickproof/world"
)

var (
	programs  = flag.Int("programs", usualPrograms, "how many random programs to try")
	firstSeed = flag.Int("seed", 0, "the seed of the first random program")
)

const (
	usualPrograms = 60
	batch         = 200 // so many share a module and its inputs
)

// The path lets the module import the toolkit's internal packages.
const randomModule = "github.com/tickproof/tickproof/circuits/random"

// writeModule writes a module that depends on this checkout.
func writeModule(t *testing.T, source string) (dir string) {
	dir, root := t.TempDir(), must(filepath.Abs("../../.."))
	const toolkit = "github.com/tickproof/tickproof"
	mod := strings.Replace(string(must(os.ReadFile(filepath.Join(root, "go.mod")))), "module "+toolkit, "module "+randomModule, 1)
	for name, content := range map[string]string{
		"go.mod":  mod + fmt.Sprintf("\nrequire %s v0.0.0\nreplace %[1]s => %q\n", toolkit, root),
		"go.sum":  string(must(os.ReadFile(filepath.Join(root, "go.sum")))),
		"main.go": source,
	} {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
	}
	return dir
}

// runNatively returns what the real Go compiler makes of each program on each tick.
func runNatively(t *testing.T, dir string, rows [][]int64) (results [][]calc.Out) {
	var inputs []calc.In
	for _, n := range rows {
		inputs = append(inputs, calc.In{
			I8: int8(n[0]), U8: uint8(n[1]), I16: int16(n[2]), U16: uint16(n[3]), I32: int32(n[4]), U32: uint32(n[5]),
			I64: n[6], P: n[7] == 1, Q: n[8] == 1, Small: int32(n[9]), Tiny: uint8(n[10]),
		})
	}
	// Not optimised, because Go 1.26 drops the store in `p := &field; if c { p = &unread }; *p = x`.
	command := exec.CommandContext(t.Context(), "go", "run", "-gcflags=-N", ".")
	command.Dir, command.Stdin, command.Stderr = dir, bytes.NewReader(must(json.Marshal(inputs))), os.Stderr
	output, err := command.Output()
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(output, &results))
	return results
}

func TestRandomProgramsMeanTheSameInACircuit(t *testing.T) {
	reached := map[string]int{}
	for from := *firstSeed; from < *firstSeed+*programs; from += batch {
		tryPrograms(t, from, min(from+batch, *firstSeed+*programs), reached)
	}
	if t.Log(reached); reached["program"] >= usualPrograms {
		for _, gadget := range []string{"call", "call with results", "loop with results", "query", "least", "entry", "hot", "quotient", "zero"} {
			require.Positive(t, reached[gadget], "no program has a %s", gadget)
		}
	}
}

// countGadgets adds one to each sort of gadget that a program has.
func countGadgets(p *program.Program, reached map[string]int) {
	has, templates := map[string]bool{"program": true}, []*program.Template{p.Tick}
	for _, table := range p.Tables {
		templates = append(templates, table.Row)
	}
	for _, template := range templates {
		for _, step := range template.Steps {
			if has[string(step.Op)] = true; step.Op == program.Call && step.N > 0 {
				has["call with results"] = true
				has["loop with results"] = has["loop with results"] || p.Tables[step.Table].Row == template
			}
		}
	}
	for gadget, present := range has {
		if present {
			reached[gadget]++
		}
	}
}

func tryPrograms(t *testing.T, from, to int, reached map[string]int) {
	var names, texts []string
	for seed := from; seed < to; seed++ {
		names = append(names, fmt.Sprint("Seed", seed))
		texts = append(texts, (&author{Rand: rand.New(rand.NewPCG(uint64(seed), 0))}).program(names[len(names)-1]))
	}
	dir := writeModule(t, preamble+strings.Join(texts, "")+
		"\nvar programs = []func(calc.In, *calc.Out, *calc.Fixed){"+strings.Join(names, ", ")+"}\n")
	definition := calc.Game(standIn)
	description := must(definition.Describe())
	inputs := edgyInputs(description.Input, uint64(from/batch), 24)
	results, source := runNatively(t, dir, inputs), must(subset.Load(t.Context(), dir, "."))
	outAt := slices.IndexFunc(description.Fields, func(f world.Field) bool { return strings.HasSuffix(f.Path, "V[0]") })

	for i, name := range names {
		passed := t.Run(name, func(t *testing.T) {
			circuit, err := front.Compile(source, gameOf(randomModule, name))
			require.NoError(t, err)
			machine := must(definition.Boot(nil, 1, 0))
			states := [][]int64{machine.Values()}
			for tick, row := range inputs {
				machine.Step(row)
				states = append(states, machine.Values())
				copy(states[tick+1][outAt:], results[i][tick].V[:])
			}
			lowered := circuit.Lower([]int{8, 11}[i%2])
			countGadgets(lowered, reached)
			requireSame(t, lowered, description, inputs, states)
		})
		if !passed {
			t.Log(texts[i])
		}
	}
}
