package follow

import (
	"context"
	"sync"
	"time"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/indexer/internal/store"
)

// A page is one or more answers from the source.
type page struct {
	events []deploy.Event
	next   deploy.Cursor
	last   bool      // the ledger had no more
	until  time.Time // the ledger had no other events before this, by our clock
}

// forward stores pages while it fetches more. It returns the position that it reached, even with an error.
func (f *Follower) forward(ctx context.Context, at store.Position) (store.Position, error) {
	var fetcher sync.WaitGroup
	defer fetcher.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	var fetchErr error
	pages, from := make(chan page, readAhead), at.Cursor
	fetcher.Go(func() {
		defer close(pages)
		fetchErr = f.fetch(ctx, from, pages)
	})
	for batch := range pages {
		for range len(pages) {
			p := <-pages
			p.events = append(batch.events, p.events...)
			batch = p
		}
		if len(batch.events) > 0 || batch.next != at.Cursor {
			next, err := f.store.Advance(ctx, at, batch.events, batch.next)
			if err != nil {
				return at, err
			}
			if passed := next.Unreadable - at.Unreadable; passed > 0 {
				f.options.Log.Warn("events could not be decoded, and are kept in the table unreadable", "count", passed)
			}
			at = next
		}
		f.pulse.progress(at, batch.until, batch.last)
	}
	return at, fetchErr
}

// fetch sends pages up to the end of the ledger, and waits whenever the channel is full.
func (f *Follower) fetch(ctx context.Context, cursor deploy.Cursor, pages chan<- page) error {
	for {
		asked := time.Now()
		events, next, err := f.source.Events(ctx, cursor, deploy.MaxEvents)
		if err != nil {
			return err
		}
		// Clipped, as a batch appends to it and the source may still own it.
		p := page{events: events[:len(events):len(events)], next: next, last: len(events) < deploy.MaxEvents, until: asked}
		if !p.last {
			f.pulse.behind()
			now, err := f.source.Now(ctx)
			if err != nil {
				return err
			}
			p.until = before(asked, now-events[len(events)-1].Time)
		}
		select {
		case pages <- p:
		case <-ctx.Done():
			return ctx.Err()
		}
		if cursor = next; p.last {
			return nil
		}
	}
}

// before returns a time so many seconds earlier. It is never later, and never overflows.
func before(t time.Time, seconds int64) time.Time {
	return t.Add(-time.Duration(min(max(seconds, 0), 1<<32)) * time.Second)
}
