package queuedb

import (
	"context"
	"encoding/json"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/rivertype"
)

// Args are all that a job has, as its row in chunks or rounds names it. The kind says who can work it.
type Args struct{ kind string }

// Kind implements [river.JobArgs].
func (a Args) Kind() string { return a.kind }

type txClient interface {
	insert(context.Context, Args, *river.InsertOpts) (*rivertype.JobInsertResult, error)
	get(context.Context, int64) (*rivertype.JobRow, error)
	retry(context.Context, int64) (*rivertype.JobRow, error)
}

type boundClient[T any] struct {
	client *river.Client[T]
	tx     T
}

func (b boundClient[T]) insert(ctx context.Context, args Args, options *river.InsertOpts) (*rivertype.JobInsertResult, error) {
	return b.client.InsertTx(ctx, b.tx, args, options)
}

func (b boundClient[T]) get(ctx context.Context, id int64) (*rivertype.JobRow, error) {
	return b.client.JobGetTx(ctx, b.tx, id)
}

func (b boundClient[T]) retry(ctx context.Context, id int64) (*rivertype.JobRow, error) {
	return b.client.JobRetryTx(ctx, b.tx, id)
}

// Insert adds a job, and returns its id.
func (tx Tx) Insert(kind string, options river.InsertOpts) (int64, error) {
	result, err := tx.river.insert(tx.ctx, Args{kind}, &options)
	if err != nil {
		return 0, err
	}
	return result.Job.ID, nil
}

// Retry makes a job that is not running available now, with all of its attempts.
func (tx Tx) Retry(id int64) error {
	if err := tx.Exec("UPDATE river_job SET attempt = 0 WHERE id = $1 AND state <> 'running'", id); err != nil {
		return err
	}
	_, err := tx.river.retry(tx.ctx, id)
	return err
}

// Cancel ends a job. Its worker, if it has one, finds out when it next renews the lease.
// River's own way sends the workers a message, which can arrive after a retry and cancel that too.
func (tx Tx) Cancel(id int64) error {
	return tx.Exec("UPDATE river_job SET state = 'cancelled', finalized_at = {now} WHERE id = $1 AND finalized_at IS NULL", id)
}

// Fail ends a job's last attempt with a cause, as if its worker had returned that.
func (tx Tx) Fail(id int64, cause string) error {
	if err := tx.Exec("UPDATE river_job SET state = 'running', finalized_at = NULL WHERE id = $1", id); err != nil {
		return err
	}
	job, err := tx.river.get(tx.ctx, id)
	if err != nil {
		return err
	}
	now := time.Now()
	record, err := json.Marshal(rivertype.AttemptError{At: now, Attempt: job.Attempt, Error: cause})
	if err != nil {
		return err
	}
	if job.Attempt >= job.MaxAttempts {
		return tx.setState(riverdriver.JobSetStateDiscarded(id, now, record, nil))
	}
	return tx.setState(riverdriver.JobSetStateErrorAvailable(id, job.ScheduledAt, record, nil)) // it keeps its place
}

// release hands a running job back, and with it the attempt.
func (tx Tx) release(id int64) error {
	job, err := tx.river.get(tx.ctx, id)
	if err != nil {
		return err
	}
	return tx.setState(riverdriver.JobSetStateInterrupted(id, job.ScheduledAt, max(job.Attempt-1, 0), nil))
}

// setState is River's own way to end an attempt, which heeds a cancellation that is pending.
func (tx Tx) setState(p *riverdriver.JobSetStateIfRunningParams) error {
	_, err := tx.executor.JobSetStateIfRunningMany(tx.ctx, &riverdriver.JobSetStateIfRunningManyParams{
		ID: []int64{p.ID}, Attempt: []*int{p.Attempt}, ErrData: [][]byte{p.ErrData}, FinalizedAt: []*time.Time{p.FinalizedAt},
		MetadataDoMerge: []bool{false}, MetadataUpdates: [][]byte{nil}, ScheduledAt: []*time.Time{p.ScheduledAt},
		Schema: tx.db.schema, State: []rivertype.JobState{p.State},
	})
	return err
}

// Jobs returns those of the jobs that still exist.
func (c Conn) Jobs(ids ...int64) ([]*rivertype.JobRow, error) {
	return c.executor.JobGetByIDMany(c.ctx, &riverdriver.JobGetByIDManyParams{ID: ids, Schema: c.db.schema})
}
