package follow_test

import (
	"context"
	"log/slog"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/indexer/internal/follow"
	"github.com/tickproof/tickproof/indexer/internal/indextest"
	"github.com/tickproof/tickproof/indexer/model"
)

func smallChain() *indextest.Chain {
	return indextest.NewChain(indextest.Options{Games: indextest.SmallGames()})
}

// run runs a follower until the returned function is called.
func run(t *testing.T, f *follow.Follower) (stop func()) {
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan error)
	go func() { ended <- f.Run(ctx) }()
	return func() {
		cancel()
		require.NoError(t, <-ended)
	}
}

func await(t *testing.T, f *follow.Follower, condition func(model.Health) bool) {
	t.Helper()
	require.Eventually(t, func() bool { return condition(f.Health(t.Context())) }, 2*time.Minute, 5*time.Millisecond)
}

func TestAnOutageOfTheLedgerIsRetriedEverMoreSlowlyAndCountsAsLag(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dsn, chain := indextest.SQLite(t), smallChain()
		var down, hung atomic.Bool
		var requests atomic.Int64
		var log strings.Builder
		f := follow.New(indextest.Open(t, dsn), hooked{chain, func(context.Context) error {
			for requests.Add(1); hung.Load(); {
				time.Sleep(time.Second)
			}
			if down.Load() {
				return errOutage
			}
			return nil
		}}, follow.Options{Ledger: "starknet", Log: slog.New(slog.NewTextHandler(&log, nil))})
		after := func(d time.Duration) model.Health {
			time.Sleep(d)
			synctest.Wait()
			return f.Health(t.Context())
		}
		require.False(t, after(0).OK, "it has not looked yet")
		mine(chain, 5, 3)
		stop := run(t, f)
		require.Equal(t, model.Health{OK: true, Ledger: "starknet", Chain: indextest.ChainID, Events: int64(len(chain.All()))}, after(time.Second))

		down.Store(true)
		requests.Store(0)
		mine(chain, 5, 3)
		health := after(5 * time.Minute)
		require.False(t, health.OK)
		require.Equal(t, "the ledger cannot be read: see the indexer's log", health.Error)
		require.InDelta(t, 300, health.LagSeconds, 1)
		require.InDelta(t, 30, requests.Load(), 15, "where polling would make 600")

		down.Store(false)
		require.Zero(t, after(time.Minute).LagSeconds)
		requireIndexOf(t, chain.All(), dsn)

		hung.Store(true)
		require.InDelta(t, 10, after(10*time.Second).LagSeconds, 1)
		require.Contains(t, after(time.Minute).Error, "has not answered for")
		hung.Store(false)
		require.True(t, after(2*time.Second).OK)
		stop()
		require.Equal(t, 1, strings.Count(log.String(), errOutage.Error()))
	})
}

func TestLagWhileCatchingUpIsTheLedgersTimeSinceTheLastEventStored(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		chain, gate := smallChain(), make(chan struct{})
		mine(chain, 60, 10)
		events := chain.All()
		now, err := chain.Now(t.Context())
		require.NoError(t, err)
		f := follow.New(indextest.Open(t, indextest.SQLite(t)), hooked{chain, func(ctx context.Context) error {
			select {
			case <-gate:
			case <-ctx.Done():
			}
			return ctx.Err()
		}}, follow.Options{})
		defer run(t, f)()
		for _, stored := range []int{deploy.MaxEvents, 2 * deploy.MaxEvents} {
			gate <- struct{}{}
			synctest.Wait()
			health := f.Health(t.Context())
			require.True(t, health.OK)
			require.EqualValues(t, stored, health.Events)
			require.EqualValues(t, now-events[stored-1].Time, health.LagSeconds)
		}
		close(gate)
		synctest.Wait()
		require.Zero(t, f.Health(t.Context()).LagSeconds)
	})
}

// flood is a ledger that never runs out of events.
type flood struct {
	follow.Source
	served *atomic.Int64
}

func (f flood) Events(_ context.Context, _ deploy.Cursor, limit int) ([]deploy.Event, deploy.Cursor, error) {
	f.served.Add(int64(limit))
	return make([]deploy.Event, limit), "more", nil
}

func TestItReadsOnlySoFarAheadOfAStuckDatabase(t *testing.T) {
	indextest.EachEngine(t, func(t *testing.T, engine indextest.Engine) {
		dsn, source := engine(t), flood{smallChain(), new(atomic.Int64)}
		f := follow.New(indextest.Open(t, dsn), source, follow.Options{})
		lock, err := indextest.SQL(t, dsn).Begin()
		require.NoError(t, err)
		_, err = lock.Exec("UPDATE progress SET events = events")
		require.NoError(t, err)

		stop := run(t, f)
		require.Eventually(t, func() bool { return source.served.Load() >= 10_000 }, time.Minute, time.Millisecond)
		require.Never(t, func() bool { return source.served.Load() > 20_000 }, 200*time.Millisecond, 10*time.Millisecond)
		require.Zero(t, f.Health(t.Context()).Events)
		require.NoError(t, lock.Rollback())
		stop()
	})
}

func TestAnOutageOfTheDatabaseLosesNothing(t *testing.T) {
	indextest.EachEngine(t, func(t *testing.T, engine indextest.Engine) {
		dsn, chain := engine(t), smallChain()
		db, postgres, ours := indextest.SQL(t, dsn), strings.HasPrefix(dsn, "postgres"), dsn
		if postgres {
			ours += "&application_name=" + indextest.Rows(t, db, "SELECT current_schema()")[0]
		}
		f := follow.New(indextest.Open(t, ours), chain, follow.Options{Poll: time.Millisecond})
		defer run(t, f)()
		caughtUp := func(h model.Health) bool { return h.OK && h.Events == int64(len(chain.All())) }
		for _, table := range []string{"notices", "progress"} {
			mine(chain, 10, 3)
			await(t, f, caughtUp)
			if postgres {
				require.NotEmpty(t, indextest.Rows(t, db, "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = current_schema()"))
			}
			_, err := db.Exec("ALTER TABLE " + table + " RENAME TO away")
			require.NoError(t, err)
			mine(chain, 10, 3)
			await(t, f, func(h model.Health) bool {
				return !h.OK && strings.HasPrefix(h.Error, "the database") && h.Events > 0 && h.LagSeconds > 0
			})
			_, err = db.Exec("ALTER TABLE away RENAME TO " + table)
			require.NoError(t, err)
		}
		await(t, f, caughtUp)
		requireIndexOf(t, chain.All(), dsn)
	})
}
