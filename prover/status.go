package prover

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"time"

	"github.com/tickproof/tickproof/circuits"
	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/prover/internal/queuedb"
)

// The least and the most time between two of Wait's looks. It looks less often while nothing changes.
const (
	quickLook = 20 * time.Millisecond
	slowLook  = 500 * time.Millisecond
)

// ErrUnproved says that a round is not signed, or that some chunk of it has no true proof.
var ErrUnproved = errors.New("the round is not proved")

// A Stage is how far a round has come. A reorg can take it back from Settled or Void.
type Stage string

// A round goes through the first three, and ends in one of the others.
const (
	Playing  Stage = "playing"  // not yet signed
	Proving  Stage = "proving"  // signed
	Settling Stage = "settling" // signed and proved
	Settled  Stage = "settled"  // by whomever
	Void     Stage = "void"     // its match ended without it
	Stuck    Stage = "stuck"    // its settlement failed or was cancelled
)

// A Status is what a queue knows of a round.
type Status struct {
	Stage  Stage `json:"stage"`
	Ticks  int   `json:"ticks"`  // in its chunks so far
	Proved int   `json:"proved"` // ticks whose proofs are verified
	Job    int64 `json:"job"`    // that settles it; 0 until it is signed

	// Problem is what is being tried again, or why the round is stuck.
	Problem string `json:"problem,omitempty"`

	// Result is the ledger's, once the round is settled.
	Result *deploy.Round `json:"result,omitempty"`
}

// Status returns a round's, or [ErrNotFound].
func (q *Queue) Status(ctx context.Context, round RoundID) (s Status, err error) {
	var concluded, over bool
	found, err := q.db.Conn(ctx).Get(`SELECT coalesce(job, 0), trouble, verdict, concluded IS NOT NULL,
			coalesce(state IN ('discarded', 'cancelled'), job IS NOT NULL),
			(SELECT coalesce(sum(ticks), 0) FROM chunks WHERE round = rounds.id),
			(SELECT coalesce(sum(ticks), 0) FROM chunks WHERE round = rounds.id AND verified)
		FROM rounds LEFT JOIN river_job ON river_job.id = job WHERE `+isRound,
		round.args(), &s.Job, &s.Problem, queuedb.JSON(&s.Result), &concluded, &over, &s.Ticks, &s.Proved)
	switch {
	case err != nil:
		return Status{}, err
	case !found:
		return Status{}, fmt.Errorf("%v: %w", round, ErrNotFound)
	case s.Result != nil:
		s.Stage = Settled
	case concluded:
		s.Stage = Void
	case over:
		s.Stage = Stuck
		s.Problem, err = whyOver(q.db.Conn(ctx), s.Job)
	case s.Job == 0:
		s.Stage = Playing
	case s.Proved < s.Ticks:
		s.Stage = Proving
	default:
		s.Stage = Settling
	}
	return s, err
}

// Wait returns once a round is [Settled] or [Void], or with [ErrHopeless] once it is [Stuck]. It tells progress,
// which may be nil, of each change. It outlasts an outage of the database, which it reports as Problem.
func (q *Queue) Wait(ctx context.Context, round RoundID, progress func(Status)) (Status, error) {
	var last Status
	for pause := quickLook; ; pause = min(pause*3/2, slowLook) {
		status, err := q.Status(ctx, round)
		switch {
		case ctx.Err() != nil:
			return last, ctx.Err()
		case errors.Is(err, ErrNotFound) || errors.Is(err, queuedb.ErrDamaged):
			return last, err
		case err != nil:
			status = last
			status.Problem = fmt.Sprintf("%s: %v", q.Name(), err)
		}
		if !reflect.DeepEqual(status, last) {
			if last, pause = status, quickLook; progress != nil {
				progress(status)
			}
		}
		switch status.Stage {
		case Settled, Void:
			return status, nil
		case Stuck:
			return status, hopeless(fmt.Errorf("job %d: %s", status.Job, status.Problem))
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
		}
	}
}

// Proof returns a round's proof, for as long as the round is in the queue. It returns [ErrUnproved]
// until there is one, and for good if the round was settled by someone else before then.
func (q *Queue) Proof(ctx context.Context, round RoundID) (*circuits.Proof, error) {
	var proof *circuits.Proof
	var id int64
	found, err := q.db.Conn(ctx).Get("SELECT id, outline FROM rounds WHERE "+isRound, round.args(), &id, queuedb.JSON(&proof))
	switch {
	case err != nil:
		return nil, err
	case !found:
		return nil, fmt.Errorf("%v: %w", round, ErrNotFound)
	case proof == nil:
		return nil, ErrUnproved
	}
	var chunk circuits.ChunkProof
	ticks, total := 0, 0
	err = q.db.Conn(ctx).Each("SELECT statement, proof, ticks FROM chunks WHERE round = $1 AND verified ORDER BY number",
		[]any{id}, []any{queuedb.JSON(&chunk.Statement), &chunk.Groth16, &ticks}, func() error {
			proof.Chunks, total = append(proof.Chunks, chunk), total+ticks
			return nil
		})
	if err == nil && total != proof.Outcome.Ticks {
		err = ErrUnproved
	}
	if err != nil {
		return nil, err
	}
	return proof, nil
}
