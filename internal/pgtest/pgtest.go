// Package pgtest gives a test a schema of its own on a real PostgreSQL.
package pgtest

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"
)

// Variable names the environment variable with the URL of a database in which tests may make schemas.
const Variable = "TICKPROOF_TEST_POSTGRES"

// URL returns a URL with an empty schema. Without a server it skips the test, or fails it if CI is set.
func URL(t testing.TB) string {
	server := os.Getenv(Variable)
	if server == "" {
		Missing(t, Variable+" is not set: source .ci/postgres to test on PostgreSQL")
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
