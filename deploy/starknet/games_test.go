package starknet_test

import (
	c "github.com/tickproof/tickproof/components"
	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/systems"
	"github.com/tickproof/tickproof/world"
)

// Two games on chain, made of nothing but the library. Both move things.

type length struct {
	Turns int32 `range:"1..9"`
}

// In drift a player's input is a velocity, so play can leave Position.X, or change the constant Position.Z.
type driftState struct {
	Players [3]struct {
		c.Velocity `range:"X=-3..3 Y=1..2 Z=0..1"`
		c.Position `range:"X=-8..8 Y=0..99" tick:"post"`
		c.Weight
		c.Score
	}
	Rocks [2]struct {
		c.Position `range:"X=0..9 Y=0..9"`
	}
	Round world.Round
	Moths [2]struct {
		c.Position `range:"X=-99..99 Y=-99..99" tick:"post"`
		c.RandomSpeed
	}
	Rand  sim.Rand
	Clock c.Clock
}

var drift = &world.Game[driftState, length, c.Velocity]{
	Name: "drift", MinPlayers: 2, Wins: 2, Setups: []length{{3}},
	Start: func(s *driftState, setup *length) {
		s.Clock.Duration = setup.Turns
		for i := range s.Players {
			s.Players[i].Weight, s.Players[i].Points = c.Weight{Pull: 2, Terminal: 9}, int32(i)
		}
		s.Rocks[1].Position, s.Moths[0].Max, s.Moths[1].Max = c.Position{X: 4, Y: 5, Z: -6}, 3, 9
	},
	// Gravity writes to the input, which must not reach the next turn.
	Tick: []world.Step{systems.Gravity, systems.Move, systems.RandomMove, world.If(systems.TimeUp, systems.TopScoreWins)},
}

// In comets Lives is an event of the whole game, and each player credits an entity of either kind.
type cometsState struct {
	Players [3]struct {
		c.Size `range:"W=-5..-2 H=0..1"`
		c.Score
		c.Death
	}
	Comets [2]comet
	Lives  c.Lives
	Round  world.Round
	Clock  c.Clock
}

type comet struct {
	c.Position `range:"X=-999..999 Y=-999..999 Z=0"`
	c.Velocity
	c.Score
}

var comets = &world.Game[cometsState, length, c.Size]{
	Name: "comets", Setups: []length{{2}},
	Start: func(s *cometsState, setup *length) {
		s.Clock.Duration = setup.Turns
		s.Comets[0].Velocity, s.Comets[1].Velocity = c.Velocity{X: -7, Y: 11}, c.Velocity{X: 13}
		s.Players[0].Killer, s.Players[1].Killer, s.Players[2].Killer = world.Seat(0), 5, world.Seat(1)
	},
	Tick: []world.Step{
		systems.LoseLife, world.On[c.Lives](systems.Move), world.On[c.Lives](systems.Move),
		systems.Credit, world.If(systems.TimeUp, systems.TopScoreWins),
	},
	Missing: func(last c.Size) c.Size { return c.Size{W: last.W, H: 1} },
}
