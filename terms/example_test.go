package terms_test

import (
	"fmt"

	"github.com/tickproof/tickproof/games/duel"
	"github.com/tickproof/tickproof/terms"
)

// Two players agree to a best of three, draw the first round's seed, and sign its inputs.
func Example() {
	chain, game, key := terms.NewFelt(1), terms.NewFelt(2), terms.Hash{31: 3} // from a ledger
	players := []terms.PrivateKey{terms.NewPrivateKey(), terms.NewPrivateKey()}

	setups := must(terms.Setups(&duel.Game, 3))
	agreed := must(terms.New(&duel.Game, setups, terms.Terms{
		Game: game, Key: key,
		Seats:     []terms.Seat{{Key: players[0].Public()}, {Key: players[1].Public()}},
		Deadlines: terms.DefaultDeadlines(1_800_000_000),
	}))
	fmt.Println(agreed.CheckStarts(&duel.Game, setups))

	round := terms.SignedTranscript{Match: agreed.ID(), Round: 0}
	for _, player := range players {
		join := must(player.Join(chain, agreed))
		fmt.Println("seat", join.Seat, "commits to", len(join.Commitments), "secrets")
		round.Secrets = append(round.Secrets, player.Secret(chain, round.Match, round.Round))
	}

	_, inputs, _ := duel.Game.Load(must(duel.Game.PlayBots(setups[0], 2, round.Seed(), 1)))
	round.Transcript = must(terms.TranscriptHash(must(duel.Game.Describe()), inputs))
	for _, player := range players {
		if err := round.Sign(chain, agreed, player); err != nil {
			panic(err)
		}
		signers, err := round.Signers(chain, agreed)
		fmt.Println(signers.Seats, err)
	}
	// Output:
	// <nil>
	// seat 0 commits to 3 secrets
	// seat 1 commits to 3 secrets
	// [] 1 of 2 players signed: a transcript needs every player's signature, or the referee's and one player's
	// [0 1] <nil>
}

func ExampleParsePrivateKey() {
	key, err := terms.ParsePrivateKey("0x1")
	fmt.Println(key, err)
	// Output: private key of 0x01ef15c18599971b7beced415a40f0c7deacfd9b0d1819e03d723d8bc943cfca <nil>
}
