package duel_test

import (
	"fmt"
	"log"

	"github.com/tickproof/tickproof/components"
	"github.com/tickproof/tickproof/games/duel"
)

func Example() {
	play, err := duel.Game.NewPlay(nil, 2, 7)
	if err != nil {
		log.Fatal(err)
	}
	if err := play.Submit(0, components.Input{Buttons: components.Buttons{Right: true}}); err != nil {
		log.Fatal(err)
	}
	for play.State.Players[0].Ammo == 0 {
		if err := play.Step(); err != nil {
			log.Fatal(err)
		}
	}
	fmt.Printf("tick %d: %+v\n", play.Round().Tick, play.State.Players[0].Weapon)
	// Output: tick 72: {Model:3 Ammo:4 Cooldown:0}
}
