package rink_test

import (
	"fmt"
	"log"

	"github.com/tickproof/tickproof/games/rink"
)

// Eight bots play a match of at most three rounds. Two of them tie for the most wins, so it is drawn.
func Example() {
	match, err := rink.Game.NewMatch(8, 3)
	if err != nil {
		log.Fatal(err)
	}
	for seed := uint32(1); ; seed++ {
		if winner, decided := match.Winner(); decided {
			fmt.Println(match.Results(), "->", winner)
			return
		}
		play, err := match.Next(seed)
		if err != nil {
			log.Fatal(err)
		}
		if err := play.RunBots(uint64(seed)); err != nil {
			log.Fatal(err)
		}
	}
	// Output: [nobody player 2 player 3] -> nobody
}
