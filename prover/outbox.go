package prover

import (
	"context"
	"errors"
	"sync"
)

var errRecalled = errors.New("a reorg came while the message was on its way")

// An outbox is the messages that are on their way to a ledger.
type outbox struct {
	mutex   sync.Mutex
	cancels map[*context.CancelCauseFunc]struct{}
}

// crowded reports whether messages hold half of a settler's jobs. The rest are kept for watching and posting.
func (o *outbox) crowded() bool {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	return len(o.cancels) >= settlements/2
}

// send returns errRecalled if recall cuts it short.
func (o *outbox) send(ctx context.Context, message func(context.Context) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	o.mutex.Lock()
	if o.cancels == nil {
		o.cancels = map[*context.CancelCauseFunc]struct{}{}
	}
	o.cancels[&cancel] = struct{}{}
	o.mutex.Unlock()
	defer func() {
		o.mutex.Lock()
		defer o.mutex.Unlock()
		delete(o.cancels, &cancel)
		cancel(nil)
	}()
	err := message(ctx)
	if err != nil && errors.Is(context.Cause(ctx), errRecalled) {
		return errRecalled
	}
	return err
}

// recall gives up every message. A reorg takes back the account's nonces too, so a transaction that was
// signed before it waits for others that are gone, and all that would replace them wait behind it.
func (o *outbox) recall() {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	for cancel := range o.cancels {
		(*cancel)(errRecalled)
	}
}
