// Shield plays, proves and settles the duel with a shield. Start with `go run . demo`.
package main

import (
	"github.com/tickproof/tickproof/cli"

	"example.com/shield/game/circuit"
)

func main() { cli.Main(circuit.Program) }
