package prover

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"github.com/tickproof/tickproof/circuits"
	"github.com/tickproof/tickproof/prover/internal/queuedb"
	"github.com/tickproof/tickproof/terms"
)

const (
	chunkPoll  = 250 * time.Millisecond
	demandPoll = 30 * time.Second
	maxJobs    = 1024
)

// ProveOptions say what a worker proves.
type ProveOptions struct {
	// Keys are those that it holds. It takes a chunk only if its match's terms name one of them.
	Keys []*circuits.Keys

	// Jobs is how many chunks it proves at once. The default is 1, as one proof uses every core.
	Jobs int
}

// Prove proves chunks until the context ends, hands back any that are under way, and returns nil.
// It outlasts an outage of the database.
func (q *Queue) Prove(ctx context.Context, options ProveOptions) error {
	if len(options.Keys) == 0 || slices.Contains(options.Keys, nil) {
		return errors.New("a worker needs keys")
	}
	if options.Jobs < 0 || options.Jobs > maxJobs {
		return fmt.Errorf("a worker cannot prove %d chunks at once: want 1..%d", options.Jobs, maxJobs)
	}
	kinds := map[string]queuedb.Work{}
	for _, keys := range options.Keys {
		kinds[proveKind(keys.VerifyingKey().Hash())] = func(ctx context.Context, job *rivertype.JobRow) error {
			err := q.proveChunk(ctx, keys, job.ID)
			if err != nil && ctx.Err() == nil && !errors.Is(err, &river.JobSnoozeError{}) {
				q.log.Warn("a chunk could not be proved", "job", job.ID, "attempt", job.Attempt, "error", err)
			}
			return err
		}
	}
	var warning sync.WaitGroup
	defer warning.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	warning.Go(func() { q.warnOfOtherKeys(ctx, options.Keys) })
	return q.db.Run(ctx, queuedb.Shift{
		Queue: string(ProveJob), Kinds: kinds, Jobs: cmp.Or(options.Jobs, 1), Poll: chunkPoll, Lease: q.lease, Log: q.log,
	})
}

func (q *Queue) proveChunk(ctx context.Context, keys *circuits.Keys, job int64) error {
	var chunk circuits.Chunk
	var wanted KeyID
	var id int64
	var instance string
	var round, number int
	found, err := q.db.Conn(ctx).Get(`SELECT chunks.id, work, keys, instance, rounds.number, chunks.number
		FROM chunks JOIN rounds ON rounds.id = round WHERE chunks.job = $1 AND proof IS NULL`,
		[]any{job}, &id, queuedb.JSON(&chunk), queuedb.JSON(&wanted), &instance, &round, &number)
	switch key := keys.VerifyingKey(); {
	case errors.Is(err, queuedb.ErrDamaged):
		return err
	case err != nil:
		return river.JobSnooze(chunkPoll)
	case !found:
		return nil
	case key.Hash() != wanted.Key || key.Circuit() != wanted.Circuit:
		return fmt.Errorf("the round was cut for the circuit %v and the key %v, but this worker's key %v is for %v; run one version of %s everywhere",
			wanted.Circuit, wanted.Key, key.Hash(), key.Circuit(), wanted.Game)
	}
	began := time.Now()
	proof, err := keys.ProveChunk(ctx, chunk)
	if err != nil {
		return err
	}
	q.log.Info("a chunk is proved", "game", wanted.Game, "instance", instance, "round", round, "chunk", number,
		"ticks", len(chunk.Inputs), "took", time.Since(began).Round(time.Millisecond))

	// Only the proof goes back: the statement that it is checked against is the one that was queued.
	storing, stored := context.WithCancel(ctx)
	defer stored()
	_ = queuedb.Every(storing, chunkPoll, q.log, func() error {
		if err = q.db.Conn(ctx).Exec("UPDATE chunks SET proof = $2, proved = {clock} WHERE id = $1 AND proof IS NULL", id, proof.Groth16); err == nil {
			stored()
		}
		return err
	})
	return ctx.Err()
}

// warnOfOtherKeys says, once for each, that chunks are waiting for keys that this worker does not hold.
func (q *Queue) warnOfOtherKeys(ctx context.Context, keys []*circuits.Keys) {
	known := map[terms.Hash]bool{}
	for _, k := range keys {
		known[k.VerifyingKey().Hash()] = true
	}
	_ = queuedb.Every(ctx, demandPoll, q.log, func() error {
		demands, err := q.demands(ctx)
		for _, d := range demands {
			if !known[d.Key] {
				known[d.Key] = true
				q.log.Warn("chunks are waiting for keys that this worker does not hold; import those of the deployment",
					"game", d.Game, "key", d.Key, "chunks", d.Chunks)
			}
		}
		return err
	})
}
