// Package crowd is a game for tests, at the limits of what a game contract takes: 64 seats, and
// as many posted components, fields and words as there may be.
package crowd

import (
	"github.com/tickproof/tickproof/components"
	"github.com/tickproof/tickproof/world"
)

//go:generate go tool tickgen

// Game gives each round to the last player to cheer.
var Game = world.Game[State, Setup, Input]{
	Name: "crowd", MinPlayers: 2, Wins: 2,
	Setups: []Setup{{}},
	Start:  Start,
	Tick:   []world.Step{Cheer, Whistle},
}

// LastTick is the length of a round.
const LastTick = 18

// Setup has nothing to choose.
type Setup struct{}

// State is a round in play.
type State struct {
	Fans     [64]Fan
	Stewards [63]Steward
	Round    world.Round
	Score    components.Score `tick:"post"`
}

// A Fan is a player.
type Fan struct {
	Input
	Voice
}

// A Steward is an NPC.
type Steward struct{ Voice }

// Input is a fan's.
type Input struct{ Cheer bool }

// A Voice is posted only in part.
type Voice struct {
	Breath int8  `range:"0..1"`
	Left   int64 `range:"-549755813888..549755813887" tick:"post"`
	Pitch  int8
	Cheers uint32 `range:"0..2097151" tick:"post"`
	Hoarse bool   `tick:"post"`
	Reach  int8
}

// Start leaves everything at zero.
func Start(*State, *Setup) {}

// Cheer wears a voice out.
func Cheer(r *world.Round, s *components.Score, id world.ID, v *Voice, in Input) {
	if in.Cheer {
		v.Breath, v.Left, v.Cheers, v.Hoarse = 1, -549755813888, 2097151, true
		r.Winner, s.Points = id, 7
	}
}

// Whistle ends the round.
func Whistle(r *world.Round) { r.Over = r.Tick >= LastTick }
