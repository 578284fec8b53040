package prover

import (
	"context"
	"fmt"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"github.com/tickproof/tickproof/circuits"
	"github.com/tickproof/tickproof/prover/internal/queuedb"
	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/terms"
)

// A Submission is a round that is over and signed.
type Submission struct {
	Round
	Transcript *sim.Transcript
	Signed     terms.SignedTranscript // it needs no signatures if the ledger has it posted

	// Proof may be one that was made earlier. Its chunks are used where they are true and are cut alike.
	Proof *circuits.Proof
}

// Submit stores all that it takes to prove and settle a round. A match's rounds may come in any order.
//
// Submitting a round again loses no work. It gives a failed round new attempts, though not a cancelled one,
// and has the ledger asked afresh about one that has settled. Only a failed or cancelled round can be given
// another transcript.
func (q *Queue) Submit(ctx context.Context, s Submission) error {
	var outline *circuits.Proof
	var chunks []circuits.Chunk
	err := playing(ctx, func() (err error) {
		outline, chunks, err = s.cut(ctx)
		return err
	})
	if err != nil {
		return err
	}
	proofs := map[terms.Statement][]byte{}
	if s.Proof != nil {
		for _, chunk := range s.Proof.Chunks {
			proofs[chunk.Statement] = chunk.Groth16
		}
	}
	return q.db.Write(ctx, func(tx queuedb.Tx) error {
		h, err := enter(tx, s.Round)
		if err != nil {
			return err
		}
		if err := h.sign(s, outline); err != nil {
			return err
		}
		if err := h.drop(len(chunks), circuits.MaxProofChunks); err != nil {
			return err
		}
		return h.put(0, chunks, proofs)
	})
}

// cut refuses what a ledger would, but for the signatures, before any of it is proved.
func (s Submission) cut(ctx context.Context) (*circuits.Proof, []circuits.Chunk, error) {
	if err := s.check(); err != nil {
		return nil, nil, err
	}
	if signed := (RoundID{s.Chain, s.Signed.Match, s.Signed.Round}); signed != s.ID() {
		return nil, nil, fmt.Errorf("the signatures are for %v, not %v", signed, s.ID())
	}
	if s.Transcript == nil {
		return nil, nil, fmt.Errorf("%v has no transcript", s.ID())
	}
	outline, chunks, err := s.Circuit.Cut(ctx, s.Transcript, s.cutting()...)
	if err != nil {
		return nil, nil, err
	}
	game, err := s.Circuit.Program().Game().Describe()
	if err != nil {
		return nil, nil, err
	}
	chain := make([]terms.Statement, len(chunks))
	for i, chunk := range chunks {
		chain[i] = chunk.Statement
	}
	claimed := outline.Outcome
	claimed.Transcript, outline.Key = s.Signed.Transcript, s.Terms.Key
	return outline, chunks, terms.CheckChain(game, s.Terms.Starts[s.Number], s.Signed.Seed(), chain, claimed)
}

// sign gives the round its signatures, and a job that will look at it at once.
func (h *held) sign(s Submission, outline *circuits.Proof) error {
	var state rivertype.JobState
	var stored terms.SignedTranscript
	again, err := h.tx.Get("SELECT CAST(state AS TEXT), signed FROM rounds JOIN river_job ON river_job.id = job WHERE rounds.id = $1",
		[]any{h.id}, &state, queuedb.JSON(&stored))
	if err != nil {
		return err
	}
	if err := h.rank(min(h.priority, ordinary)); err != nil {
		return err
	}
	same := stored.Transcript == s.Signed.Transcript && stored.Seed() == s.Signed.Seed()
	switch {
	case !again:
		// Only a refusal ends a settlement's one attempt: all else puts it to sleep.
		job, err := h.tx.Insert(settleKind(s.Chain), river.InsertOpts{Queue: string(SettleJob), Priority: h.priority, MaxAttempts: 1})
		if err != nil {
			return err
		}
		h.job = &job
	case state == rivertype.JobStateCancelled && same:
		return nil
	case state == rivertype.JobStateCancelled || state == rivertype.JobStateDiscarded || state == rivertype.JobStateCompleted && same:
		if err := h.retry(); err != nil {
			return err
		}
	case !same:
		return hopeless(fmt.Errorf("%v is already queued with the transcript %v; cancel job %d to replace it", s.ID(), stored.Transcript, *h.job))
	}
	if again && same && signers(s.Round, s.Signed) < signers(s.Round, stored) {
		s.Signed = stored
	}
	return h.tx.Exec(`UPDATE rounds SET job = $2, signed = $3, outline = $4, join_by = $5, expires = NULL, woken = TRUE,
		verdict = NULL, concluded = NULL WHERE id = $1`, h.id, *h.job, queuedb.JSON(&s.Signed), queuedb.JSON(outline), s.Terms.Deadlines.JoinBy)
}

// signers counts the players who signed, as none if a ledger would refuse the signatures.
func signers(r Round, signed terms.SignedTranscript) int {
	found, _ := signed.Signers(r.Chain, r.Terms)
	return len(found.Seats)
}
