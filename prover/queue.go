package prover

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/tickproof/tickproof/internal/guard"
	"github.com/tickproof/tickproof/prover/internal/queuedb"
)

const (
	defaultLease = 15 * time.Second
	minLease     = 100 * time.Millisecond
)

var (
	// ErrHopeless says that a round will not settle unless something about it is changed.
	// Any other error of a call that takes a round is the database's, and may pass.
	ErrHopeless = errors.New("the round cannot be settled")

	// ErrNotFound says that a round or a job was never in the queue, or has been cleared away.
	ErrNotFound = errors.New("it is not in the queue")

	// ErrNotQueue refuses a database that holds something else.
	ErrNotQueue = queuedb.ErrNotQueue

	// ErrNewer refuses a database of a newer format.
	ErrNewer = queuedb.ErrNewer
)

// Options are for all that a process does with a queue.
type Options struct {
	// Log is told what is proved, sent and tried again. Nil is silent.
	Log *slog.Logger

	// Lease is how long another process may be silent before this one takes its jobs back: by default 15 seconds.
	// A live one renews its leases every second or sooner, however long a job takes.
	Lease time.Duration
}

// A Queue holds rounds until they have settled for good. It is safe for concurrent use,
// and any number of processes may have it open.
type Queue struct {
	db    *queuedb.DB
	log   *slog.Logger
	lease time.Duration
}

// Open opens the path of an SQLite file, or a postgres:// URL, and makes the queue if it is not there.
// In PostgreSQL it has the schema tickproof_queue, or NAME_queue if the URL has ?search_path=NAME.
func Open(ctx context.Context, database string, options Options) (*Queue, error) {
	lease := cmp.Or(options.Lease, defaultLease)
	if lease < minLease {
		return nil, fmt.Errorf("a lease of %v is too short: the least is %v", lease, minLease)
	}
	db, err := queuedb.Open(ctx, database)
	if err != nil {
		return nil, err
	}
	return &Queue{db, cmp.Or(options.Log, slog.New(slog.DiscardHandler)), lease}, nil
}

// Name returns the database's path, or its URL with no user or password.
func (q *Queue) Name() string { return q.db.Name }

// Close closes the database. Let [Queue.Prove] and [Queue.Settle] return first.
func (q *Queue) Close() error { return q.db.Close() }

func hopeless(cause error) error { return fmt.Errorf("%w: %w", ErrHopeless, cause) }

// playing runs a game's code, whose errors and panics are the round's own.
func playing(ctx context.Context, play func() error) error {
	if err := guard.Call(play); err != nil {
		return cmp.Or(ctx.Err(), hopeless(err))
	}
	return nil
}
