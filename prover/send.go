package prover

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/tickproof/tickproof/circuits"
	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/prover/internal/queuedb"
)

const postMargin = 60 // seconds; a round is posted with at least so long to go

// send posts or settles the match's current round, if it is time to.
func (st *step) send(ctx context.Context, match deploy.Match, now int64) (time.Duration, error) {
	if match.Posting != nil && match.Posting.Transcript != st.signed.Transcript {
		return 0, deploy.ErrTranscriptFixed
	}
	deadlines := match.Terms.Deadlines
	postAt, canPost := match.Deadline-max(deadlines.Play/2, postMargin), match.Posting == nil && now < match.Deadline
	var proof *circuits.Proof
	var err error
	switch {
	case canPost && (now >= postAt || match.Owing() != nil):
	case st.outbox.crowded() && st.priority != pressing:
		err = ErrUnproved // it waits just as such a round does
	default:
		proof, err = st.proof(ctx, match)
	}
	switch {
	case errors.Is(err, ErrUnproved):
		wait := min(st.Poll, time.Duration(deadlines.Secret)*time.Second/4)
		if canPost {
			wait = min(wait, time.Duration(postAt-now)*time.Second)
		}
		return wait, nil
	case proof != nil:
		settlement := deploy.NewSettlement(st.signed, proof)
		if err = st.outbox.send(ctx, func(ctx context.Context) error { return st.ledger.Settle(ctx, settlement) }); err == nil {
			st.log.Info("a settlement is sent", "ticks", proof.Outcome.Ticks, "chunks", len(proof.Chunks))
		}
	case canPost && (err == nil || errors.Is(err, ErrHopeless) || errors.Is(err, queuedb.ErrDamaged)): // with no proof of ours, the players get time for theirs
		if err = st.outbox.send(ctx, func(ctx context.Context) error { return st.ledger.Post(ctx, st.signed) }); err == nil {
			st.log.Info("a round is posted")
		}
	}
	return 0, err
}

// proof returns the round's, once it has held it to the ledger's own key, start hash and game.
func (st *step) proof(ctx context.Context, match deploy.Match) (*circuits.Proof, error) {
	proof, err := st.Proof(ctx, st.id)
	if errors.Is(err, ErrUnproved) {
		err = st.whyUnproved(ctx)
	}
	if err != nil && !errors.Is(err, ErrUnproved) {
		return nil, err
	}
	// With no key no proof is verified, so an unproved round reports that too.
	game, keyErr := st.game(ctx, st.id.Match.Game)
	if err := cmp.Or(keyErr, err); err != nil {
		return nil, err
	}
	err = deploy.NewSettlement(st.signed, proof).Verify(game.Description, game.key, match.Terms.Starts[st.id.Number], st.signed.Seed())
	if errors.Is(err, circuits.ErrFalseProof) { // it has changed since it was verified
		if err := st.db.Conn(ctx).Exec("UPDATE chunks SET verified = FALSE WHERE round = $1", st.row); err != nil {
			return nil, err
		}
		return nil, ErrUnproved
	} else if err != nil {
		return nil, hopeless(err)
	}
	return proof, nil
}

func (st *step) whyUnproved(ctx context.Context) error {
	var number int
	var job int64
	db := st.db.Conn(ctx)
	found, err := db.Get(`SELECT number, job FROM chunks JOIN river_job ON river_job.id = job
		WHERE round = $1 AND proof IS NULL AND state IN ('discarded', 'cancelled') ORDER BY number LIMIT 1`, []any{st.row}, &number, &job)
	if err != nil {
		return err
	} else if !found {
		return ErrUnproved
	}
	cause, err := whyOver(db, job)
	if err != nil {
		return err
	}
	return hopeless(fmt.Errorf("chunk %d, which is job %d: %s", number, job, cause))
}
