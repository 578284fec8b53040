package starknet_test

import (
	"context"
	"fmt"
	"log"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/deploy/starknet"
	"github.com/tickproof/tickproof/examples/starter/game/circuit"
)

func ExampleOnChain() {
	registration, err := starknet.OnChain(circuit.Program)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(registration.OnChain(), registration.Schedule.Tick[0].Steps[0].Call.System)
	// Output: true game.takeOrder
}

// Two players wait out a round on a devnet.
func ExampleOnChain_round() {
	check := func(err error) {
		if err != nil {
			log.Fatal(err)
		}
	}
	ctx := context.Background()
	registration, err := starknet.OnChain(circuit.Program)
	check(err)
	ledger, err := starknet.Dial(ctx, "http://127.0.0.1:5050", starknet.Options{})
	check(err)
	table, err := deploy.OpenTurnTable(ctx, ledger, circuit.Program.Game(), registration, deploy.TableOptions{})
	check(err)
	_, err = table.Begin(ctx)
	check(err)
	for over := false; !over; {
		over, err = table.Step(ctx, [][]int64{{0, 0, 0, 0}, {0, 0, 0, 0}})
		check(err)
	}
	fmt.Println(table.Match().Rounds[0].Winner)
}
