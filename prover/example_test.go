package prover_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"github.com/tickproof/tickproof/circuits"
	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/deploy/embedded"
	"github.com/tickproof/tickproof/prover"
	"github.com/tickproof/tickproof/terms"
)

func check(err error) { must(0, err) }

// One process queues a round, proves it and settles it. With a postgres:// URL, each could be another machine's work.
func Example() {
	dir := must(os.MkdirTemp("", "queue"))
	defer func() { check(os.RemoveAll(dir)) }()
	ctx, stop := context.WithCancel(context.Background())
	ledger := must(embedded.Open(ctx, filepath.Join(dir, "ledger.db")))
	queue := must(prover.Open(ctx, filepath.Join(dir, "queue.db"), prover.Options{}))
	program, circuit, keys := dash().program, dash().circuit, dash().keys
	game := program.Game()

	var loops sync.WaitGroup
	loops.Go(func() { check(queue.Prove(ctx, prover.ProveOptions{Keys: []*circuits.Keys{keys}})) })
	loops.Go(func() { check(queue.Settle(ctx, ledger, prover.SettleOptions{})) })

	// Two players open a match of one round, and pass each other their secrets.
	chain, players, setups := ledger.Chain(), []terms.PrivateKey{terms.NewPrivateKey(), terms.NewPrivateKey()}, must(terms.Setups(game, 1))
	agreed := must(terms.New(game, setups, terms.Terms{
		Game: must(ledger.Register(ctx, must(deploy.NewRegistration(program, keys.VerifyingKey())))), Key: keys.VerifyingKey().Hash(),
		Seats: []terms.Seat{{Key: players[0].Public()}, {Key: players[1].Public()}}, Deadlines: terms.DefaultDeadlines(must(ledger.Now(ctx))),
	}))
	check(ledger.Open(ctx, agreed))
	signed := terms.SignedTranscript{Match: agreed.ID()}
	for _, player := range players {
		check(ledger.Join(ctx, must(player.Join(chain, agreed))))
		signed.Secrets = append(signed.Secrets, player.Secret(chain, agreed.ID(), 0))
	}

	// The round is proved as it is played.
	round := prover.Round{Chain: chain, Terms: agreed, Number: 0, Circuit: circuit}
	feed := must(queue.Follow(round, setups[0], signed.Seed()))
	var rows [][]int64
	for machine := must(game.Boot(setups[0], 2, signed.Seed())); !machine.Round().Over; {
		row := []int64{2, 0, 1, 0, 0, 0}
		machine.Step(row)
		rows = append(rows, row)
		check(feed.Add(ctx, [][]int64{row}))
	}

	// Once it is signed, it settles.
	signed.Transcript = must(terms.TranscriptHash(must(game.Describe()), rows))
	for _, player := range players {
		check(signed.Sign(chain, agreed, player))
	}
	check(queue.Submit(ctx, prover.Submission{Round: round, Transcript: must(game.Record(setups[0], 2, signed.Seed(), rows)), Signed: signed}))
	status := must(queue.Wait(ctx, round.ID(), nil))
	fmt.Println(status.Stage, "after", status.Result.Ticks, "ticks, in", len(must(queue.Proof(ctx, round.ID())).Chunks), "chunk")

	stop()
	loops.Wait()
	check(queue.Close())
	check(ledger.Close())
	// Output: settled after 3 ticks, in 1 chunk
}
