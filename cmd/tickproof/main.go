// Tickproof plays, proves and settles the built-in games. Start with `tickproof demo`.
package main

import (
	"github.com/tickproof/tickproof/cli"
	duel "github.com/tickproof/tickproof/games/duel/circuit"
	rink "github.com/tickproof/tickproof/games/rink/circuit"
)

func main() { cli.Main(duel.Program, rink.Program) }
