// Package compile takes a game from its definition to a program with budgets and a size.
package compile

import (
	"cmp"
	"fmt"
	"reflect"

	"github.com/tickproof/tickproof/circuits/internal/chunk"
	"github.com/tickproof/tickproof/circuits/internal/front"
	"github.com/tickproof/tickproof/circuits/internal/program"
	"github.com/tickproof/tickproof/internal/plan"
	"github.com/tickproof/tickproof/world"
)

const (
	comparedRounds = 3  // the samples whose every tick is held against the native one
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

// Tune lowers a circuit with the range table, the budgets and the chunk size that suit the rounds recorded
// in a folder, or else the game's bots. Their rounds that break the game are left out, and warn is told of the first.
func Tune(circuit *front.Circuit, game world.Definition, folder string, warn func(error)) (*program.Program, error) {
	description, err := game.Describe()
	if err != nil {
		return nil, err
	}
	samples, err := recorded(game, folder)
	if err != nil {
		return nil, err
	}
	var broken error
	if samples == nil {
		samples, broken = play(game, description.Seats)
	}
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
		if samples, err = provable(best, samples); err != nil {
			return nil, err
		}
		if err := calibrate(best, samples); err != nil {
			return nil, err
		}
	}
	for _, s := range samples[:min(comparedRounds, len(samples))] {
		if err := s.compare(best); err != nil {
			return nil, err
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
