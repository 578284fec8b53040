package prover

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/tickproof/tickproof/circuits"
	"github.com/tickproof/tickproof/prover/internal/queuedb"
)

// A Feed queues the chunks of a round while it is played. It only saves time: [Queue.Submit] adds
// what is missing, and replaces what differs. It is for one goroutine, and needs no closing.
type Feed struct {
	queue   *Queue
	round   Round
	cutter  *circuits.Cutter
	queued  int              // chunks
	pending []circuits.Chunk // after those
	broken  error
}

// Follow returns a feed for a round that starts from this setup and seed. It does not touch the database.
// A round that is never signed is forgotten when it has had no chunk for the terms' Play period.
func (q *Queue) Follow(round Round, setup json.RawMessage, seed uint32) (*Feed, error) {
	f := &Feed{queue: q, round: round}
	err := playing(context.Background(), func() (err error) {
		if err = round.check(); err == nil {
			f.cutter, err = round.Circuit.Cutter(setup, len(round.Terms.Seats), seed, round.cutting()...)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return f, nil
}

// Add takes the round's next final rows, as [world.Machine.Step] does, and queues each chunk that they complete.
// That may wait for the database. If the database fails, the rows are taken all the same, and the next
// call tries again. After [ErrHopeless] the feed takes no more.
func (f *Feed) Add(ctx context.Context, rows [][]int64) error {
	if f.broken != nil {
		return f.broken
	}
	f.broken = playing(context.Background(), func() error {
		chunks, err := f.cutter.Add(rows)
		if f.pending = append(f.pending, chunks...); f.queued+len(f.pending) > circuits.MaxProofChunks {
			return errors.New("it has more chunks than a proof holds; use larger chunks")
		}
		return err
	})
	if f.broken != nil || len(f.pending) == 0 {
		return f.broken
	}
	err := f.queue.db.Write(ctx, func(tx queuedb.Tx) error {
		h, err := enter(tx, f.round)
		if err != nil || h.job != nil {
			return err
		}
		return h.put(f.queued, f.pending, nil)
	})
	if err == nil {
		f.queued, f.pending = f.queued+len(f.pending), nil
	}
	return err
}

// Discard forgets a round that will not be signed, and stops the work on it. It leaves a signed one alone.
func (q *Queue) Discard(ctx context.Context, round RoundID) error {
	return q.db.Write(ctx, func(tx queuedb.Tx) error {
		return holding(tx, isRound+" AND job IS NULL", round.args(), (*held).forget)
	})
}
