// Package compile takes a game from its definition to a program with budgets and a size.
package compile

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"github.com/tickproof/tickproof/circuits/internal/chunk"
	"github.com/tickproof/tickproof/circuits/internal/front"
	"github.com/tickproof/tickproof/circuits/internal/program"
	"github.com/tickproof/tickproof/circuits/internal/search"
	"github.com/tickproof/tickproof/internal/plan"
	"github.com/tickproof/tickproof/world"
)

const (
	sampleRounds   = 48
	comparedRounds = 3  // of those, the ones whose every tick is held against the native one
	brokenRounds   = 12 // so many end the sampling, since one that is never over takes long
	guessedTicks   = 32 // a round's length, if no sample works
	usualBits      = 20 // the largest default chunk, unless one tick needs more
)

// limbs are the sizes of range table that a game may get. A larger one makes each check cheaper.
var limbs = []int{8, 11, 13, 14}

// Describe runs the safety check, and returns what the compiler needs of a game.
func Describe[S, U, I any](game *world.Game[S, U, I]) (g front.Game, err error) {
	if g.Description, err = game.Describe(); err != nil {
		return g, err
	}
	if g.Plan, err = plan.New(reflect.TypeFor[S](), reflect.TypeFor[I](), game.Tick); err != nil {
		return g, err
	}
	if g.Setup = reflect.TypeFor[U](); game.Start != nil {
		start, err := plan.FuncOf(game.Start)
		if err != nil {
			return g, err
		}
		g.Start = &start
	}
	return g, nil
}

// Tune lowers a circuit with the range table, the budgets and the chunk size that suit the game's bots.
// Rounds that break the game are left out, and warn is told of the first.
func Tune(circuit *front.Circuit, game world.Definition, warn func(error)) (*program.Program, error) {
	description, err := game.Describe()
	if err != nil {
		return nil, err
	}
	samples, broken := play(game, description.Seats)
	long := longRound(samples)

	var best *chunk.Evaluator
	for _, limb := range limbs {
		e := chunk.NewEvaluator(circuit.Lower(limb), description)
		if ticks := min(long, 1<<usualBits/e.Program.Tick.Cost()); best == nil || e.Estimate(ticks) < best.Estimate(ticks) {
			best = e
		}
	}
	if err := calibrate(best, samples); err != nil { // a range that only the circuit holds to
		broken = cmp.Or(broken, err)
		samples = slices.DeleteFunc(samples, func(s sample) bool { return s.compare(best) != nil })
		if err := calibrate(best, samples); err != nil {
			return nil, fmt.Errorf("in a round between bots, %w", err)
		}
	}
	for _, s := range samples[:min(comparedRounds, len(samples))] {
		if err := s.compare(best); err != nil {
			return nil, fmt.Errorf("in a round between bots, %w", err)
		}
	}
	if broken != nil {
		warn(fmt.Errorf("in a round between bots: %w\nRun the game's check command for the shortest round that shows it, "+
			"and go generate again once it is mended", broken))
	}
	p := best.Program
	for p.Bits = p.Limb + 1; 1<<p.Bits < best.Estimate(2) || p.Bits < usualBits && 1<<p.Bits < best.Estimate(long); {
		p.Bits++
	}
	return p, nil
}

// A sample is a round between bots, with a machine at its tick 0.
type sample struct {
	chunk.Sample
	machine world.Machine
}

func (s sample) compare(e *chunk.Evaluator) error {
	return e.Compare(s.Start, s.Inputs, chunk.Stepping(s.machine.Clone()))
}

func calibrate(e *chunk.Evaluator, samples []sample) error {
	var rounds []chunk.Sample
	for _, s := range samples {
		rounds = append(rounds, s.Sample)
	}
	return e.Calibrate(rounds)
}

// longRound returns the number of ticks that nine in ten of the samples stay within.
func longRound(samples []sample) int {
	if len(samples) == 0 {
		return guessedTicks
	}
	var lengths []int
	for _, s := range samples {
		lengths = append(lengths, len(s.Inputs))
	}
	slices.Sort(lengths)
	return lengths[len(lengths)*9/10]
}

// play returns the rounds that work, and the error of the first that does not.
func play(game world.Definition, players int) (samples []sample, broken error) {
	for round := 0; round < sampleRounds && round-len(samples) < brokenRounds; round++ {
		broken = cmp.Or(broken, search.Catch(func() error {
			setup, err := game.Setup(round)
			if err != nil {
				return err
			}
			seed := uint32(round+1) * 0x9E3779B9
			transcript, err := game.PlayBots(setup, players, seed, uint64(round))
			if err != nil {
				return err
			}
			machine, inputs, err := game.Load(transcript)
			if err == nil {
				samples = append(samples, sample{chunk.Sample{Start: chunk.Boundary{Values: machine.Values(), Random: seed}, Inputs: inputs}, machine})
			}
			return err
		}))
	}
	return samples, broken
}
