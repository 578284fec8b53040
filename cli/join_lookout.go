package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/terms"
)

// How often a lookout reads its match, and how long it waits for that. A client's shortest period is a minute.
const (
	filePoll = 250 * time.Millisecond
	nodePoll = 5 * time.Second
	lookWait = 20 * time.Second
)

// A lookout gives a player's secret when that is asked for on the ledger, which a host could keep quiet about.
type lookout struct {
	app    *app
	ledger *connection
	key    terms.PrivateKey

	vetted  atomic.Bool
	offered chan terms.Terms
	alone   chan error // takes why the host is no longer heard
	cancel  context.CancelFunc
	done    chan struct{}
}

// startLookout returns one that does nothing if there is no ledger.
func (a *app) startLookout(ctx context.Context, ledger *connection, key terms.PrivateKey) *lookout {
	l := &lookout{app: a, ledger: ledger, key: key, offered: make(chan terms.Terms, 1), alone: make(chan error, 1), done: make(chan struct{})}
	ctx, l.cancel = context.WithCancel(ctx)
	go func() {
		defer close(l.done)
		if ledger == nil {
			return
		}
		select {
		case <-ctx.Done():
		case agreed := <-l.offered:
			l.watch(ctx, agreed)
		}
	}()
	return l
}

// follow starts the watch, before the player signs the terms. A room has only one match.
func (l *lookout) follow(vetted terms.Terms) {
	if !l.vetted.Swap(true) {
		l.offered <- vetted
	}
}

// outlast waits until nobody can ask for a secret any more: a host's word that the room has ended does not end the match.
func (l *lookout) outlast(why error) {
	if l.vetted.Load() {
		l.alone <- why
		<-l.done
	}
}

func (l *lookout) stop() {
	l.cancel()
	<-l.done
}

func (l *lookout) watch(ctx context.Context, agreed terms.Terms) {
	seat, err := agreed.SeatOf(l.key.Public())
	if err != nil {
		return // a spectator has no secret
	}
	if err := l.ledger.requireAccount(); err != nil {
		l.app.progress.Say("warning: only the host can give this player's secret, if that is asked for on the ledger: %v", err)
		return
	}
	poll := filePoll
	if l.ledger.Node {
		poll = nodePoll
	}
	var alone error
	for told, failing := false, false; ; {
		live, err := l.look(ctx, agreed, seat)
		switch {
		case ctx.Err() != nil, err == nil && !live && alone != nil:
			return
		case err != nil && !failing:
			l.app.progress.Say("warning: the ledger is tried again: %s", l.app.discreet(err, nil))
		case err == nil && alone != nil && !told:
			told = true
			l.app.progress.Say("%s\nThe match has not ended, and a player who does not give a secret forfeits, so this keeps watching the ledger. Ctrl-C stops it.",
				l.app.discreet(alone, nil))
		}
		failing = err != nil
		select {
		case <-ctx.Done():
		case alone = <-l.alone:
		case <-time.After(poll):
		}
	}
}

// look gives the seat's secret if it is owed, and reports whether the match is still within its time.
func (l *lookout) look(ctx context.Context, agreed terms.Terms, seat int) (live bool, err error) {
	reading, cancel := context.WithTimeout(ctx, lookWait)
	defer cancel()
	now, err := l.ledger.Now(reading)
	if err != nil {
		return false, err
	}
	id := agreed.ID()
	match, err := l.ledger.Match(reading, id)
	if errors.Is(err, deploy.ErrUnknownMatch) {
		return now < agreed.Deadlines.JoinBy, nil // whoever has this player's signature can still open it
	} else if err != nil || match.Over() {
		return false, err
	}
	if slices.Contains(match.Owing(), seat) && now < match.SecretsDue {
		round := len(match.Rounds)
		reveal := terms.Reveal{Match: id, Round: round, Seat: seat, Secret: l.key.Secret(l.ledger.Chain(), id, round)}
		if err := l.ledger.send(ctx, func() error { return l.ledger.Give(ctx, reveal) }); err != nil {
			return true, fmt.Errorf("round %d: giving this player's secret: %w", round, err)
		}
		l.app.progress.Say("round %d: gave this player's secret, which was asked for on the ledger", round)
	}
	return now < match.Deadline, nil
}
