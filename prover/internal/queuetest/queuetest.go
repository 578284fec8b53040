// Package queuetest gives tests an empty database of each engine: see [EachEngine].
package queuetest

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"
)

// PostgresVariable names the environment variable with the URL of a database in which tests may make schemas.
const PostgresVariable = "TICKPROOF_TEST_POSTGRES"

// SQLite returns the path of a file that is not yet there.
func SQLite(t testing.TB) string { return filepath.Join(t.TempDir(), "queue.db") }

// Postgres returns a URL with an empty schema. Without a server it skips the test, or fails it if CI is set.
func Postgres(t testing.TB) string {
	server := os.Getenv(PostgresVariable)
	if server == "" {
		Missing(t, PostgresVariable+" is not set: source .ci/postgres to test on PostgreSQL")
	}
	schema := "test_" + strings.ToLower(rand.Text())
	Exec(t, server, "CREATE SCHEMA "+schema)
	t.Cleanup(func() { Exec(t, server, fmt.Sprintf("DROP SCHEMA IF EXISTS %s, %[1]s_queue CASCADE", schema)) })
	address, err := url.Parse(server)
	require.NoError(t, err)
	query := address.Query()
	query.Set("search_path", schema)
	address.RawQuery = query.Encode()
	return address.String()
}

// Exec runs a statement on PostgreSQL.
func Exec(t testing.TB, server, statement string) {
	ctx := context.Background()
	conn, err := pgx.Connect(ctx, server)
	require.NoError(t, err)
	defer func() { require.NoError(t, conn.Close(ctx)) }()
	_, err = conn.Exec(ctx, statement)
	require.NoError(t, err)
}

// Missing skips a test for want of a tool, or fails it if CI is set.
func Missing(t testing.TB, reason string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatal(reason)
	}
	t.Skip(reason)
}

// EachEngine runs a subtest on each, in parallel with other tests.
func EachEngine(t *testing.T, test func(t *testing.T, database string)) {
	t.Parallel()
	t.Run("SQLite", func(t *testing.T) { t.Parallel(); test(t, SQLite(t)) })
	t.Run("PostgreSQL", func(t *testing.T) { t.Parallel(); test(t, Postgres(t)) })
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
