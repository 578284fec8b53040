package deploy_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/deploy/embedded"
	"github.com/tickproof/tickproof/deploy/ledgertest"
)

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

// Bots play a match, and each round is proved and settled.
func ExampleOpenTable() {
	ctx, dir := context.Background(), must(os.MkdirTemp("", "example"))
	defer func() { check(os.RemoveAll(dir)) }()
	ledger := must(embedded.Open(ctx, filepath.Join(dir, "ledger.db")))
	defer func() { check(ledger.Close()) }()

	program, keys, err := ledgertest.Game() // or your own game's circuit.Program, with keys from a circuits.KeyStore
	check(err)
	table := must(deploy.OpenTable(ctx, ledger, program, keys.VerifyingKey(), deploy.TableOptions{}))
	for !table.Match().Over() {
		deal := must(table.Next())
		transcript := must(program.Game().PlayBots(deal.Setup, deal.Players, deal.Seed, 1))
		check(table.Post(ctx, transcript))
		check(table.Settle(ctx, must(keys.Prove(ctx, transcript, nil))))
	}
	fmt.Println(table.Match().Status)

	game := must(ledger.Game(ctx, table.Match().Terms.Game))
	for _, component := range must(ledger.Components(ctx, table.Match().Terms.ID())) {
		fmt.Println(component.Entity, component.Name, component.Fields(game.Description)[0].Path)
	}
	// Output:
	// decided
	// 1 dash.Progress Runners[0].Progress.Distance
	// 2 dash.Progress Runners[1].Progress.Distance
	// 3 dash.Progress Runners[2].Progress.Distance
	// 4 dash.Leap Hares[0].Leap.Height
	// 0 dash.Crowd Crowd.Cheering
}
