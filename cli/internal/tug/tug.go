// Package tug is a tug of war, with a circuit so small that tests can prove whole matches.
package tug

//go:generate go tool tickgen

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

// Player is one end of the rope.
type Player struct {
	Input
	Haul `tick:"post"`
}

// Input is how hard a player pulls.
type Input struct {
	Pull int32 `range:"0..3"`
}

// Haul is how much rope a player has taken in.
type Haul struct {
	Length int32 `range:"0..1023"`
}

// Clock is how long a round lasts.
type Clock struct{ Duration int32 }

// Setup is what the players agree on.
type Setup struct {
	Duration int32 `range:"1..200"`
}

// Game is the tug of war.
var Game = world.Game[State, Setup, Input]{
	Name:     "tug",
	Wins:     2,
	Setups:   []Setup{{8}, {10}, {12}},
	Start:    start,
	Tick:     []world.Step{pull, world.If(timeUp, sim.Rare, slip, judge)},
	Controls: controls,
	Draw:     draw,
}

func controls(int) world.Controls[State, Input] {
	return world.Controls[State, Input]{
		Help: []world.Hint{{Keys: "Space", Does: "pull"}},
		Read: func(_ *State, pad world.Pad) Input { return Input{3 * world.Axis[int32](false, pad.Down("Space"))} },
	}
}

func start(s *State, setup *Setup) { s.Clock.Duration = setup.Duration }

func pull(haul *Haul, input Input) { haul.Length = min(haul.Length+input.Pull, 1000) }

func timeUp(round world.Round, clock Clock) bool { return !round.Over && round.Tick >= clock.Duration }

// slip makes the seed count.
func slip(haul *Haul, random *sim.Rand) { haul.Length = min(haul.Length+random.Draw(0, 3), 1000) }

func judge(round *world.Round, hauls []Haul) {
	round.Over = true
	if hauls[0].Length > hauls[1].Length {
		round.Winner = world.Seat(0)
	} else if hauls[0].Length < hauls[1].Length {
		round.Winner = world.Seat(1)
	}
}
