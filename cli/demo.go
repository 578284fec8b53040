package cli

import (
	"context"
	"fmt"
	"io"
	"math"
	"math/rand/v2"

	"github.com/spf13/cobra"

	"github.com/tickproof/tickproof/circuits"
	"github.com/tickproof/tickproof/cli/internal/guard"
	"github.com/tickproof/tickproof/cli/internal/home"
	"github.com/tickproof/tickproof/cli/internal/ledgers"
	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

func (a *app) demoCommand() *cobra.Command {
	seed := number{most: math.MaxUint64}
	var serve bool
	var options serveOptions
	serveFlags := options.flags()
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Have bots play a match, and prove and settle each round",
		Long: "Have a bot in each seat play a match. Each round is signed, proved, and settled on the home's\n" +
			"embedded ledger, or with --rpc on a Starknet node, where it deploys what is missing. If the home\n" +
			"has no keys for the game, it makes development keys first. It writes no manifest.\n\n" +
			"The same --seed plays the same rounds, in any home, each time as a new match.\n" +
			"With --serve it also does what `serve` does, from the start until it is interrupted.",
		Args: noArguments,
		RunE: a.action(func(ctx context.Context, _ []string) (report, error) {
			if !seed.set {
				seed.value = uint64(rand.Uint32())
			}
			if serve {
				return nil, a.demoServed(ctx, seed.value, options)
			}
			if name := anyGiven(serveFlags); name != "" {
				return nil, misuse("--%s needs --serve", name)
			}
			result, err := a.demo(ctx, seed.value)
			if err != nil {
				return nil, err
			}
			return result, nil
		}),
	}
	cmd.Flags().Var(&seed, "seed", "what the bots and the rounds' seeds follow from (default: a random one)")
	cmd.Flags().BoolVar(&serve, "serve", false, "serve the dashboard, and at a terminal open it, to watch the match live")
	cmd.Flags().AddFlagSet(serveFlags)
	a.addGameFlag(cmd)
	a.addChunkBitsFlag(cmd)
	a.addLedgerFlags(cmd.Flags())
	return cmd
}

type demoReport struct {
	Game        string        `json:"game"`
	GameAddress terms.Felt    `json:"gameAddress,omitzero"` // only on a node
	Seed        uint64        `json:"seed"`
	Match       terms.MatchID `json:"match"`
	Status      deploy.Status `json:"status"`
	Winner      world.Winner  `json:"winner"`
	Wins        []int         `json:"wins"` // by seat
	Rounds      []demoRound   `json:"rounds"`
	Posted      []value       `json:"posted"`
	Ledger      string        `json:"ledger"`
	Folder      string        `json:"folder"`
	Key         terms.Hash    `json:"key"`
	Development bool          `json:"development"`
	Dashboard   string        `json:"dashboard,omitempty"` // the match's page, only with --serve

	next  []string // commands to try
	serve string   // the command that serves the dashboard
}

type demoRound struct {
	Winner     world.Winner `json:"winner"`
	Ticks      int          `json:"ticks"`
	Seed       uint32       `json:"seed"`
	Chunks     int          `json:"chunks"`
	Seconds    float64      `json:"seconds"`
	Transcript string       `json:"transcript"`
	Proof      string       `json:"proof"`

	// Only on a node.
	Transactions []terms.Felt `json:"transactions,omitempty"`
	L2Gas        uint64       `json:"l2Gas,omitempty"`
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
	table, err := deploy.OpenTable(ctx, ledger, g.Program, keys.VerifyingKey(), deploy.TableOptions{
		Secret: func(round, seat int) terms.Secret {
			return terms.Secret{Felt: terms.NewFelt(choice(seed, round, seat))}
		},
	})
	if err != nil {
		return nil, err
	}
	id := table.Match().Terms.ID()
	folder, err := ledger.home.Claim(ctx, id)
	if err != nil {
		return nil, err
	}
	defer folder.Release()
	result := &demoReport{
		Game: g.Name, Seed: seed, Match: id, Ledger: ledger.Place, Folder: folder.Dir,
		Key: keys.VerifyingKey().Hash(), Development: keys.VerifyingKey().Development(),
	}
	if ledger.Node {
		result.GameAddress = id.Game
	}
	a.progress.Say("%s: %s joined the match of seed %d", g.Name, count(g.Seats, "bot"), seed)

	for over := false; !over; {
		ledger.sent = nil
		played, err := a.demoRound(ctx, g, keys, table, folder, seed)
		if err != nil {
			return nil, err
		}
		played.L2Gas, _ = ledgers.Total(ledger.sent)
		for _, t := range ledger.sent {
			played.Transactions = append(played.Transactions, t.Hash)
		}
		result.Rounds = append(result.Rounds, played)
		if over, err = result.readBack(ctx, ledger, g); err != nil {
			return nil, err
		}
	}
	first := result.Rounds[0]
	result.next = []string{
		a.command("replay", first.Transcript), a.command("profile", first.Transcript),
		a.command("verify", first.Proof, "--transcript", first.Transcript),
		a.onLedger("match", "status", id.Game.String()+"/"+id.Instance.String()),
	}
	result.serve = a.onLedger("serve")
	return result, nil
}

// choice returns one of the numbers that a demo's seed fixes for a round.
func choice(seed uint64, round, index int) uint64 {
	return rand.NewPCG(seed, uint64(round)<<32|uint64(index)).Uint64()
}

// demoRound plays, signs, proves and settles one round. It returns only what the ledger does not hold.
func (a *app) demoRound(ctx context.Context, g game, keys *circuits.Keys, table *deploy.Table, folder *home.Folder, seed uint64) (demoRound, error) {
	deal, err := table.Next()
	if err != nil {
		return demoRound{}, err
	}
	n := deal.Round
	played, err := guard.Wait(ctx, func() (*sim.Transcript, error) {
		return g.Program.Game().PlayBots(deal.Setup, deal.Players, deal.Seed, choice(seed, n, deal.Players))
	})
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

func (d demoReport) writeText(w io.Writer) {
	fmt.Fprintf(w, "%s, seed %d: %s. The ledger has:\n\n", d.Game, d.Seed, verdict(d.Winner))
	rows := []string{"  round\tresult\tticks\tseed\tchunks\tproved in"}
	for i, r := range d.Rounds {
		rows = append(rows, fmt.Sprintf("  %d\t%s\t%d\t%d\t%d\t%.1f s", i, verdict(r.Winner), r.Ticks, r.Seed, r.Chunks, r.Seconds))
	}
	places := []string{"Match:\t" + d.Match.Instance.String(), "Ledger:\t" + d.Ledger, "Transcripts and proofs:\t" + d.Folder}
	if !d.GameAddress.IsZero() {
		rows[0] += "\ttransactions\tL2 gas"
		for i, r := range d.Rounds {
			rows[i+1] += english.Sprintf("\t%d\t%d", len(r.Transactions), r.L2Gas)
		}
		places = append([]string{"Game:\t" + d.GameAddress.String()}, places...)
	}
	columns(w, rows...)
	if len(d.Posted) > 0 {
		fmt.Fprintln(w, "\nAs the last round left them:")
		columns(w, valueRows(d.Posted)...)
	}
	fmt.Fprintln(w)
	columns(w, places...)
	if d.Development {
		fmt.Fprintf(w, "\nThe keys are development keys: %s.\n", developmentWarning)
	}
	fmt.Fprintln(w, "\nTry next:")
	for _, command := range d.next {
		fmt.Fprintln(w, " ", command)
	}
	if d.Dashboard != "" {
		fmt.Fprintf(w, "\nThe match and its replays are at %s\n%s\n", d.Dashboard, howToStop)
	} else {
		fmt.Fprintf(w, "\nTo watch the replays on the dashboard, run this and open http://%s/\n  %s\n", defaultListen, d.serve)
	}
}
