package world_test

import (
	"fmt"

	"github.com/tickproof/tickproof/components"
	"github.com/tickproof/tickproof/games/duel"
	"github.com/tickproof/tickproof/world"
)

// Airtime is one more component for the duel's players.
type Airtime struct {
	Ticks int32 `range:"0..8191"`
}

func CountAirtime(a *Airtime, f components.Footing) {
	if !f.Grounded {
		a.Ticks++
	}
}

// The duel's Player and Arena are bundles, so a game that embeds them can run the duel's steps.
func ExampleBundle() {
	type Player struct {
		duel.Player
		Airtime
	}
	type State struct {
		Players [2]Player
		duel.Arena
	}
	game := world.Game[State, duel.Setup, components.Input]{
		Name:   "airtime",
		Setups: duel.Game.Setups,
		Start: func(s *State, setup *duel.Setup) { // to be proved, this must be a top-level function
			duel.StartArena(&s.Arena, setup)
			for seat := range s.Players {
				s.Players[seat].Player = duel.NewPlayer(setup, seat)
			}
		},
		Tick: []world.Step{duel.Game.Tick, CountAirtime},
	}

	play := must(game.NewPlay(nil, 2, 1))
	if err := play.Submit(1, components.Input{Buttons: components.Buttons{Jump: true}}); err != nil {
		panic(err)
	}
	for range 10 {
		if err := play.Step(); err != nil {
			panic(err)
		}
	}
	fmt.Println(play.State.Players[0].Airtime, play.State.Players[1].Airtime)
	// Output: {0} {10}
}
