// Package game is the duel with a shield. It imports the duel, and copies none of it.
package game

//go:generate go tool tickgen

import (
	"slices"

	c "github.com/tickproof/tickproof/components"
	"github.com/tickproof/tickproof/games/duel"
	"github.com/tickproof/tickproof/systems"
	"github.com/tickproof/tickproof/world"
)

// Shield is how many more ticks a player can guard for.
type Shield struct {
	Charge int32 `range:"0..120"`
}

// Guard spends a tick of charge to keep shots off a player who aims down.
func Guard(shield *Shield, h *c.Health, in c.Input) {
	if in.AimY > 0 && shield.Charge > 0 && systems.Alive(*h) {
		shield.Charge--
		h.Invincible, h.Grace = true, 2 // the duel's steps take one off before any shot lands
	}
}

// Player is the duel's, with one more component.
type Player struct {
	duel.Player
	Shield `tick:"post"`
}

// State is the duel's, with those players.
type State struct {
	Players [2]Player
	duel.Arena
}

// Game is the duel with a shield.
var Game = world.Game[State, duel.Setup, c.Input]{
	Name:     "shield",
	Wins:     duel.Game.Wins,
	Setups:   duel.Game.Setups,
	Start:    start,
	Tick:     []world.Step{world.Each[Player](world.If(systems.Playing, Guard)), duel.Game.Tick},
	Bot:      newBot,
	Controls: newControls,
	Draw:     draw,
}

func start(s *State, setup *duel.Setup) {
	duel.StartArena(&s.Arena, setup)
	for seat := range s.Players {
		s.Players[seat] = Player{duel.NewPlayer(setup, seat), Shield{Charge: 120}}
	}
}

func newBot(seat int, seed uint64) func(*State) c.Input {
	bot := duel.Game.Bot(seat, seed)
	return func(s *State) c.Input { return bot(s.asDuel()) }
}

func newControls(seat int) world.Controls[State, c.Input] {
	controls := duel.Game.Controls(seat)
	return world.Controls[State, c.Input]{
		Help: slices.Concat(controls.Help, []world.Hint{{Keys: "Aim down", Does: "raise the shield"}}),
		Read: func(s *State, pad world.Pad) c.Input { return controls.Read(s.asDuel(), pad) },
		Draw: func(s *State, pad world.Pad, scene *world.Scene) { controls.Draw(s.asDuel(), pad, scene) },
	}
}

// asDuel returns a copy of the state without the shields, for the duel's bots, controls and drawing.
func (s *State) asDuel() *duel.State {
	return &duel.State{Players: [2]duel.Player{s.Players[0].Player, s.Players[1].Player}, Arena: s.Arena}
}
