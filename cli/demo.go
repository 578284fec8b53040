package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"

	"github.com/spf13/cobra"

	"github.com/tickproof/tickproof/circuits"
	"github.com/tickproof/tickproof/cli/internal/bots"
	"github.com/tickproof/tickproof/cli/internal/guard"
	"github.com/tickproof/tickproof/cli/internal/home"
	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/deploy/embedded"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

func (a *app) demoCommand() *cobra.Command {
	seed := number{most: math.MaxUint64}
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Have bots play a match, and prove and settle each round",
		Long: "Have a bot in each seat play a match. Each round is signed, proved, and settled on the home's\n" +
			"embedded ledger. If the home has no keys for the game, it makes development keys first.\n\n" +
			"--seed fixes the bots, their keys and the terms. A round's own seed hashes the match's id, which\n" +
			"covers the verifying key. So the play repeats exactly under the same keys, in a home that does\n" +
			"not have that match yet. A home that has it plays a rematch, with other round seeds.",
		Args: noArguments,
		RunE: a.action(func(ctx context.Context, _ []string) (report, error) {
			if !seed.set {
				seed.value = uint64(rand.Uint32())
			}
			return a.demo(ctx, seed.value)
		}),
	}
	cmd.Flags().Var(&seed, "seed", "what the bots and the terms follow from (default: a random one)")
	a.addGameFlag(cmd)
	a.addChunkBitsFlag(cmd)
	return cmd
}

type demoReport struct {
	Game        string        `json:"game"`
	Seed        uint64        `json:"seed"`
	Rematch     int           `json:"rematch"` // earlier matches of this seed in the home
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

	next []string // commands to try
}

type demoRound struct {
	Winner     world.Winner `json:"winner"`
	Ticks      int          `json:"ticks"`
	Seed       uint32       `json:"seed"`
	Chunks     int          `json:"chunks"`
	Seconds    float64      `json:"seconds"`
	Transcript string       `json:"transcript"`
	Proof      string       `json:"proof"`
}

func (a *app) demo(ctx context.Context, seed uint64) (report, error) {
	g, err := a.chosenGame()
	if err != nil {
		return nil, err
	}
	h, err := a.home()
	if err != nil {
		return nil, err
	}
	circuit, err := a.circuit(ctx, g)
	if err != nil {
		return nil, err
	}
	ledger, err := embedded.Open(ctx, h.Ledger()) // before the keys, which are slow
	if errors.Is(err, embedded.ErrNotLedger) {
		return nil, fmt.Errorf("%s: it is not a ledger; move it away, or give another --home", h.Ledger())
	} else if err != nil {
		return nil, err
	}
	defer func() { _ = ledger.Close() }() // every change is on disk already
	keys, err := a.keysOf(ctx, h, circuit)
	if err != nil {
		return nil, err
	}

	var folder *home.Folder
	match, err := bots.Open(ctx, ledger, g.Program, keys.VerifyingKey(), seed, func(id terms.MatchID) (free bool, err error) {
		folder, err = h.Claim(ctx, id)
		return folder != nil, err
	})
	if folder != nil {
		defer folder.Release()
	}
	if err != nil {
		return nil, err
	}
	result := demoReport{
		Game: g.Name, Seed: seed, Rematch: match.Rematch, Match: match.ID, Ledger: h.Ledger(), Folder: folder.Dir,
		Key: keys.VerifyingKey().Hash(), Development: keys.VerifyingKey().Development(),
	}
	a.progress.Say("%s: %s joined the match of %s", g.Name, count(g.Seats, "bot"), result.origin())

	for over := false; !over; {
		played, err := a.demoRound(ctx, g, keys, match, folder, len(result.Rounds))
		if err != nil {
			return nil, err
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
	}
	return result, nil
}

// demoRound plays, signs, proves and settles one round. It returns only what the ledger does not hold.
func (a *app) demoRound(ctx context.Context, g game, keys *circuits.Keys, match *bots.Match, folder *home.Folder, n int) (demoRound, error) {
	played, err := guard.Wait(ctx, func() (*bots.Round, error) { return match.Play(n) })
	if err != nil {
		return demoRound{}, fmt.Errorf("round %d: %w", n, err)
	}
	r := round{game: g, transcript: played.Transcript}
	if r.path, err = folder.SaveTranscript(ctx, n, r.transcript); err != nil {
		return demoRound{}, err
	}
	if err := match.Post(ctx, played); err != nil {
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
	if err := match.Settle(ctx, played, proof); err != nil {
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

func (d demoReport) origin() string {
	if d.Rematch > 0 {
		return fmt.Sprintf("seed %d, rematch %d", d.Seed, d.Rematch)
	}
	return fmt.Sprintf("seed %d", d.Seed)
}

func (d demoReport) writeText(w io.Writer) {
	fmt.Fprintf(w, "%s, %s: %s. The ledger has:\n\n", d.Game, d.origin(), verdict(d.Winner))
	rows := []string{"  round\tresult\tticks\tseed\tchunks\tproved in"}
	for i, r := range d.Rounds {
		rows = append(rows, fmt.Sprintf("  %d\t%s\t%d\t%d\t%d\t%.1f s", i, verdict(r.Winner), r.Ticks, r.Seed, r.Chunks, r.Seconds))
	}
	columns(w, rows...)
	if len(d.Posted) > 0 {
		fmt.Fprintln(w, "\nAs the last round left them:")
		columns(w, valueRows(d.Posted)...)
	}
	fmt.Fprintln(w)
	columns(w, "Match:\t"+d.Match.Instance.String(), "Ledger:\t"+d.Ledger, "Transcripts and proofs:\t"+d.Folder)
	if d.Development {
		fmt.Fprintf(w, "\nThe keys are development keys: %s.\n", developmentWarning)
	}
	fmt.Fprintln(w, "\nTry next:")
	for _, command := range d.next {
		fmt.Fprintln(w, " ", command)
	}
}
