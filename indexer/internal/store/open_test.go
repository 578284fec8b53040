package store_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/tickproof/tickproof/indexer/internal/indextest"
	"github.com/tickproof/tickproof/indexer/internal/store"
	"github.com/tickproof/tickproof/terms"
)

func exec(t *testing.T, dsn, statement string) {
	_, err := indextest.SQL(t, dsn).Exec(statement)
	require.NoError(t, err)
}

func TestOpenRefusesWhatIsNotItsIndex(t *testing.T) {
	indextest.EachEngine(t, func(t *testing.T, engine indextest.Engine) {
		dsn := engine(t)
		indextest.Open(t, dsn)
		_, err := store.Open(t.Context(), dsn, terms.NewFelt(1))
		require.ErrorIs(t, err, store.ErrOtherChain)

		exec(t, dsn, "INSERT INTO tickproof_index_version (version_id, is_applied) VALUES (99, TRUE)")
		_, err = store.Open(t.Context(), dsn, indextest.ChainID)
		require.ErrorIs(t, err, store.ErrNewer)
		require.ErrorContains(t, err, "version 99")

		other := engine(t)
		exec(t, other, "CREATE TABLE recipes (name TEXT)")
		_, err = store.Open(t.Context(), other, indextest.ChainID)
		require.ErrorIs(t, err, store.ErrNotIndex)
		_, err = indextest.SQL(t, other).Exec("SELECT * FROM tickproof_index_version")
		require.Error(t, err, "it must be left as it was")
	})
}

func TestOpenLeavesAnotherFileAlone(t *testing.T) {
	for _, content := range []string{"\n", "a shopping list, and no database"} {
		path := indextest.SQLite(t)
		require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
		_, err := store.Open(t.Context(), path, indextest.ChainID)
		require.ErrorIs(t, err, store.ErrNotIndex)
		require.ErrorContains(t, err, path)
		after, err := os.ReadFile(path)
		require.NoError(t, err)
		require.Equal(t, content, string(after))
	}
	_, err := store.Open(t.Context(), t.TempDir(), indextest.ChainID)
	require.ErrorIs(t, err, store.ErrNotIndex)
}

func TestAPathIsOnlyAPath(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new folder", "100% odd#name?mode=memory")
	indextest.Open(t, path)
	require.FileExists(t, path)
}

func TestRacersMakeOneIndex(t *testing.T) {
	indextest.EachEngine(t, func(t *testing.T, engine indextest.Engine) {
		dsn := engine(t)
		var group errgroup.Group
		for range 4 {
			group.Go(func() error {
				s, err := store.Open(t.Context(), dsn, indextest.ChainID)
				if err != nil {
					return err
				}
				return s.Close()
			})
		}
		require.NoError(t, group.Wait())
		require.Len(t, indextest.Rows(t, indextest.SQL(t, dsn), "SELECT * FROM progress"), 1)
	})
}
