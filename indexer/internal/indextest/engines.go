// Package indextest supports the indexer's tests.
//
//   - For a store on each engine: [EachEngine], [Open], [Fill].
//   - For events: [Events], or a [Generator].
//   - For a ledger that gives them, and reorganises: [Chain].
//   - To compare two databases: [Dump], [RequireSame]; or an index and a ledger: [RequireAgrees].
package indextest

import (
	"context"
	"database/sql"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/indexer/internal/store"
	"github.com/tickproof/tickproof/internal/pgtest"
	"github.com/tickproof/tickproof/terms"
)

// ChainID is that of [Open] and of a [Chain].
var ChainID = terms.NewFelt(0x7e57)

// An Engine returns the address of a new, empty database, which lasts as long as the test.
type Engine func(testing.TB) string

// SQLite is an [Engine].
func SQLite(t testing.TB) string { return filepath.Join(t.TempDir(), "index.db") }

// EachEngine runs a subtest on each.
func EachEngine(t *testing.T, test func(t *testing.T, engine Engine)) {
	t.Run("SQLite", func(t *testing.T) { test(t, SQLite) })
	t.Run("PostgreSQL", func(t *testing.T) { test(t, pgtest.URL) })
}

// Open opens a store of [ChainID] until the test ends.
func Open(t testing.TB, dsn string) *store.Store {
	s, err := store.Open(context.Background(), dsn, ChainID)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, s.Close()) })
	return s
}

// Fill applies events to a store.
func Fill(t testing.TB, s *store.Store, events []deploy.Event) {
	for page := range slices.Chunk(events, 10*deploy.MaxEvents) {
		require.NoError(t, s.Apply(context.Background(), page, page[len(page)-1].Cursor))
	}
}

// SQL connects to a database as a person would, until the test ends.
func SQL(t testing.TB, dsn string) *sql.DB {
	driver := "pgx"
	if !strings.HasPrefix(dsn, "postgres") {
		driver, dsn = "sqlite", dsn+"?_pragma=busy_timeout(30000)"
	}
	db, err := sql.Open(driver, dsn)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, db.Close()) })
	return db
}

// Dump returns the sorted rows of every table that follows from the ledger alone, alike for both engines.
func Dump(t testing.TB, db *sql.DB) map[string][]string {
	tables := map[string][]string{"progress": Rows(t, db, "SELECT chain, events, unreadable FROM progress")}
	for _, table := range strings.Fields("events unreadable transactions games fields instances seats spawns rounds settlements field_values players totals activity " +
		"state_fields input_fields plays turns inputs state_values") {
		tables[table] = Rows(t, db, "SELECT * FROM "+table)
		slices.Sort(tables[table])
	}
	return tables
}

// RequireSame fails unless two results of [Dump] are equal, and names the first row that is not.
func RequireSame(t testing.TB, want, got map[string][]string) {
	t.Helper()
	for table, rows := range want {
		for i := range min(len(rows), len(got[table])) {
			if rows[i] != got[table][i] {
				require.Equal(t, rows[i], got[table][i], "table %s", table)
			}
		}
		require.Equal(t, len(rows), len(got[table]), "rows in table %s", table)
	}
}

// Rows returns a query's, each as its columns with | between. A boolean is 0 or 1.
func Rows(t testing.TB, db *sql.DB, query string) (lines []string) {
	rows, err := db.Query(query)
	require.NoError(t, err, query)
	defer func() { require.NoError(t, rows.Close()) }()
	names, err := rows.Columns()
	require.NoError(t, err)
	values, pointers, texts := make([]any, len(names)), make([]any, len(names)), make([]string, len(names))
	for i := range values {
		pointers[i] = &values[i]
	}
	for rows.Next() {
		require.NoError(t, rows.Scan(pointers...))
		for i, value := range values {
			switch value {
			case true:
				value = 1
			case false:
				value = 0
			}
			texts[i] = fmt.Sprint(value)
		}
		lines = append(lines, strings.Join(texts, "|"))
	}
	require.NoError(t, rows.Err())
	return lines
}
