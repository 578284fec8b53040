package indexer_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/deploy/embedded"
	"github.com/tickproof/tickproof/deploy/ledgertest"
	"github.com/tickproof/tickproof/indexer"
	"github.com/tickproof/tickproof/indexer/model"
	"github.com/tickproof/tickproof/world"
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

// A program reads an index from Go, and serves it beside its own routes.
func Example() {
	ctx, dir := context.Background(), must(os.MkdirTemp("", "example"))
	defer func() { check(os.RemoveAll(dir)) }()
	ledger := must(embedded.Open(ctx, filepath.Join(dir, "ledger.db")))
	defer func() { check(ledger.Close()) }()
	program, keys, err := ledgertest.Game() // or your own game's circuit.Program
	check(err)
	must(deploy.OpenTable(ctx, ledger, program, keys.VerifyingKey(), deploy.TableOptions{}))

	index := must(indexer.Open(ctx, ledger, indexer.Options{
		DB:    filepath.Join(dir, "index.db"),
		Games: []world.Definition{program.Game()},
	}))
	defer func() { check(index.Close()) }()
	check(index.Sync(ctx)) // or, to keep up: go index.Run(ctx)

	for _, match := range must(index.Matches(ctx, model.MatchFilter{Status: deploy.Playing}, model.Paging{})).Items {
		fmt.Println(match.GameName, "with", len(match.Seats), "players")
	}

	mux := http.NewServeMux()
	mux.Handle("/arena/", http.StripPrefix("/arena", index))
	response := httptest.NewRecorder()
	mux.ServeHTTP(response, httptest.NewRequest(http.MethodGet, "/arena/api/v1/matches?status=decided", nil))
	fmt.Print(response.Body)
	// Output:
	// dash with 3 players
	// {"items":[],"next":null}
}
