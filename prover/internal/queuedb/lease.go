package queuedb

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/riverqueue/river"
)

// rescue takes back the jobs whose leases have ended. It costs a job an attempt, in case the job
// is what kills its workers, unless it has only one.
func (db *DB) rescue(ctx context.Context, s Shift) error {
	const lapsed = "SELECT id FROM river_job WHERE state = 'running' AND queue = $1 AND {ms attempted_at} < {clock} - $2"
	ids, err := db.Conn(ctx).IDs(lapsed, s.Queue, s.Lease.Milliseconds())
	if err != nil {
		return err
	}
	for _, id := range ids {
		err := db.Write(ctx, func(tx Tx) error {
			var attempts int
			found, err := tx.Get("SELECT max_attempts FROM river_job WHERE id = $3 AND id IN ("+lapsed+") {lock}",
				[]any{s.Queue, s.Lease.Milliseconds(), id}, &attempts)
			if !found {
				return err
			}
			s.Log.Warn("a job is taken back from a process that has gone silent", "job", id)
			if attempts == 1 {
				return tx.release(id)
			}
			return tx.Fail(id, fmt.Sprintf("its worker was silent for %v: it was killed, ran out of memory or lost the database", s.Lease))
		})
		if err != nil {
			return err
		}
	}
	return nil
}

type worker struct {
	river.WorkerDefaults[Args]
	db    *DB
	shift Shift
	work  Work

	handedBack *sync.Map // the ids of jobs that the end of the shift cut short
}

// NextRetry is soon, since a deadline is running.
func (w *worker) NextRetry(job *river.Job[Args]) time.Time {
	return time.Now().Add(time.Duration(job.Attempt) * w.shift.beat())
}

// Work renews the job's lease for as long as it takes, and stops it if it is no longer wanted.
// One that was only taken back goes on, as it may yet finish first.
func (w *worker) Work(ctx context.Context, job *river.Job[Args]) error {
	var renewing sync.WaitGroup
	defer renewing.Wait()
	working, stop := context.WithCancel(ctx)
	defer stop()
	renewing.Go(func() {
		for beats := time.Tick(w.shift.beat()); ; {
			select {
			case <-working.Done():
				return
			case <-beats:
			}
			wanted, err := w.db.Conn(working).IDs("UPDATE river_job SET attempted_at = {now} WHERE id = $1 AND finalized_at IS NULL RETURNING id", job.ID)
			if err == nil && len(wanted) == 0 {
				stop()
			}
		}
	})
	err := w.work(working, job.JobRow)
	if err != nil && working.Err() != nil {
		if ctx.Err() != nil {
			w.handedBack.Store(job.ID, nil)
		}
		return river.JobSnooze(0)
	}
	return err
}
