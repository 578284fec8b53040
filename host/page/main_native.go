//go:build !js

package page

import (
	"encoding/json"
	"fmt"
	"os"

	"github.com/tickproof/tickproof/host/internal/rulesum"
	"github.com/tickproof/tickproof/world"
)

// Main is the whole of the program's main function. In a browser it plays any of the games, and never returns.
// Elsewhere it prints a digest of each game's rules, by which a host knows that the page has the same.
func Main(games ...world.Definition) {
	sums, err := rulesum.Of(games)
	if err == nil {
		err = json.NewEncoder(os.Stdout).Encode(sums)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}
