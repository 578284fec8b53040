package room

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/terms"
)

// How long a ledger gets to answer, so that a node that hangs is tried again.
const (
	readTime = 30 * time.Second
	stepTime = 15 * time.Minute // a transaction may be slow to land
)

// finished is the wait by which a step ends its loop.
const finished time.Duration = -1

// overtaken are the refusals of a message that was right for the match as it was last read.
var overtaken = []error{
	deploy.ErrSettled, deploy.ErrMatchOver, deploy.ErrTooEarly, deploy.ErrTooLate, deploy.ErrNothingOwed, deploy.ErrSecretOwed,
}

// A loop repeats a step that reads a match and does the one thing that is due. Nothing but the
// ledger says what has been done, so a lost reply, a restart and another sender are all alike.
type loop struct {
	poll    time.Duration   // the longest wait after a step that went well
	wake    <-chan struct{} // cuts a wait short
	trouble func(error)     // told of each failed step, and with nil of the next that goes well
}

// run returns when a step waits for finished, or the context ends. After an error it waits longer each time.
func (l loop) run(ctx context.Context, step func(context.Context) (wait time.Duration, err error)) error {
	retry := backoff.ExponentialBackOff{InitialInterval: l.poll / 20, MaxInterval: 4 * l.poll, Multiplier: 2, RandomizationFactor: 0.25}
	for failing := false; ; {
		stepping, cancel := context.WithTimeout(ctx, stepTime)
		wait, err := step(stepping)
		cancel()
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case err != nil:
			wait = retry.NextBackOff()
			if !slices.ContainsFunc(overtaken, func(target error) bool { return errors.Is(err, target) }) {
				failing = true
				l.trouble(err)
			}
		default:
			retry.Reset()
			if failing {
				failing = false
				l.trouble(nil)
			}
		}
		if wait == finished {
			return nil
		}
		if err == nil {
			wait = min(wait, l.poll)
		}
		select {
		case <-time.After(wait):
		case <-l.wake:
		case <-ctx.Done():
		}
	}
}

// readMatch returns a match, and the ledger's time from before it was read.
func readMatch(ctx context.Context, ledger deploy.Ledger, id terms.MatchID) (match deploy.Match, now int64, err error) {
	ctx, cancel := context.WithTimeout(ctx, readTime)
	defer cancel()
	if now, err = ledger.Now(ctx); err == nil {
		match, err = ledger.Match(ctx, id)
	}
	return match, now, err
}

// unwatched returns how long a match can go unwatched: until the next of these times, and for no more
// than a quarter of the period in which a secret must be given.
func unwatched(match deploy.Match, now int64, times ...int64) time.Duration {
	wait := time.Duration(match.Terms.Deadlines.Secret) * time.Second / 4
	for _, at := range times {
		if at > now {
			wait = min(wait, time.Duration(at-now)*time.Second)
		}
	}
	return wait
}
