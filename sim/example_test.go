package sim_test

import (
	"fmt"

	"github.com/tickproof/tickproof/sim"
)

func ExampleScale_Mul() {
	const scale sim.Scale = 8
	half := scale.One() / 2
	fmt.Println(scale.Mul(7, half), scale.Mul(-7, half))
	// Output: 3 -4
}

func ExampleRand_Draw() {
	a, b := sim.Rand{State: 7}, sim.Rand{State: 7}
	fmt.Println(a.Draw(1, 1000) == b.Draw(1, 1000))
	// Output: true
}

func ExampleBoxes_Next() {
	var walls sim.Boxes
	walls.Add(sim.Box{X: 0, Y: 10, W: 100, H: 2})
	walls.Add(sim.Box{X: 50, Y: 0, W: 2, H: 10})
	walls.Add(sim.Box{X: 8, Y: 0, W: 2, H: 10})

	body := sim.Box{X: 5, Y: 6, W: 4, H: 4}
	var wall sim.Cursor
	for walls.Next(&wall, body) {
		fmt.Println(wall.Box)
	}
	// Output:
	// {0 10 100 2}
	// {8 0 2 10}
}

func ExampleParseTranscript() {
	_, err := sim.ParseTranscript([]byte(`{"format": 1, "game": "duel", "seed": 7, "inputs": [[null, [0.5, 0, 0]]]}`))
	fmt.Println(err)
	// Output: tick 0, player 1: want a whole number in plain digits, not 0.5
}
