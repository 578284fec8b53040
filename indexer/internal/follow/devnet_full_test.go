//go:build full

package follow_test

import (
	"encoding/json"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/deploy/starknet"
	"github.com/tickproof/tickproof/indexer/internal/follow"
	"github.com/tickproof/tickproof/indexer/internal/indextest"
	"github.com/tickproof/tickproof/indexer/internal/playtest"
	"github.com/tickproof/tickproof/indexer/model"
	"github.com/tickproof/tickproof/internal/devnet"
	"github.com/tickproof/tickproof/internal/pgtest"
)

func dial(t *testing.T, url string) *starknet.Ledger {
	ledger, err := starknet.Dial(t.Context(), url, starknet.Options{})
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, ledger.Close()) })
	return ledger
}

// A site is a devnet. Settling there is slow, so each engine's index follows the same history.
type site struct {
	*devnet.Devnet
	ledger *starknet.Ledger
}

func (s site) head(t *testing.T) int64 {
	number, err := s.Do(t, "starknet_blockNumber", nil).(json.Number).Int64()
	require.NoError(t, err)
	return number
}

func (s site) abortAfter(t *testing.T, block int64) {
	s.Do(t, "devnet_abortBlocks", map[string]any{"starting_block_id": map[string]any{"block_number": block + 1}})
}

// databases returns a new one on each engine that is there.
func databases(t *testing.T) []string {
	dsns := []string{indextest.SQLite(t)}
	if os.Getenv(pgtest.Variable) != "" || os.Getenv("CI") != "" {
		return append(dsns, pgtest.URL(t))
	}
	t.Logf("%s is not set, so only SQLite is tested", pgtest.Variable)
	return dsns
}

func (s site) requireIndexed(t *testing.T, dsn string) {
	t.Helper()
	index := openStore(t, dsn, s.ledger)
	require.Zero(t, position(t, index).Unreadable)
	indextest.RequireAgrees(t, index, s.ledger)
	requireAsFresh(t, dsn, s.ledger)
}

func TestOnDevnet(t *testing.T) {
	d := devnet.Start(t)
	s := site{d, dial(t, d.URL)}
	first := playtest.Open(t, s.ledger)
	first.Settle()
	t.Run("Reorg", func(t *testing.T) { s.testReorg(t, first) })
	t.Run("Faults", s.testFaults)
	t.Run("Kill", s.testKill)
	t.Run("ReorgPastTheRegistration", s.testDeepReorg)
}

func (s site) syncAll(t *testing.T, dsns []string, reorgs int64) {
	t.Helper()
	for _, dsn := range dsns {
		index := openStore(t, dsn, s.ledger)
		require.NoError(t, follow.New(index, s.ledger, follow.Options{}).Sync(t.Context()))
		require.Equal(t, reorgs, position(t, index).Reorgs)
		s.requireIndexed(t, dsn)
	}
}

func (s site) testReorg(t *testing.T, first *playtest.Match) {
	dsns, fork := databases(t), s.head(t)
	first.Settle()
	playtest.Open(t, s.ledger)
	s.syncAll(t, dsns, 0)

	s.abortAfter(t, fork)
	for _, dsn := range dsns {
		require.ErrorIs(t, follow.New(openStore(t, dsn, s.ledger), s.ledger, follow.Options{}).Sync(t.Context()), deploy.ErrBehind)
	}
	playtest.Open(t, s.ledger).Settle()
	s.syncAll(t, dsns, 1)
	match, err := openStore(t, dsns[0], s.ledger).Match(t.Context(), first.Instance)
	require.NoError(t, err)
	require.Equal(t, deploy.Playing, match.Status)
	require.Equal(t, 1, match.Rounds)
	require.NotZero(t, match.L2Gas)
}

func (s site) testDeepReorg(t *testing.T) {
	dsns := databases(t)
	s.syncAll(t, dsns, 0)
	events, _, err := s.ledger.Events(t.Context(), "", 1)
	require.NoError(t, err)
	s.abortAfter(t, int64(events[0].Transaction.Block)-1)
	s.Do(t, "devnet_createBlock", nil)
	s.ledger = dial(t, s.URL)
	s.syncAll(t, dsns, 1)
	games, err := openStore(t, dsns[0], s.ledger).Games(t.Context(), "", model.Paging{})
	require.NoError(t, err)
	require.Empty(t, games.Items)

	playtest.Open(t, s.ledger)
	s.syncAll(t, dsns, 1)
}

// sparse answers in small pages, with an empty one before each.
func sparse(empties *atomic.Int64) devnet.Hook {
	const again = "again:"
	return devnet.On("starknet_getEvents", func(r *devnet.Request, next func() *devnet.Reply) *devnet.Reply {
		filter := r.Param("filter").(map[string]any)
		token, _ := filter["continuation_token"].(string)
		token, second := strings.CutPrefix(token, again)
		if !second {
			empties.Add(1)
			return &devnet.Reply{Result: map[string]any{"events": []any{}, "continuation_token": again + token}}
		}
		if filter["chunk_size"], filter["continuation_token"] = 7, token; token == "" {
			delete(filter, "continuation_token")
		}
		return next()
	})
}

func (s site) testFaults(t *testing.T) {
	var empties, limited, dropped, requests, lagAt atomic.Int64
	var down atomic.Bool
	url := s.Proxy(t, func(r *devnet.Request, next func() *devnet.Reply) *devnet.Reply {
		switch {
		case down.Load():
			dropped.Add(1)
			return devnet.Drop(r, next)
		case requests.Add(1)%40 == 0 && limited.Add(1) <= 3:
			return devnet.RateLimit(1)(r, next)
		case lagAt.Load() != 0 && r.Param("block_id") == "latest":
			r.Params.(map[string]any)["block_id"] = map[string]any{"block_number": lagAt.Load()}
		}
		return next()
	}, sparse(&empties))

	dsns := databases(t)
	var followers []*follow.Follower
	for _, dsn := range dsns {
		f := follow.New(openStore(t, dsn, s.ledger), dial(t, url), follow.Options{Poll: 100 * time.Millisecond})
		defer run(t, f)()
		followers = append(followers, f)
	}
	awaitAll := func(condition func(model.Health) bool) {
		t.Helper()
		for _, f := range followers {
			await(t, f, condition)
		}
	}
	caughtUp := func() {
		t.Helper()
		events, _, err := s.ledger.Events(t.Context(), "", 0)
		require.NoError(t, err)
		awaitAll(func(h model.Health) bool { return h.OK && h.Events == int64(len(events)) })
	}
	caughtUp()

	lagAt.Store(s.head(t) - 4)
	awaitAll(func(h model.Health) bool { return strings.Contains(h.Error, "shorter than the index") })
	playtest.Open(t, s.ledger)
	lagAt.Store(0)
	caughtUp()

	down.Store(true)
	playtest.Open(t, s.ledger)
	awaitAll(func(h model.Health) bool { return h.LagSeconds > 0 })
	down.Store(false)
	caughtUp()

	for i, dsn := range dsns {
		require.Zero(t, followers[i].Health(t.Context()).Reorgs)
		s.requireIndexed(t, dsn)
	}
	require.NotZero(t, empties.Load()*limited.Load()*dropped.Load(), "a fault never struck")
}

func (s site) testKill(t *testing.T) {
	dsns := databases(t)
	killAll := func(reorgs int64) {
		events, _, err := s.ledger.Events(t.Context(), "", 0)
		require.NoError(t, err)
		for _, dsn := range dsns {
			at := killUntil(t, events[len(events)-1].Cursor, dsn, s.URL, s.ledger.Chain())
			require.Equal(t, reorgs, at.Reorgs)
			s.requireIndexed(t, dsn)
		}
	}
	fork := s.head(t)
	playtest.Open(t, s.ledger)
	killAll(0)
	s.abortAfter(t, fork)
	playtest.Open(t, s.ledger)
	killAll(1)
}
