// Package follow keeps a store up with a ledger: make a [Follower], then [Follower.Run] or [Follower.Sync] it.
package follow

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/indexer/internal/store"
)

const (
	defaultPoll = 500 * time.Millisecond
	maxBackOff  = 15 * time.Second

	// readAhead is how many pages may wait for the database. Those that do are committed together.
	readAhead = 8
)

// A Source is the part of a [deploy.Ledger] that is followed. A page that is not full must be its last.
type Source interface {
	Now(ctx context.Context) (int64, error)
	Events(ctx context.Context, after deploy.Cursor, limit int) ([]deploy.Event, deploy.Cursor, error)
}

// Options may all be left zero.
type Options struct {
	Poll   time.Duration // between looks at a ledger that had nothing more; half a second by default
	Log    *slog.Logger  // for reorgs, outages and unreadable events
	Ledger string        // its kind, for [Follower.Health]
}

// A Follower is safe for concurrent use. Several may share a database.
type Follower struct {
	store   *store.Store
	source  Source
	options Options
	syncing chan struct{} // holds a token during a Sync
	pulse   pulse
}

// New returns a follower that has not yet looked at the ledger.
func New(s *store.Store, source Source, options Options) *Follower {
	if options.Poll <= 0 {
		options.Poll = defaultPoll
	}
	options.Log = cmp.Or(options.Log, slog.New(slog.DiscardHandler))
	return &Follower{store: s, source: blamed{source}, options: options, syncing: make(chan struct{}, 1), pulse: pulse{started: time.Now()}}
}

// Run follows the ledger until the context ends, and then returns nil. It outlasts any outage of
// the ledger or of the database, which it reports in the log and in [Follower.Health].
func (f *Follower) Run(ctx context.Context) error {
	retry := backoff.NewExponentialBackOff()
	retry.InitialInterval, retry.MaxInterval = f.options.Poll, max(f.options.Poll, maxBackOff)
	failing := ""
	for {
		wait, before := f.options.Poll, f.pulse.lastProgress()
		err := f.Sync(ctx)
		if ctx.Err() != nil {
			return nil
		}
		if err == nil || !f.pulse.lastProgress().Equal(before) {
			retry.Reset()
		}
		switch {
		case err != nil:
			if wait = retry.NextBackOff(); err.Error() != failing {
				failing = err.Error()
				f.options.Log.Warn("the indexer is held up, and will keep trying", "error", err)
			}
		case failing != "":
			failing = ""
			f.options.Log.Info("the indexer has caught up")
		}
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(wait):
		}
	}
}

// Sync returns once the store has every event, having undone any reorg. It gives up at the first
// failure of the ledger or of the database, and may then be called again.
func (f *Follower) Sync(ctx context.Context) error {
	select {
	case f.syncing <- struct{}{}:
		defer func() { <-f.syncing }()
	case <-ctx.Done():
		return ctx.Err()
	}
	for {
		done, err := f.attempt(ctx)
		if err != nil && !errors.Is(err, store.ErrMoved) {
			if ctx.Err() == nil {
				f.pulse.fail(err)
			}
			return err
		}
		if done {
			return nil
		}
	}
}

// attempt goes forward to the end of the ledger, or else back to where the store's events left it.
func (f *Follower) attempt(ctx context.Context) (done bool, err error) {
	at, err := f.store.Position(ctx)
	if err != nil {
		return false, err
	}
	last, err := f.store.Mark(ctx, at.Events)
	if err != nil {
		return false, err
	}
	f.pulse.resume(at, last.Time)
	if at.Events > 0 && !last.OnChain() {
		err = f.stands(ctx, at.Events) // its cursor would also fit a ledger that was restored and has grown again
	}
	if err == nil {
		at, err = f.forward(ctx, at)
	}
	if errors.Is(err, deploy.ErrReorged) || errors.Is(err, deploy.ErrBehind) {
		return false, f.back(ctx, at, err)
	}
	return err == nil, err
}
