package follow

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/indexer/internal/store"
	"github.com/tickproof/tickproof/indexer/model"
)

const (
	grace        = 5 * time.Second // that a look at the ledger may take before it counts as lag
	stalled      = time.Minute     // with neither progress nor an error
	storeTimeout = 2 * time.Second
)

// A pulse is what a follower knows of how it is doing.
type pulse struct {
	mu       sync.Mutex
	started  time.Time
	at       store.Position
	until    time.Time // the store has every event from before this
	moved    time.Time // when a page was last stored, or found to be empty
	caughtUp bool
	err      error
}

func (p *pulse) update(change func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	change()
}

// resume takes an index that this process has not yet added to as complete up to its last event.
func (p *pulse) resume(at store.Position, lastEvent int64) {
	p.update(func() {
		if p.at = at; p.until.IsZero() && at.Events > 0 {
			p.until = before(p.started, p.started.Unix()-lastEvent)
		}
	})
}

func (p *pulse) progress(at store.Position, until time.Time, caughtUp bool) {
	p.update(func() { p.at, p.until, p.moved, p.caughtUp, p.err = at, until, time.Now(), caughtUp, nil })
}

func (p *pulse) behind()                  { p.update(func() { p.caughtUp = false }) }
func (p *pulse) rewind(at store.Position) { p.update(func() { p.at, p.caughtUp = at, false }) }
func (p *pulse) fail(err error)           { p.update(func() { p.err, p.caughtUp = err, false }) }

func (p *pulse) lastProgress() (moved time.Time) {
	p.update(func() { moved = p.moved })
	return moved
}

// Health says how the follower is doing. It asks nothing of the ledger. Its error is fit for
// strangers: the cause, which may name a path or a host, is only in the log.
//
// The lag is the age of the latest moment up to which the store is known to have every event, so
// it grows through an outage even if the ledger turns out to have been idle.
func (f *Follower) Health(ctx context.Context) model.Health {
	ctx, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	at, err := f.store.Position(ctx)

	p := &f.pulse
	p.mu.Lock()
	defer p.mu.Unlock()
	if err != nil {
		at = p.at
	}
	h := model.Health{Ledger: f.options.Ledger, Chain: f.store.Chain(), Events: at.Events, Unreadable: at.Unreadable, Reorgs: at.Reorgs}
	idle := time.Since(p.moved)
	switch {
	case err != nil:
		h.Error = "the database does not answer: see the indexer's log"
	case errors.Is(p.err, deploy.ErrBehind):
		h.Error = "the node's chain is shorter than the index: it lags, is being reorganised, or has been started afresh"
	case errors.Is(p.err, deploy.ErrBadCursor):
		h.Error = "the index is of another ledger: name another database, or delete this one to index afresh"
	case errors.As(p.err, new(ledgerError)):
		h.Error = "the ledger cannot be read: see the indexer's log"
	case p.err != nil:
		h.Error = "the database cannot be written: see the indexer's log"
	case p.moved.IsZero():
		h.Error = "the ledger has not answered yet"
	case idle > f.options.Poll+stalled:
		h.Error = fmt.Sprintf("the ledger or the database has not answered for %v", idle.Round(time.Second))
	}
	h.OK = h.Error == ""
	switch {
	case p.until.IsZero():
		h.LagSeconds = time.Since(p.started).Seconds()
	case !h.OK || !p.caughtUp || idle > f.options.Poll+grace:
		h.LagSeconds = time.Since(p.until).Seconds()
	}
	return h
}

// A ledgerError is one from the source, and not from the store.
type ledgerError struct{ error }

func (e ledgerError) Unwrap() error { return e.error }

// blamed is a source whose errors are each a ledgerError.
type blamed struct{ source Source }

func blame(err error) error {
	if err == nil {
		return nil
	}
	return ledgerError{err}
}

func (b blamed) Now(ctx context.Context) (int64, error) {
	now, err := b.source.Now(ctx)
	return now, blame(err)
}

func (b blamed) Events(ctx context.Context, after deploy.Cursor, limit int) ([]deploy.Event, deploy.Cursor, error) {
	events, next, err := b.source.Events(ctx, after, limit)
	return events, next, blame(err)
}
