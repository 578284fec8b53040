package prover

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/tickproof/tickproof/circuits"
	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/prover/internal/queuedb"
	"github.com/tickproof/tickproof/terms"
)

// The defaults of [SettleOptions].
const (
	defaultPoll  = 5 * time.Second
	defaultWatch = time.Hour
	defaultKeep  = 7 * 24 * time.Hour
)

const (
	settlements = 32                     // at once
	gamesKept   = 256                    // of the ledger's, in memory
	briskPoll   = 100 * time.Millisecond // between looks at the database
	slowPolls   = 6                      // between looks at a round that has settled, and between clearings
	afterWatch  = time.Minute            // for which a round stays, so that a waiter sees how it ended
)

// SettleOptions say how closely a ledger is followed. The zero value has the defaults.
type SettleOptions struct {
	Poll  time.Duration // between looks at the match of a round that is waiting; by default 5 seconds
	Watch time.Duration // for which a settled round is kept and looked at, to be sent again after a reorg; by default an hour
	Keep  time.Duration // for which a round that failed or was cancelled is kept; by default a week
}

// The kind of a settlement's job names its chain, so that one queue can serve several ledgers.
func settleKind(chain terms.Felt) string { return string(SettleJob) + ":" + chain.String() }

type settler struct {
	*Queue
	SettleOptions
	ledger deploy.Ledger
	games  *lru.Cache[terms.Felt, registered]
	outbox outbox
	unread map[string]unread // by address; only verify uses it
}

// registered is a game as the ledger has it. Workers can write to the database, so proofs are held to this.
type registered struct {
	deploy.Game
	key *circuits.VerifyingKey
}

// Settle verifies the proofs of the ledger's rounds, posts and settles them, and clears away what is finished,
// until the context ends. It then returns nil. It outlasts an outage of the ledger or the database.
// Several processes may run it at once, each with an account of its own.
func (q *Queue) Settle(ctx context.Context, ledger deploy.Ledger, options SettleOptions) error {
	options = SettleOptions{cmp.Or(options.Poll, defaultPoll), cmp.Or(options.Watch, defaultWatch), cmp.Or(options.Keep, defaultKeep)}
	if ledger == nil {
		return errors.New("settling needs a ledger")
	}
	if min(options.Poll, options.Watch, options.Keep) < time.Millisecond {
		return fmt.Errorf("every period must be a millisecond or more: %+v", options)
	}
	s := &settler{Queue: q, SettleOptions: options, ledger: ledger, unread: map[string]unread{}}
	s.games, _ = lru.New[terms.Felt, registered](gamesKept) // fails only for a size below 1

	var chores sync.WaitGroup
	defer chores.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	every := func(period time.Duration, chore func(context.Context) error) {
		chores.Go(func() { _ = queuedb.Every(ctx, period, q.log, func() error { return chore(ctx) }) })
	}
	brisk := min(s.Poll, briskPoll)
	every(brisk, s.verify)
	every(brisk, s.rouse)
	every(slowPolls*s.Poll, s.clear)
	return q.db.Run(ctx, queuedb.Shift{
		Queue: string(SettleJob), Kinds: map[string]queuedb.Work{settleKind(ledger.Chain()): s.work},
		Jobs: settlements, Poll: brisk, Lead: true, Lease: q.lease, Log: q.log,
	})
}

func (s *settler) game(ctx context.Context, address terms.Felt) (game registered, err error) {
	game, ok := s.games.Get(address)
	if ok {
		return game, nil
	}
	ctx, cancel := context.WithTimeout(ctx, readTime)
	defer cancel()
	if game.Game, err = s.ledger.Game(ctx, address); err != nil {
		return game, err
	}
	if game.key, err = s.ledger.VerifyingKey(ctx, address); err == nil {
		s.games.Add(address, game)
	}
	return game, err
}

// rouse cuts short the sleep of each job that has something to do. One that is running is left for the
// next time, as it may have looked too early.
func (s *settler) rouse(ctx context.Context) error {
	return s.db.Conn(ctx).Exec(`UPDATE river_job SET state = 'available', scheduled_at = {now}, finalized_at = NULL
		WHERE id IN (SELECT job FROM rounds WHERE woken) AND (state IN ('scheduled', 'completed') OR state = 'available' AND scheduled_at > {now})`)
}

// clear forgets the rounds that have been watched or kept for long enough, and those that were never signed.
func (s *settler) clear(ctx context.Context) error {
	const finished = `SELECT id FROM river_job WHERE queue = 'settle' AND (state = 'completed' AND {ms finalized_at} < {clock} - $1
		OR state IN ('discarded', 'cancelled') AND {ms finalized_at} < {clock} - $2)`
	periods := []any{afterWatch.Milliseconds(), s.Keep.Milliseconds()}
	ids, err := s.db.Conn(ctx).IDs("SELECT id FROM rounds WHERE expires < {clock} UNION SELECT id FROM rounds WHERE job IN ("+finished+")", periods...)
	for i := 0; i < len(ids) && err == nil; i++ {
		err = s.changing(ctx, ids[i], func(h *held) error {
			still, err := h.tx.IDs("SELECT id FROM rounds WHERE id = $3 AND (expires < {clock} OR EXISTS ("+finished+" AND id = rounds.job))",
				append(periods, h.id)...)
			if len(still) == 0 {
				return err
			}
			return h.forget()
		})
	}
	return err
}

// changing runs work in a transaction that holds a round, unless the round is gone.
func (q *Queue) changing(ctx context.Context, round int64, work func(*held) error) error {
	return q.db.Write(ctx, func(tx queuedb.Tx) error { return holding(tx, "id = $1", []any{round}, work) })
}
