package prover

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/riverqueue/river/rivertype"

	"github.com/tickproof/tickproof/prover/internal/queuedb"
	"github.com/tickproof/tickproof/terms"
)

// MaxJobs is the most that [Queue.Jobs] returns at once.
const MaxJobs = 1000

// A JobKind says what a job does.
type JobKind string

// A round has a job for each chunk, and one more once it is signed.
const (
	ProveJob  JobKind = "prove"
	SettleJob JobKind = "settle"
)

// A JobState is how a job stands.
type JobState string

// The states of a job.
const (
	Waiting   JobState = "waiting"  // for a worker, its proofs, its turn or another try
	Running   JobState = "running"  // in some process
	Watching  JobState = "watching" // for a reorg: its round has settled, or its match has ended
	Done      JobState = "done"
	Failed    JobState = "failed"
	Cancelled JobState = "cancelled"
)

// JobStates returns all of them.
func JobStates() []JobState { return []JobState{Waiting, Running, Watching, Done, Failed, Cancelled} }

// A Job is a chunk to prove, or a round to settle.
type Job struct {
	ID       int64     `json:"id"`
	Kind     JobKind   `json:"kind"`
	State    JobState  `json:"state"`
	Game     string    `json:"game"`
	Round    RoundID   `json:"round"`
	Chunk    *int      `json:"chunk,omitempty"` // its number; nil for a settlement
	Priority int       `json:"priority"`        // from 1, which goes first, to 4
	Failures int       `json:"failures"`        // attempts that have failed, in all
	Created  time.Time `json:"created"`
	Worker   string    `json:"worker,omitempty"`  // the last process that took it
	Problem  string    `json:"problem,omitempty"` // what holds it up, or else its last failure
}

// A JobFilter chooses jobs. The zero value takes the first [MaxJobs].
type JobFilter struct {
	States   []JobState // any of these
	Instance terms.Felt // of their match
	After    int64      // the ID that the last page ended with
	Limit    int
}

// jobRows has each job with its round. The cases must come in this order: a watcher runs now and then.
const jobRows = `(SELECT j.id, j.queue, j.state AS river_state, j.created_at, r.id AS round, r.chain, r.game, r.instance, r.number, r.keys,
		c.number AS chunk, CASE WHEN c.id IS NULL THEN r.trouble ELSE '' END AS trouble,
		CASE WHEN j.state = 'completed' THEN 'done' WHEN j.state = 'discarded' THEN 'failed' WHEN j.state = 'cancelled' THEN 'cancelled'
			WHEN c.id IS NULL AND r.concluded IS NOT NULL THEN 'watching' WHEN j.state = 'running' THEN 'running' ELSE 'waiting' END AS state
	FROM river_job j LEFT JOIN chunks c ON c.job = j.id LEFT JOIN rounds s ON s.job = j.id JOIN rounds r ON r.id = coalesce(c.round, s.id)) AS jobs`

// Jobs lists jobs, oldest first.
func (q *Queue) Jobs(ctx context.Context, filter JobFilter) ([]Job, error) {
	if filter.Limit < 0 || filter.Limit > MaxJobs {
		return nil, fmt.Errorf("a limit of %d jobs is outside 1..%d", filter.Limit, MaxJobs)
	}
	condition, args := "id > $1", []any{filter.After, cmp.Or(filter.Limit, MaxJobs)}
	if !filter.Instance.IsZero() {
		condition, args = condition+" AND instance = $3", append(args, filter.Instance.String())
	}
	var states []string
	for _, state := range filter.States {
		if !slices.Contains(JobStates(), state) {
			return nil, fmt.Errorf("no job is %.40q: the states are %v", state, JobStates())
		}
		args = append(args, string(state))
		states = append(states, fmt.Sprint("$", len(args)))
	}
	if states != nil {
		condition += " AND state IN (" + strings.Join(states, ", ") + ")"
	}
	return q.list(ctx, condition+" ORDER BY id LIMIT $2", args...)
}

func (q *Queue) list(ctx context.Context, condition string, args ...any) ([]Job, error) {
	jobs, ids, places := []Job{}, []int64{}, map[int64]int{}
	var job Job
	var keys KeyID
	var chain, game, instance string
	var chunk int
	err := q.db.Conn(ctx).Each("SELECT id, queue, state, chain, game, instance, number, keys, coalesce(chunk, -1), trouble FROM "+jobRows+" WHERE "+condition, args,
		[]any{&job.ID, &job.Kind, &job.State, &chain, &game, &instance, &job.Round.Number, queuedb.JSON(&keys), &chunk, &job.Problem}, func() error {
			if job.Game, job.Chunk = keys.Game, nil; chunk >= 0 {
				job.Chunk = new(chunk)
			}
			err := errors.Join(job.Round.Chain.UnmarshalText([]byte(chain)),
				job.Round.Match.Game.UnmarshalText([]byte(game)), job.Round.Match.Instance.UnmarshalText([]byte(instance)))
			places[job.ID] = len(jobs)
			jobs, ids = append(jobs, job), append(ids, job.ID)
			return err
		})
	if err != nil || len(jobs) == 0 {
		return jobs, err
	}
	rows, err := q.db.Conn(ctx).Jobs(ids...)
	for _, row := range rows {
		job := &jobs[places[row.ID]]
		job.Priority, job.Failures, job.Created, job.Worker = row.Priority, len(row.Errors), row.CreatedAt, lastWorker(row)
		if job.Problem == "" || row.FinalizedAt != nil {
			job.Problem = lastFailure(row)
		}
	}
	return jobs, err
}

func lastWorker(row *rivertype.JobRow) string {
	if len(row.AttemptedBy) == 0 {
		return ""
	}
	return row.AttemptedBy[len(row.AttemptedBy)-1]
}

func lastFailure(row *rivertype.JobRow) string {
	if len(row.Errors) == 0 {
		return ""
	}
	return row.Errors[len(row.Errors)-1].Error
}

// whyOver says why a job failed, or that it was cancelled.
func whyOver(db queuedb.Conn, job int64) (string, error) {
	rows, err := db.Jobs(job)
	if len(rows) == 0 || rows[0].State == rivertype.JobStateCancelled {
		return "it was cancelled", err
	}
	return lastFailure(rows[0]), nil
}
