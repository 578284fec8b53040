package follow_test

import (
	"context"
	"errors"
	"flag"
	"math/rand/v2"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/indexer/internal/follow"
	"github.com/tickproof/tickproof/indexer/internal/indextest"
	"github.com/tickproof/tickproof/indexer/internal/store"
	"github.com/tickproof/tickproof/indexer/model"
)

var seeds = flag.Uint64("seeds", 2, "how many random histories to try on each engine")

var errOutage = errors.New("the node is down")

// A hooked source calls a function before each request for events, which fails if that does.
type hooked struct {
	follow.Source
	before func(context.Context) error
}

func (h hooked) Events(ctx context.Context, after deploy.Cursor, limit int) ([]deploy.Event, deploy.Cursor, error) {
	if err := h.before(ctx); err != nil {
		return nil, after, err
	}
	return h.Source.Events(ctx, after, limit)
}

func mine(chain *indextest.Chain, blocks, transactions int) {
	for range blocks {
		chain.Mine(transactions)
	}
}

func position(t *testing.T, s *store.Store) store.Position {
	at, err := s.Position(t.Context())
	require.NoError(t, err)
	return at
}

// requireIndexOf compares a database with one on SQLite that has only ever had the events.
func requireIndexOf(t *testing.T, events []deploy.Event, dsn string) {
	t.Helper()
	scratch := indextest.SQLite(t)
	indextest.Fill(t, indextest.Open(t, scratch), events)
	indextest.RequireSame(t, indextest.Dump(t, indextest.SQL(t, scratch)), indextest.Dump(t, indextest.SQL(t, dsn)))
}

func TestRandomReorgsAndFaultsLeaveWhatIndexingAfreshDoes(t *testing.T) {
	indextest.EachEngine(t, func(t *testing.T, engine indextest.Engine) {
		for seed := range *seeds {
			dsn, chain := engine(t), indextest.NewChain(indextest.Options{Seed: seed, Players: 10, Games: indextest.SmallGames(), Turns: int(seed % 2 * 3)})
			random := rand.New(rand.NewPCG(seed, 0))
			var mu sync.Mutex
			var cancel context.CancelFunc
			calm := false
			grow := func(blocks int) {
				for range blocks {
					if chain.Mine(random.IntN(6)); random.IntN(10) == 0 {
						chain.Mine(1, deploy.Event{Change: deploy.Unreadable{Reason: "noise"}})
					}
				}
			}
			// Faults strike between any two requests, and so also in the search for a fork.
			source := hooked{chain, func(context.Context) error {
				mu.Lock()
				defer mu.Unlock()
				switch n := random.IntN(40); {
				case calm:
				case n == 0:
					return errOutage
				case n == 1:
					cancel()
				case n == 2:
					chain.Lag(random.IntN(10))
				case n < 8:
					chain.Lag(0)
				case n == 8:
					chain.Abort(random.IntN(4))
					grow(random.IntN(5))
				}
				return nil
			}}
			stores := []*store.Store{indextest.Open(t, dsn), indextest.Open(t, dsn)}
			for step := range 36 {
				depth := random.IntN(8)
				if random.IntN(15) == 0 {
					depth = random.IntN(150)
				}
				chain.Abort(depth)
				grow(random.IntN(depth + 16))

				var ctx context.Context
				ctx, cancel = context.WithCancel(t.Context())
				err := follow.New(stores[random.IntN(5)/4], source, follow.Options{}).Sync(ctx)
				cancel()
				if err != nil && !errors.Is(err, errOutage) && !errors.Is(err, deploy.ErrBehind) {
					require.ErrorIs(t, err, context.Canceled, "seed %d, step %d", seed, step)
				}
				if calm = step%12 == 11; calm {
					chain.Lag(0)
					for f := follow.New(stores[0], source, follow.Options{}); ; chain.Mine(0) {
						if err := f.Sync(t.Context()); !errors.Is(err, deploy.ErrBehind) {
							require.NoError(t, err)
							break
						}
					}
					requireIndexOf(t, chain.All(), dsn)
					calm = false
				}
			}
			require.Greater(t, position(t, stores[0]).Reorgs, int64(5))
		}
	})
}

func TestLagUndoesNothing(t *testing.T) {
	indextest.EachEngine(t, func(t *testing.T, engine indextest.Engine) {
		s, chain := indextest.Open(t, engine(t)), smallChain()
		f := follow.New(s, chain, follow.Options{})
		mine(chain, 40, 2)
		require.NoError(t, f.Sync(t.Context()))
		before := position(t, s)
		for _, lag := range []int{1, 2, 17, 39, 40} {
			chain.Lag(lag)
			require.ErrorIs(t, f.Sync(t.Context()), deploy.ErrBehind)
			require.Equal(t, before, position(t, s))
			require.False(t, f.Health(t.Context()).OK)
		}
		chain.Lag(0)
		require.NoError(t, f.Sync(t.Context()))
		require.Equal(t, before, position(t, s))
	})
}

func TestReorgToAShorterChain(t *testing.T) {
	indextest.EachEngine(t, func(t *testing.T, engine indextest.Engine) {
		dsn, chain := engine(t), smallChain()
		s := indextest.Open(t, dsn)
		f := follow.New(s, chain, follow.Options{})
		mine(chain, 40, 2)
		require.NoError(t, f.Sync(t.Context()))

		chain.Abort(20)
		require.ErrorIs(t, f.Sync(t.Context()), deploy.ErrBehind, "with no new block it looks like lag")
		chain.Mine(0)
		require.NoError(t, f.Sync(t.Context()))
		requireIndexOf(t, chain.All(), dsn)

		chain.Abort(100)
		chain.Mine(0)
		require.NoError(t, f.Sync(t.Context()))
		requireIndexOf(t, nil, dsn)
		games, err := s.Games(t.Context(), "", model.Paging{})
		require.NoError(t, err)
		require.Empty(t, games.Items)
		require.EqualValues(t, 2, f.Health(t.Context()).Reorgs)
	})
}

func TestAReorgOfEmptyBlocksUndoesNothing(t *testing.T) {
	s, chain := indextest.Open(t, indextest.SQLite(t)), smallChain()
	f := follow.New(s, chain, follow.Options{})
	mine(chain, 5, 2)
	mine(chain, 3, 0)
	require.NoError(t, f.Sync(t.Context()))
	chain.Abort(2)
	mine(chain, 3, 1)
	require.NoError(t, f.Sync(t.Context()))
	require.Zero(t, position(t, s).Reorgs)
	require.EqualValues(t, len(chain.All()), position(t, s).Events)
}

func TestIndexersThatShareADatabaseApplyEachEventOnce(t *testing.T) {
	indextest.EachEngine(t, func(t *testing.T, engine indextest.Engine) {
		dsn, chain := engine(t), smallChain()
		var followers []*follow.Follower
		for range 3 {
			followers = append(followers, follow.New(indextest.Open(t, dsn), chain, follow.Options{}))
		}
		for range 6 {
			chain.Abort(3)
			mine(chain, 10, 8)
			errs := make(chan error)
			for _, f := range followers {
				go func() { errs <- f.Sync(t.Context()) }()
			}
			require.NoError(t, errors.Join(<-errs, <-errs, <-errs))
		}
		requireIndexOf(t, chain.All(), dsn)
		require.EqualValues(t, 5, followers[0].Health(t.Context()).Reorgs)
	})
}
