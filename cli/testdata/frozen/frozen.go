// Package frozen is the game of the fixtures in testdata/formats. Their circuit and keys depend on its rules,
// its names and its import path, so none of those may change.
package frozen

import (
	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/world"
)

// State is everything that a round remembers.
type State struct {
	Players [2]Player
	Round   world.Round `range:"Tick=0..255"`
	Clock   Clock
	Rand    sim.Rand
}

// Player is one racer.
type Player struct {
	Input
	Lane `tick:"post"`
}

// Input is how far a player strides.
type Input struct {
	Stride int32 `range:"0..3"`
}

// Lane is how far a player has come.
type Lane struct {
	Distance int32 `range:"0..255"`
}

// Clock is how long a round lasts.
type Clock struct{ Duration int32 }

// Setup is what the players agree on.
type Setup struct {
	Duration int32 `range:"1..50"`
}

// Game is a race against the clock.
var Game = world.Game[State, Setup, Input]{
	Name:   "frozen",
	Wins:   2,
	Setups: []Setup{{3}},
	Start:  start,
	Tick:   []world.Step{run, world.If(timeUp, sim.Rare, lunge, judge)},
}

func start(s *State, setup *Setup) { s.Clock.Duration = setup.Duration }

func run(lane *Lane, input Input) { lane.Distance = min(lane.Distance+input.Stride, 250) }

func timeUp(round world.Round, clock Clock) bool { return !round.Over && round.Tick >= clock.Duration }

func lunge(lane *Lane, random *sim.Rand) { lane.Distance = min(lane.Distance+random.Draw(0, 3), 250) }

// judge gives a tie to the first seat, so that every round has a winner.
func judge(round *world.Round, lanes []Lane) {
	round.Over, round.Winner = true, world.Seat(0)
	if lanes[0].Distance < lanes[1].Distance {
		round.Winner = world.Seat(1)
	}
}
