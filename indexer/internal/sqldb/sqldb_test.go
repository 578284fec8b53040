package sqldb

import (
	"net"
	"net/url"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/internal/dburl"
)

func TestAPasswordIsInNoError(t *testing.T) {
	server, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, server.Close()) })
	go func() {
		for connection, err := server.Accept(); err == nil; connection, err = server.Accept() {
			_ = connection.Close() // any end to it will do
		}
	}()
	t.Chdir(t.TempDir())
	host := server.Addr().String()
	for dsn, want := range map[string]string{
		"postgres://me:hunter2@" + host + "/games":                "postgres://" + host + "/games: ",
		"PostgreSQL://me@" + host + "/games?password=hunter2":     "postgres://" + host + "/games: ",
		"postgres://me:hunter2@" + host + "/games?sslmode=banana": "URL is not valid",
		"mysql://me:hunter2@" + host + "/games":                   "must be the path of an SQLite file",
		"postgres:/me:hunter2@" + host:                            "must be the path of an SQLite file",
		"user=me Password=hunter2":                                "must be the path of an SQLite file",
		"":                                                        "must be the path of an SQLite file",
	} {
		_, err := Open(t.Context(), dsn, fstest.MapFS{})
		require.ErrorContains(t, err, want)
		require.NotContains(t, err.Error(), "hunter2")
	}
}

// However a password is mistyped, it is never taken for a part of the URL that messages show.
func FuzzPassword(f *testing.F) {
	for _, typed := range []string{"", "@", "/", "1/", "?", "#", "%", "%40", ":", ",", " ", "[", "\x00"} {
		f.Add(typed)
	}
	f.Fuzz(func(t *testing.T, typed string) {
		config, err := parsePostgres("me:" + typed + "hunter2@127.0.0.1:1/games")
		if err != nil {
			require.Equal(t, dburl.ErrMalformed, err)
		} else {
			require.Equal(t, []string{"me", "127.0.0.1", "games"}, []string{config.User, config.Host, config.Database})
		}
		if !strings.ContainsRune(typed, 0) {
			config, err = parsePostgres(url.UserPassword("me", typed+"hunter2").String() + "@127.0.0.1:1/games")
			require.NoError(t, err)
			require.Equal(t, typed+"hunter2", config.Password)
		}
	})
}
