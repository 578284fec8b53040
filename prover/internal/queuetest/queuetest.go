// Package queuetest gives tests an empty database of each engine: see [EachEngine].
package queuetest

import (
	"context"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/internal/pgtest"
)

// SQLite returns the path of a file that is not yet there.
func SQLite(t testing.TB) string { return filepath.Join(t.TempDir(), "queue.db") }

// EachEngine runs a subtest on each, in parallel with other tests.
func EachEngine(t *testing.T, test func(t *testing.T, database string)) {
	t.Parallel()
	t.Run("SQLite", func(t *testing.T) { t.Parallel(); test(t, SQLite(t)) })
	t.Run("PostgreSQL", func(t *testing.T) { t.Parallel(); test(t, pgtest.URL(t)) })
}

// Until waits for a condition, for long enough on a machine that is very busy.
func Until(t testing.TB, what string, condition func() bool) {
	t.Helper()
	for deadline := time.Now().Add(3 * time.Minute); !condition(); time.Sleep(10 * time.Millisecond) {
		require.True(t, time.Now().Before(deadline), "still waiting until %s", what)
	}
}

// Start runs a loop until stop is called or the test ends. The loop must then return nil.
func Start(t testing.TB, loop func(context.Context) error) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan struct{})
	go func() {
		defer close(done)
		if err := loop(ctx); err != nil {
			t.Errorf("a loop returned: %v", err)
		}
	}()
	stop = func() { cancel(); <-done }
	t.Cleanup(stop)
	return stop
}
