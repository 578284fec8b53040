// Package game is a race for high ground. Two players move units and raise the tiles of a small board.
//
//   - For what a round remembers, and the order of the rules, see [State] and [Game].
//   - The data is in components.go, and the rules are in systems.go.
//   - After a change to any of them, run `go generate ./...`.
//   - How it looks is in draw.go, and how a person plays it is in controls.go.
package game

//go:generate go tool tickgen

import (
	c "github.com/tickproof/tickproof/components"
	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/world"
)

// State is everything that a round remembers. An array holds the entities
// of one kind, with the players first. Any other field is a resource.
type State struct {
	Players [2]Player
	Units   [4]Unit

	Round world.Round `range:"Tick=0..30"` // a tick is a turn
	Board Board
	Clock Clock
}

// Player gives one command a turn. The fields of a kind are its components.
type Player struct {
	c.Command `range:"Opcode=0..2 Flags=0 Entity=0..1"`
	c.Score   `range:"Points=0..255" tick:"post"` // the ledger stores what is posted
}

// Unit is a piece on the board.
type Unit struct {
	c.Position `range:"X=0..3 Y=0..3 Z=0"`
	Owner
	Order
}

// Setup is what the players agree on before a round.
type Setup struct {
	Turns int32 `range:"1..30"`
}

// Game is the definition. Each turn runs the steps of Tick in order.
var Game = world.Game[State, Setup, c.Command]{
	Name:   "starter",
	Wins:   2,
	Setups: []Setup{{Turns: 24}},
	Start:  start,
	Tick: []world.Step{
		world.Each[Unit](takeOrder, world.On[Order](move, raise)),
		earn,
		world.If(timeUp, sim.Rare, topScoreWins),
	},
	Missing:  world.Always(c.Command{Opcode: Wait}),
	Controls: controls,
	Draw:     draw,
}

// start puts player 0's units in the top corners, and player 1's in the bottom ones.
func start(s *State, setup *Setup) {
	s.Clock.Turns = setup.Turns
	for i := range int32(len(s.Units)) {
		seat, number := i/2, i%2
		s.Units[i].Owner = Owner{Seat: seat, Number: number}
		s.Units[i].Position = c.Position{X: number * (Side - 1), Y: seat * (Side - 1)}
	}
}
