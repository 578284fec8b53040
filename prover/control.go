package prover

import (
	"context"
	"fmt"

	"github.com/tickproof/tickproof/prover/internal/queuedb"
)

// Retry gives new attempts to every job of this job's round that failed or was cancelled, since the round
// needs them all. If the job is waiting for another try, it gets that now. It returns the job as it then is.
func (q *Queue) Retry(ctx context.Context, id int64) (Job, error) {
	return q.control(ctx, id, func(h *held, job Job) error {
		if job.State == Waiting {
			if err := h.tx.Retry(id); err != nil {
				return err
			}
		}
		return h.retry()
	})
}

// Cancel stops a job, which is kept. Cancelling a settlement stops its chunks too. Cancelling a chunk leaves
// its round to be posted, and then to fail. It returns the job, whose worker may go on for about a second.
func (q *Queue) Cancel(ctx context.Context, id int64) (Job, error) {
	return q.control(ctx, id, func(h *held, job Job) (err error) {
		var chunks []int64
		if job.Kind == SettleJob {
			chunks, err = h.tx.IDs("SELECT job FROM chunks JOIN river_job ON river_job.id = job WHERE round = $1 AND finalized_at IS NULL", h.id)
		}
		for _, job := range append(chunks, id) {
			if err == nil {
				err = h.tx.Cancel(job)
			}
		}
		if err != nil || job.Kind == SettleJob {
			return err
		}
		return h.wake()
	})
}

// control changes a job that is not done, while it holds the job's round.
func (q *Queue) control(ctx context.Context, id int64, change func(*held, Job) error) (Job, error) {
	job, err := q.job(ctx, id)
	if err != nil {
		return Job{}, err
	}
	if job.State == Done {
		return job, fmt.Errorf("job %d is already done", id)
	}
	err = q.db.Write(ctx, func(tx queuedb.Tx) error {
		return holding(tx, isRound, job.Round.args(), func(h *held) error { return change(h, job) })
	})
	if err != nil {
		return Job{}, fmt.Errorf("job %d: %w", id, err)
	}
	return q.job(ctx, id)
}

func (q *Queue) job(ctx context.Context, id int64) (Job, error) {
	jobs, err := q.list(ctx, "id = $1", id)
	if err != nil {
		return Job{}, err
	}
	if len(jobs) == 0 {
		return Job{}, fmt.Errorf("job %d: %w", id, ErrNotFound)
	}
	return jobs[0], nil
}

// retry brings back the round's jobs that failed or were cancelled, and its settlement if that is done.
func (h *held) retry() error {
	jobs, err := h.tx.IDs("SELECT id FROM river_job WHERE id IN ("+jobsOfRound+") AND "+
		"(state IN ('discarded', 'cancelled') OR state = 'completed' AND queue = 'settle') ORDER BY id", h.id)
	for i := 0; i < len(jobs) && err == nil; i++ {
		err = h.tx.Retry(jobs[i])
	}
	return err
}
