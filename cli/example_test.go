package cli_test

import (
	"github.com/tickproof/tickproof/cli"
	duel "github.com/tickproof/tickproof/games/duel/circuit"
)

// This is the whole of a game's main function. It gives `go run . demo` and every other command.
func ExampleMain() {
	cli.Main(duel.Program)
}
