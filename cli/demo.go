package cli

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/spf13/cobra"

	"github.com/tickproof/tickproof/circuits"
	"github.com/tickproof/tickproof/cli/internal/home"
	"github.com/tickproof/tickproof/cli/internal/ledgers"
	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/internal/guard"
	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/terms"
)

func (a *app) demoCommand() *cobra.Command {
	seed := number{most: math.MaxUint64}
	var serve, onChain bool
	var options serveOptions
	serveFlags := options.flags()
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Have bots play a match, and prove and settle each round",
		Long: "Have a bot in each seat play a match. Each round is signed, proved, and settled on the home's\n" +
			"embedded ledger, or with --rpc on a Starknet node, where it deploys what is missing. If the home\n" +
			"has no keys for the game, it makes development keys first. It writes no manifest.\n\n" +
			"With --on-chain and a node, each turn runs in a transaction, and nothing is proved.\n" +
			"The same --seed plays the same rounds, in any home, each time as a new match.\n" +
			"With --serve it also does what `serve` does, from the start until it is interrupted.",
		Args: noArguments,
		RunE: a.action(func(ctx context.Context, _ []string) (report, error) {
			if !seed.set {
				seed.value = uint64(rand.Uint32())
			}
			demo := func(ctx context.Context) (*demoReport, error) { return a.demo(ctx, seed.value) }
			if onChain {
				g, registration, err := a.chosenOnChain(ctx) // before a server starts
				if err != nil {
					return nil, err
				}
				demo = func(ctx context.Context) (*demoReport, error) { return a.demoOnChain(ctx, g, registration, seed.value) }
			}
			if serve {
				return nil, a.demoServed(ctx, demo, options)
			}
			if name := anyGiven(serveFlags); name != "" {
				return nil, misuse("--%s needs --serve", name)
			}
			result, err := demo(ctx)
			if err != nil {
				return nil, err
			}
			return result, nil
		}),
		PreRunE: func(cmd *cobra.Command, _ []string) error { return refuseOnChain(cmd, "chunk-bits") },
	}
	cmd.Flags().BoolVar(&onChain, onChainFlag, false, "run the game's systems in transactions, in place of proving its rounds")
	cmd.Flags().Var(&seed, "seed", "what the bots and the rounds' seeds follow from (default: a random one)")
	cmd.Flags().BoolVar(&serve, "serve", false, "serve the dashboard, and at a terminal open it, to watch the match live")
	cmd.Flags().AddFlagSet(serveFlags)
	a.addGameFlag(cmd)
	a.addChunkBitsFlag(cmd)
	a.addLedgerFlags(cmd.Flags())
	return cmd
}

func (a *app) demo(ctx context.Context, seed uint64) (*demoReport, error) {
	g, err := a.chosenGame()
	if err != nil {
		return nil, err
	}
	if _, _, err := a.chosenLedger(); err != nil { // a slip in the flags need not wait for the circuit
		return nil, err
	}
	circuit, err := a.circuit(ctx, g)
	if err != nil {
		return nil, err
	}
	ledger, err := a.connect(ctx, deploying) // before the keys, which are slow
	if err != nil {
		return nil, err
	}
	defer ledger.close()
	if err := a.checkDeployable(ledger, circuit); err != nil {
		return nil, err
	}
	keys, err := a.keysOf(ctx, ledger.home, circuit)
	if err != nil {
		return nil, err
	}

	if ledger.Node {
		a.progress.Say("deploying what %v lacks of %s, and opening a match", ledger, g.Name)
	}
	table, err := deploy.OpenTable(ctx, ledger, g.Program, keys.VerifyingKey(), demoTable(seed))
	if err != nil {
		return nil, err
	}
	result := &demoReport{
		Game: g.Name, Seed: seed, Match: table.Match().Terms.ID(),
		Key: keys.VerifyingKey().Hash(), Development: keys.VerifyingKey().Development(),
	}
	err = a.demoRounds(ctx, ledger, g, result, func(folder *home.Folder) (demoRound, error) {
		return a.demoRound(ctx, g, keys, table, folder, seed)
	})
	if err != nil {
		return nil, err
	}
	first := result.Rounds[0]
	result.next = slices.Insert(result.next, 1, a.command("profile", first.Transcript), a.command("verify", first.Proof, "--transcript", first.Transcript))
	return result, nil
}

func demoTable(seed uint64) deploy.TableOptions {
	return deploy.TableOptions{Secret: func(round, seat int) terms.Secret {
		return terms.Secret{Felt: terms.NewFelt(choice(seed, round, seat))}
	}}
}

// demoRounds plays the report's match to its end, and fills in the rest of the report.
func (a *app) demoRounds(ctx context.Context, ledger *connection, g game, result *demoReport, play func(*home.Folder) (demoRound, error)) error {
	id := result.Match
	folder, err := ledger.home.Claim(ctx, id)
	if err != nil {
		return err
	}
	defer folder.Release()
	result.Chain, result.Ledger, result.Folder, result.node = ledger.Name, ledger.Place, folder.Dir, ledger.Node
	a.progress.Say("%s: %s joined the match of seed %d", g.Name, count(g.Seats, "bot"), result.Seed)

	for over := false; !over; {
		ledger.sent = nil
		played, err := play(folder)
		if err != nil {
			return err
		}
		played.Transactions = ledger.sent
		played.L2Gas, _ = ledgers.Total(ledger.sent)
		result.Rounds = append(result.Rounds, played)
		if over, err = result.readBack(ctx, ledger, g); err != nil {
			return err
		}
	}
	result.next = []string{
		a.command("replay", result.Rounds[0].Transcript),
		a.onLedger("match", "status", id.Game.String()+"/"+id.Instance.String()),
	}
	result.serve = a.onLedger("serve")
	return nil
}

// choice returns one of the numbers that a demo's seed fixes for a round.
func choice(seed uint64, round, index int) uint64 {
	return rand.NewPCG(seed, uint64(round)<<32|uint64(index)).Uint64()
}

func playBots(ctx context.Context, g game, deal deploy.Deal, seed uint64) (*sim.Transcript, error) {
	return guard.Wait(ctx, func() (*sim.Transcript, error) {
		return g.Game().PlayBots(deal.Setup, deal.Players, deal.Seed, choice(seed, deal.Round, deal.Players))
	})
}

// demoRound plays, signs, proves and settles one round. It returns only what the ledger does not hold.
func (a *app) demoRound(ctx context.Context, g game, keys *circuits.Keys, table *deploy.Table, folder *home.Folder, seed uint64) (demoRound, error) {
	deal, err := table.Next()
	if err != nil {
		return demoRound{}, err
	}
	n := deal.Round
	played, err := playBots(ctx, g, deal, seed)
	if err != nil {
		return demoRound{}, fmt.Errorf("round %d: %w", n, err)
	}
	r := round{game: g, transcript: played}
	if r.path, err = folder.SaveTranscript(ctx, n, r.transcript); err != nil {
		return demoRound{}, err
	}
	if err := table.Post(ctx, played); err != nil {
		return demoRound{}, fmt.Errorf("round %d: %w", n, err)
	}
	a.progress.Say("round %d: played and signed %s", n, count(len(r.transcript.Inputs), "tick"))

	proof, seconds, err := r.prove(ctx, keys, a.progress.Report)
	if err != nil {
		return demoRound{}, err
	}
	proofPath, err := folder.SaveProof(ctx, n, proof)
	if err != nil {
		return demoRound{}, err
	}
	if err := table.Settle(ctx, proof); err != nil {
		return demoRound{}, fmt.Errorf("round %d: %w", n, err)
	}
	a.progress.Say("round %d: settled, %s", n, verdict(proof.Outcome.Winner))
	return demoRound{Seconds: seconds, Transcript: r.path, Proof: proofPath}, nil
}

// readBack takes every result from the ledger.
func (d *demoReport) readBack(ctx context.Context, ledger deploy.Ledger, g game) (over bool, err error) {
	match, err := ledger.Match(ctx, d.Match)
	if err != nil {
		return false, err
	}
	components, err := ledger.Components(ctx, d.Match)
	if err != nil {
		return false, err
	}
	d.Status, d.Winner, d.Wins, d.Posted = match.Status, match.Winner, nil, postedValues(g.Description, components)
	for _, seat := range match.Seats {
		d.Wins = append(d.Wins, seat.Wins)
	}
	for i := range d.Rounds {
		r, settled := &d.Rounds[i], match.Rounds[i]
		r.Winner, r.Ticks, r.Seed, r.Chunks = settled.Winner, settled.Ticks, settled.Seed, settled.Chunks
	}
	return match.Over(), nil
}
