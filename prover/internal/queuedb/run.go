package queuedb

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"
	"golang.org/x/time/rate"
)

const (
	maxBeat     = time.Second
	stopTimeout = 15 * time.Second
	warningGap  = 10 * time.Second
	never       = 100 * 365 * 24 * time.Hour
)

type client interface {
	Start(context.Context) error
	StopAndCancel(context.Context) error
}

// A Work does one job. It returns what a River worker would.
type Work func(context.Context, *rivertype.JobRow) error

// A Shift is what one process does on one of River's queues.
type Shift struct {
	Queue string
	Kinds map[string]Work // it takes no others
	Jobs  int             // at once
	Poll  time.Duration   // between looks for jobs of which it has not been told
	Lead  bool            // whether it may run River's upkeep, which brings back jobs that sleep for long
	Lease time.Duration   // after which a silent process loses its jobs
	Log   *slog.Logger
}

// Run works jobs until the context ends, and then hands back those that are under way.
// It outlasts an outage, and fails only if a newer release takes the database.
func (db *DB) Run(ctx context.Context, s Shift) error {
	var handedBack sync.Map
	workers := river.NewWorkers()
	for kind, work := range s.Kinds {
		river.AddWorkerArgs(workers, Args{kind}, &worker{db: db, shift: s, work: work, handedBack: &handedBack})
	}
	c, err := db.newClient(&river.Config{
		Schema: db.schema, Workers: workers, Queues: map[string]river.QueueConfig{s.Queue: {MaxWorkers: s.Jobs}},
		FetchOnlyKnownKinds: true, FetchCooldown: river.FetchCooldownMin, FetchPollInterval: max(s.Poll, river.FetchCooldownMin),
		LeaderElectionDisabled: !s.Lead, Logger: slog.New(warnings{s.Log.Handler(), &rate.Sometimes{Interval: warningGap}}),
		// River cannot tell a slow worker from a dead one, so leases do that. A job is deleted with its round.
		JobTimeout: -1, RescueStuckJobsAfter: never,
		CompletedJobRetentionPeriod: -1, CancelledJobRetentionPeriod: -1, DiscardedJobRetentionPeriod: -1,
	})
	if err != nil {
		return err
	}
	started := false
	var quiet time.Time // until then, others may still be reconnecting
	err = Every(ctx, s.beat(), s.Log, func() (err error) {
		if _, err = db.version(ctx); err == nil && time.Now().After(quiet) {
			err = db.rescue(ctx, s)
		}
		if err == nil && !started {
			err = c.Start(context.WithoutCancel(ctx))
			started = err == nil
		}
		if err != nil {
			quiet = time.Now().Add(s.Lease)
		}
		return err
	})
	if started {
		stopping, cancel := context.WithTimeout(context.WithoutCancel(ctx), stopTimeout)
		defer cancel()
		if c.StopAndCancel(stopping) != nil {
			s.Log.Warn("some jobs could not be handed back, and will be taken up when their leases end")
		}
		for id := range handedBack.Range { // River puts them last, where a round would wait behind every later one
			_ = db.Conn(stopping).Exec("UPDATE river_job SET scheduled_at = created_at WHERE id = $1 AND state = 'available'", id) // only their order is at stake
		}
	}
	if err != nil {
		return fmt.Errorf("%s: %w", db.Name, err)
	}
	return nil
}

func (s Shift) beat() time.Duration { return min(s.Lease/5, maxBeat) }

// Every repeats a chore until the context ends, or the chore returns [ErrNewer].
// It logs the first of a run of other errors.
func Every(ctx context.Context, period time.Duration, log *slog.Logger, chore func() error) error {
	for failing := false; ctx.Err() == nil; {
		err := chore()
		if errors.Is(err, ErrNewer) {
			return err
		}
		if err != nil && !failing && ctx.Err() == nil {
			log.Warn("the queue is held up, and keeps trying", "error", err)
		}
		failing = err != nil
		select {
		case <-time.After(period):
		case <-ctx.Done():
		}
	}
	return nil
}

// warnings keeps River's account of its own running out of the log, and most of its complaints in an outage.
type warnings struct {
	slog.Handler
	sometimes *rate.Sometimes
}

func (w warnings) Handle(ctx context.Context, record slog.Record) (err error) {
	w.sometimes.Do(func() { err = w.Handler.Handle(ctx, record) })
	return err
}

func (w warnings) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= slog.LevelWarn && w.Handler.Enabled(ctx, level)
}
