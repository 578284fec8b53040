package follow

import (
	"context"
	"errors"
	"fmt"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/indexer/internal/store"
)

// back finds the last stored event that the ledger still has, and undoes the rest. verdict is what
// the ledger said of the store's cursor.
//
// It undoes only on the ledger's word that the first of them has been replaced. That the ledger
// lacks it is not enough, as a node that lags says the same; the error is then [deploy.ErrBehind].
func (f *Follower) back(ctx context.Context, at store.Position, verdict error) error {
	// The event numbered kept stands, and the one numbered lost does not. The cursor counts as one more event.
	kept, lost := int64(0), at.Events+1
	for stride := int64(1); lost-kept > 1; {
		// Most reorgs are shallow, so stride back from the end before halving.
		probe := max(lost-stride, (kept+lost)/2)
		switch err := f.stands(ctx, probe); {
		case err == nil:
			kept = probe
		case errors.Is(err, deploy.ErrReorged) || errors.Is(err, deploy.ErrBehind):
			lost, verdict, stride = probe, err, min(2*stride, at.Events)
		default:
			return err
		}
	}
	if !errors.Is(verdict, deploy.ErrReorged) {
		return verdict
	}
	if kept == at.Events {
		// Only blocks with no events can have gone, and the cursor must be in one of them.
		if last, err := f.store.Mark(ctx, kept); err != nil || last.Cursor == at.Cursor {
			return errors.Join(err, verdict)
		}
	}
	next, err := f.store.Rewind(ctx, at, kept)
	if err != nil {
		return err
	}
	if kept < at.Events {
		f.options.Log.Warn("events have left the ledger, and are undone", "undone", at.Events-kept, "kept", kept, "cause", verdict)
	}
	f.pulse.rewind(next)
	return nil
}

// stands returns nil if the ledger still has the stored event of a number.
func (f *Follower) stands(ctx context.Context, number int64) error {
	mark, err := f.store.Mark(ctx, number)
	if err != nil {
		return err
	}
	if mark.OnChain() {
		_, _, err := f.source.Events(ctx, mark.Cursor, 1)
		return err
	}
	// The embedded ledger's cursor is only a count, so the event itself must be compared.
	previous, err := f.store.Mark(ctx, number-1)
	if err != nil {
		return err
	}
	events, _, err := f.source.Events(ctx, previous.Cursor, 1)
	if errors.Is(err, deploy.ErrBadCursor) {
		// Either the ledger is shorter, or it refuses every cursor as another ledger's, which is no reason to undo anything.
		if err := f.sameLedger(ctx); err != nil {
			return err
		}
		return restored{number}
	}
	if err == nil && (len(events) == 0 || !mark.Is(events[0])) {
		return restored{number}
	}
	return err
}

// sameLedger returns [deploy.ErrBadCursor] if the source's first event has another cursor than the store's.
func (f *Follower) sameLedger(ctx context.Context) error {
	first, err := f.store.Mark(ctx, 1)
	if err != nil {
		return err
	}
	events, _, err := f.source.Events(ctx, "", 1)
	if err == nil && len(events) > 0 && events[0].Cursor != first.Cursor {
		return fmt.Errorf("the ledger was replaced, so index it into another database: %w", deploy.ErrBadCursor)
	}
	return err
}

// restored is the embedded ledger's reorg.
type restored struct{ event int64 }

func (r restored) Error() string {
	return fmt.Sprintf("the ledger no longer has event %d: its file was restored from an older copy", r.event)
}

func (restored) Unwrap() error { return deploy.ErrReorged }
