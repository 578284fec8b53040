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

func (a *app) settleCommand() *cobra.Command {
	var proof text
	cmd := a.move("settle", "Prove a match's signed round, and settle it on the ledger", sending,
		func(m *match, ctx context.Context) error { return m.settle(ctx, string(proof)) })
	cmd.Long = "Settle the current round of a match, once its folder has the signatures or it is posted.\n" +
		"Unless it is given a proof or finds one in the folder, it proves the transcript and keeps the proof\n" +
		"there. That needs the keys that the game was deployed with; it never makes any. It is safe to run again."
	cmd.Flags().Var(&proof, "proof", "settle with the proof in this `file`")
	return cmd
}

func (m *match) settle(ctx context.Context, path string) (err error) {
	var proof *circuits.Proof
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
		if path = kept; exists(kept) {
			proof, err = m.app.readProof(ctx, kept)
		} else {
			proof, err = m.prove(ctx, signed)
		}
		if err != nil {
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

// prove proves the folder's transcript, and keeps the proof before anything is sent.
func (m *match) prove(ctx context.Context, signed terms.SignedTranscript) (*circuits.Proof, error) {
	_, circuit, err := m.vet(ctx)
	if err != nil {
		return nil, err
	}
	played, err := m.transcript(ctx)
	if err != nil {
		return nil, err
	}
	if played.hash != signed.Transcript {
		return nil, fmt.Errorf("%s: it is not the transcript that was signed, whose hash is %v; get that one from a player", played.path, signed.Transcript)
	}
	h := m.ledger.home
	if _, err := h.Keys().Find(circuit.Hash(), m.Terms.Key); spoilt(err) {
		return nil, err
	}
	if !h.CanProve(circuit, m.Terms.Key) {
		return nil, fmt.Errorf("%s\nOr pass the match's folder to whoever deployed it, to settle there", m.app.cannotProve(m.ledger, circuit, m.Terms.Key))
	}
	keys, err := h.Keys().Load(ctx, circuit, m.Terms.Key, m.app.progress.Report)
	if err != nil {
		return nil, err
	}
	proof, seconds, err := played.prove(ctx, keys, m.app.progress.Report)
	if err != nil {
		return nil, err
	}
	path := m.dir.ProofFile(signed.Round)
	m.say("Proved %s in %s, in %.1f s: %s", count(proof.Outcome.Ticks, "tick"), count(len(proof.Chunks), "chunk"), seconds, path)
	return proof, proof.WriteFile(path)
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
