// Hashes prints the state hash and the checksum at every tick of some transcripts.
package main

import (
	"bufio"
	"fmt"
	"log"
	"os"

	starter "github.com/tickproof/tickproof/examples/starter/game"
	"github.com/tickproof/tickproof/games/duel"
	"github.com/tickproof/tickproof/games/rink"
	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/world"
)

func main() {
	games := map[string]world.Definition{"duel": &duel.Game, "rink": &rink.Game, "starter": &starter.Game}
	out := bufio.NewWriter(os.Stdout)
	defer out.Flush()
	for _, name := range os.Args[1:] {
		transcript, err := sim.ReadTranscript(name)
		if err != nil {
			log.Fatal(err)
		}
		if _, err := world.Replay(games[transcript.Game], transcript, func(m world.Machine) error {
			_, err := fmt.Fprintln(out, name, m.Round().Tick, m.Hash(), m.Checksum())
			return err
		}); err != nil {
			log.Fatal(err)
		}
	}
}
