package follow_test

import (
	"log/slog"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/deploy/embedded"
	"github.com/tickproof/tickproof/indexer/internal/follow"
	"github.com/tickproof/tickproof/indexer/internal/indextest"
	"github.com/tickproof/tickproof/indexer/internal/playtest"
	"github.com/tickproof/tickproof/indexer/internal/store"
)

func openLedger(t *testing.T, path string, options ...embedded.Option) *embedded.Ledger {
	ledger, err := embedded.Open(t.Context(), path, options...)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, ledger.Close()) })
	return ledger
}

func openStore(t *testing.T, dsn string, ledger deploy.Ledger) *store.Store {
	s, err := store.Open(t.Context(), dsn, ledger.Chain())
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, s.Close()) })
	return s
}

func syncAndAgree(t *testing.T, s *store.Store, ledger deploy.Ledger, options follow.Options) {
	t.Helper()
	require.NoError(t, follow.New(s, ledger, options).Sync(t.Context()))
	require.Zero(t, position(t, s).Unreadable)
	indextest.RequireAgrees(t, s, ledger)
}

// requireAsFresh compares a database with a new index of a ledger.
func requireAsFresh(t *testing.T, dsn string, ledger deploy.Ledger) {
	t.Helper()
	fresh := indextest.SQLite(t)
	require.NoError(t, follow.New(openStore(t, fresh, ledger), ledger, follow.Options{}).Sync(t.Context()))
	indextest.RequireSame(t, indextest.Dump(t, indextest.SQL(t, fresh)), indextest.Dump(t, indextest.SQL(t, dsn)))
}

func TestTheIndexSaysWhatTheEmbeddedLedgerDoes(t *testing.T) {
	indextest.EachEngine(t, func(t *testing.T, engine indextest.Engine) {
		now := time.Now()
		ledger := openLedger(t, filepath.Join(t.TempDir(), "ledger.db"), embedded.WithClock(func() time.Time { return now }))
		s := openStore(t, engine(t), ledger)
		whole, half := playtest.Open(t, ledger), playtest.Open(t, ledger)
		for _, step := range []func(){
			func() {},
			func() { whole.Settle() },
			func() { half.Settle() },
			func() { whole.Settle() },
			func() { now = now.Add(time.Hour) },
			func() { require.NoError(t, ledger.Abandon(t.Context(), half.MatchID)) },
		} {
			step()
			syncAndAgree(t, s, ledger, follow.Options{})
			now = now.Add(time.Minute)
		}
	})
}

func TestALedgerRestoredFromAnOlderCopyIsFollowedBack(t *testing.T) {
	indextest.EachEngine(t, func(t *testing.T, engine indextest.Engine) {
		// With 0 the copy is shorter than the index. With 1 it is as long, and with 2 longer.
		for newMatches := range 3 {
			path, backup := filepath.Join(t.TempDir(), "ledger.db"), filepath.Join(t.TempDir(), "backup.db")
			ledger, dsn := openLedger(t, path), engine(t)
			s := openStore(t, dsn, ledger)
			playtest.Open(t, ledger)
			_, err := indextest.SQL(t, path).Exec("VACUUM INTO ?", backup)
			require.NoError(t, err)
			playtest.Open(t, ledger)
			syncAndAgree(t, s, ledger, follow.Options{})

			restored := openLedger(t, backup)
			for range newMatches {
				playtest.Open(t, restored)
			}
			var log strings.Builder
			syncAndAgree(t, s, restored, follow.Options{Log: slog.New(slog.NewTextHandler(&log, nil))})
			requireAsFresh(t, dsn, restored)
			require.Contains(t, log.String(), "restored from an older copy")
		}
	})
}

func TestAnotherLedgerInThePlaceOfTheIndexedOneIsRefused(t *testing.T) {
	ledger, other, dsn := playtest.Ledger(t), playtest.Ledger(t), indextest.SQLite(t)
	s := openStore(t, dsn, ledger)
	playtest.Open(t, ledger)
	playtest.Open(t, other)
	syncAndAgree(t, s, ledger, follow.Options{})
	_, err := store.Open(t.Context(), dsn, other.Chain())
	require.ErrorIs(t, err, store.ErrOtherChain)

	f := follow.New(s, other, follow.Options{})
	require.ErrorIs(t, f.Sync(t.Context()), deploy.ErrBadCursor)
	require.Contains(t, f.Health(t.Context()).Error, "another ledger")
	indextest.RequireAgrees(t, s, ledger)
}
