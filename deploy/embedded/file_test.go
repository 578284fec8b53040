package embedded_test

import (
	"database/sql"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/deploy/embedded"
)

// execute changes a database behind the ledger's back.
func execute(t *testing.T, path, statement string) {
	t.Helper()
	db := must(sql.Open("sqlite", path))
	_, err := db.ExecContext(t.Context(), statement)
	require.NoError(t, err)
	require.NoError(t, db.Close())
}

func TestReopening(t *testing.T) {
	ctx, path := t.Context(), newPath(t)
	first := open(t, path)
	settled, posted := played(t, first), played(t, first)
	require.NoError(t, first.Settle(ctx, settled))
	require.NoError(t, first.Post(ctx, posted.SignedTranscript))
	match, components, history := must(first.Match(ctx, settled.Match)), must(first.Components(ctx, settled.Match)), events(t, first)
	require.NoError(t, first.Close())

	second := open(t, path)
	require.Equal(t, first.Chain(), second.Chain())
	require.Equal(t, match, must(second.Match(ctx, settled.Match)))
	require.Equal(t, components, must(second.Components(ctx, settled.Match)))
	require.Equal(t, history, events(t, second))
	require.ErrorIs(t, second.Settle(ctx, settled), deploy.ErrSettled)
	require.NoError(t, second.Settle(ctx, posted))
}

func TestAFailedWriteKeepsNothing(t *testing.T) {
	ctx, path := t.Context(), newPath(t)
	ledger := open(t, path)
	settlement := played(t, ledger)
	match, history := must(ledger.Match(ctx, settlement.Match)), events(t, ledger)

	execute(t, path, `CREATE TRIGGER full BEFORE INSERT ON events WHEN NEW.event ->> 'kind' = 'settled'
		BEGIN SELECT RAISE(ABORT, 'the disk is full'); END`)
	err := ledger.Settle(ctx, settlement)
	require.ErrorContains(t, err, "the disk is full")
	require.ErrorContains(t, err, path)
	require.Equal(t, match, must(ledger.Match(ctx, settlement.Match)))
	require.Empty(t, must(ledger.Components(ctx, settlement.Match)))
	require.Equal(t, history, events(t, ledger))

	execute(t, path, "DROP TRIGGER full")
	require.NoError(t, ledger.Settle(ctx, settlement))
}

func TestOddPaths(t *testing.T) {
	t.Chdir(t.TempDir())
	names := []string{"a b.db", "#1.db", "100%25.db", "it's;.db", "台帳.db", "new/folder/x.db"}
	if runtime.GOOS != "windows" {
		names = append(names, "x?mode=memory", ":memory:", "file:x.db", "a\nb", `a\b`)
	}
	for _, name := range names {
		ledger := open(t, name)
		require.NoError(t, ledger.Close())
		require.Positive(t, must(os.Stat(name)).Size(), name)
		require.Equal(t, ledger.Chain(), open(t, name).Chain(), name)
	}
}

func TestFilesThatAreRefusedAreLeftAlone(t *testing.T) {
	for name, c := range map[string]struct {
		make func(path string)
		want error
	}{
		"text":             {func(path string) { require.NoError(t, os.WriteFile(path, []byte("shopping list\n"), 0o600)) }, embedded.ErrNotLedger},
		"one byte":         {func(path string) { require.NoError(t, os.WriteFile(path, []byte("x"), 0o600)) }, embedded.ErrNotLedger},
		"another database": {func(path string) { execute(t, path, "CREATE TABLE events (name TEXT)") }, embedded.ErrNotLedger},
		"a newer ledger": {func(path string) {
			require.NoError(t, open(t, path).Close())
			execute(t, path, "INSERT INTO tickproof_ledger_version (version_id, is_applied) VALUES (99, 1)")
		}, embedded.ErrNewer},
	} {
		path := newPath(t)
		c.make(path)
		before := must(os.ReadFile(path))
		_, err := embedded.Open(t.Context(), path)
		require.ErrorIs(t, err, c.want, name)
		require.ErrorContains(t, err, path, name)
		require.Equal(t, before, must(os.ReadFile(path)), name)
	}
	_, err := embedded.Open(t.Context(), t.TempDir())
	require.ErrorIs(t, err, embedded.ErrNotLedger, "a folder")
}

func TestADamagedLedgerIsNamed(t *testing.T) {
	path := newPath(t)
	require.NoError(t, open(t, path).Close())
	require.NoError(t, os.Truncate(path, 5000))
	_, err := embedded.Open(t.Context(), path)
	require.ErrorContains(t, err, path)
	require.ErrorContains(t, err, "malformed")
}

func TestAnUnfinishedLedgerIsFinished(t *testing.T) {
	empty, unmigrated := newPath(t), filepath.Join(t.TempDir(), "unmigrated.db")
	require.NoError(t, os.WriteFile(empty, nil, 0o600))
	require.NoError(t, open(t, unmigrated).Close())
	execute(t, unmigrated, `DROP TABLE events; DROP TABLE matches; DROP TABLE games; DROP TABLE chain;
		DELETE FROM tickproof_ledger_version WHERE version_id > 0`)
	for _, path := range []string{empty, unmigrated} {
		require.NotZero(t, open(t, path).Chain())
	}
}

func TestAFileThatIsReplacedWhileOpenIsNoticed(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "home")
	open := func() *embedded.Ledger {
		ledger, err := embedded.Open(t.Context(), filepath.Join(dir, "ledger.db"))
		require.NoError(t, err)
		t.Cleanup(func() { require.NoError(t, ledger.Close()) })
		return ledger
	}
	ledger := open()
	if err := os.RemoveAll(dir); err != nil {
		t.Skip("this system does not delete an open file:", err)
	}
	open()
	_, _, err := ledger.Events(t.Context(), "", 0)
	require.ErrorContains(t, err, "deleted or replaced")
}
