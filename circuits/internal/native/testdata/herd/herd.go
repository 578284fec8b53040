// Package herd is a game with an array too long to unroll and one short enough, each with rare steps and views of both.
// Each system folds what it is given into a trail, so any difference in order or binding shows in the state.
package herd

import (
	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/world"
)

// State has the players in the long array.
type State struct {
	world.Round
	Sheep [5]struct {
		Input
		animal
	}
	Dogs  [3]animal
	Trail trail
	Storm storm
}

type (
	// Input is a player's.
	Input struct{ Press uint8 }

	animal struct {
		world.Bundle
		mood
		startled
	}
	mood struct {
		N uint32 `range:"0..4294967295"`
	}
	trail struct {
		N uint32 `range:"0..4294967295"`
	}
	startled  bool
	storm     bool
	neighbour struct {
		world.Other
		mood     *mood
		startled *startled
	}
)

// Game is the herd.
var Game = world.Game[State, struct{}, Input]{
	Name: "herd", MinPlayers: 1,
	Tick: []world.Step{
		press,
		world.Each[animal](nudge, world.If(lucky, mark, sim.Rare, nudge, world.On[startled](mark), sim.Rare), mark),
		world.Each[animal](brew, world.On[storm](nudge), world.If(lucky, sim.Rare), world.If(lucky, sim.Rare, idle)),
		brew, world.On[storm](nudge),
		world.Each[animal](world.On[startled]()),
	},
}

func (t *trail) add(n uint32) { t.N = t.N*31 + n + 1 }

func press(m *mood, in Input)            { m.N += uint32(in.Press) }
func mark(t *trail, id world.ID, m mood) { t.add(uint32(id) ^ m.N) }
func idle(t *trail)                      { t.add(0) }
func lucky(t trail) bool                 { return t.N>>7%3 == 0 }
func brew(s *storm, t trail)             { *s = t.N>>9%2 == 0 }

func nudge(t *trail, m mood, other neighbour) {
	t.add(uint32(other.ID))
	other.mood.N += m.N ^ t.N
	*other.startled = other.mood.N>>4%2 == 0
}
