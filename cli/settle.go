package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/tickproof/tickproof/circuits"
	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/terms"
)

type settleOptions struct {
	proof, db text
	noWorker  bool
}

func (a *app) settleCommand() *cobra.Command {
	var o settleOptions
	cmd := a.move("settle", "Prove a match's signed round, and settle it on the ledger", sending,
		func(m *match, ctx context.Context) error { return m.settle(ctx, o) })
	cmd.Long = "Settle the current round of a match, once its folder has the signatures or it is posted.\n" +
		"Unless it is given a proof or finds one in the folder, it proves the transcript through the queue, and\n" +
		"keeps the proof there. That needs the keys that the game was deployed with, or workers that have them;\n" +
		"it never makes any. It is safe to run again, and goes on from the chunks that were proved."
	cmd.Flags().Var(&o.proof, "proof", "settle with the proof in this `file`")
	addDatabaseFlag(cmd.Flags(), &o.db)
	addNoWorkerFlag(cmd.Flags(), &o.noWorker)
	return cmd
}

func (m *match) settle(ctx context.Context, o settleOptions) (err error) {
	var proof *circuits.Proof
	path := string(o.proof)
	if path != "" {
		if proof, err = m.app.readProof(ctx, path); err != nil {
			return err
		}
	}
	if n := m.alreadySettled(proof); n >= 0 {
		m.say("Round %d is already settled: %s. Nothing was sent.", n, verdict(m.Rounds[n].Winner))
		return nil
	}
	signed, agreed := m.agreed()
	if !agreed {
		return m.cannot("settle")
	}
	if err := m.ledger.requireAccount(); err != nil {
		return err
	}
	kept := m.dir.ProofFile(signed.Round)
	if proof == nil {
		if path = kept; !exists(kept) {
			return m.settleByQueue(ctx, signed, o)
		}
		if proof, err = m.app.readProof(ctx, kept); err != nil {
			return err
		}
	}
	if err := m.submit(ctx, signed, proof, path); err != nil || exists(kept) {
		return err
	}
	return proof.WriteFile(kept)
}

// alreadySettled returns the round that a command run again is about, or -1. With no proof
// to name it, that is the last settled round, unless the next has been played.
func (m *match) alreadySettled(proof *circuits.Proof) int {
	if proof != nil {
		if signed, agreed := m.agreed(); agreed && signed.Seed() == proof.Seed {
			return -1
		}
		return slices.IndexFunc(m.Rounds, func(r deploy.Round) bool { return r.Seed == proof.Seed && r.Transcript == proof.Outcome.Transcript })
	}
	n := len(m.Rounds)
	begun := exists(m.dir.TranscriptFile(n)) || exists(m.dir.ProofFile(n)) || len(m.round.Signatures) > 0 || m.Posting != nil
	if m.Status == deploy.Decided || m.Status == deploy.Playing && !begun {
		return n - 1
	}
	return -1
}

func (m *match) submit(ctx context.Context, signed terms.SignedTranscript, proof *circuits.Proof, path string) error {
	const advice = "settle makes a new proof if it is given none and the folder has none"
	n := signed.Round
	switch {
	case proof.Key != m.Terms.Key:
		return fmt.Errorf("%s: it is under the key %v, but the match is under %v; %s", path, proof.Key, m.Terms.Key, advice)
	case proof.Seed != signed.Seed() || proof.Outcome.Transcript != signed.Transcript:
		return fmt.Errorf("%s: it is not of the transcript that was signed for round %d; %s", path, n, advice)
	}
	m.app.progress.Begin("settling")
	switch err := m.ledger.send(ctx, func() error { return m.ledger.Settle(ctx, deploy.NewSettlement(signed, proof)) }); {
	case errors.Is(err, deploy.ErrSettled):
		m.say("Someone else has just settled round %d.", n)
	case err != nil:
		return fmt.Errorf("%s: %w", path, err)
	default:
		m.say("Settled round %d: %s after %s.", n, verdict(proof.Outcome.Winner), count(proof.Outcome.Ticks, "tick"))
	}
	return nil
}
