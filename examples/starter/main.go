// This program plays, checks, proves and settles the game. Start with `go run . demo`.
package main

import (
	"github.com/tickproof/tickproof/cli"
	"github.com/tickproof/tickproof/examples/starter/game/circuit"
)

func main() { cli.Main(circuit.Program) }
