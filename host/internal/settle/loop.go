package settle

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
	stepTime = 15 * time.Minute // a long round takes many transactions
)

// Done is the wait by which a step ends its [Loop].
const Done time.Duration = -1

// overtaken are the refusals of a message that was right for the match as it was last read.
var overtaken = []error{
	deploy.ErrSettled, deploy.ErrMatchOver, deploy.ErrTooEarly, deploy.ErrTooLate, deploy.ErrNothingOwed, deploy.ErrSecretOwed,
}

// A Loop repeats a step that reads a match and does the one thing that is due. Nothing but the
// ledger says what has been done, so a lost reply, a restart and another sender are all alike.
type Loop struct {
	Poll    time.Duration   // the longest wait after a step that went well
	Wake    <-chan struct{} // cuts a wait short
	Trouble func(error)     // told of each failed step, and with nil of the next that goes well
}

// Run returns when a step waits for [Done], or the context ends. After an error it waits longer each time.
func (l Loop) Run(ctx context.Context, step func(context.Context) (wait time.Duration, err error)) error {
	retry := backoff.ExponentialBackOff{InitialInterval: l.Poll / 20, MaxInterval: 4 * l.Poll, Multiplier: 2, RandomizationFactor: 0.25}
	for failing := false; ; {
		stepping, cancel := context.WithTimeout(ctx, stepTime)
		wait, err := step(stepping)
		cancel()
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case err != nil:
			wait = retry.NextBackOff()
			if !isAny(err, overtaken) {
				failing = true
				l.Trouble(err)
			}
		default:
			retry.Reset()
			if failing {
				failing = false
				l.Trouble(nil)
			}
		}
		if wait == Done {
			return nil
		}
		if err == nil {
			wait = min(wait, l.Poll)
		}
		select {
		case <-time.After(wait):
		case <-l.Wake:
		case <-ctx.Done():
		}
	}
}

func isAny(err error, targets []error) bool {
	return slices.ContainsFunc(targets, func(target error) bool { return errors.Is(err, target) })
}

// Read returns a match, and the ledger's time from before it was read.
func Read(ctx context.Context, ledger deploy.Ledger, id terms.MatchID) (match deploy.Match, now int64, err error) {
	ctx, cancel := context.WithTimeout(ctx, readTime)
	defer cancel()
	if now, err = ledger.Now(ctx); err == nil {
		match, err = ledger.Match(ctx, id)
	}
	return match, now, err
}

// Wait returns how long a match can go unwatched: until the next of these times, and for no more
// than a quarter of the period in which a secret must be given.
func Wait(match deploy.Match, now int64, times ...int64) time.Duration {
	wait := time.Duration(match.Terms.Deadlines.Secret) * time.Second / 4
	for _, at := range times {
		if at > now {
			wait = min(wait, time.Duration(at-now)*time.Second)
		}
	}
	return wait
}
