//go:build full && unix

package cli

import (
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	_ "github.com/jackc/pgx/v5/stdlib"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/prover"
)

// postgres returns the URL of an empty schema. Without a server it skips the test, or fails it if CI is set.
func postgres(t *testing.T) *url.URL {
	server := os.Getenv("TICKPROOF_TEST_POSTGRES")
	if server == "" {
		require.Empty(t, os.Getenv("CI"), "TICKPROOF_TEST_POSTGRES is not set: source .ci/postgres")
		t.Skip("TICKPROOF_TEST_POSTGRES is not set: source .ci/postgres to test on PostgreSQL")
	}
	db, err := sql.Open("pgx", server)
	require.NoError(t, err)
	schema := "test_" + strings.ToLower(rand.Text())
	_, err = db.Exec("CREATE SCHEMA " + schema)
	require.NoError(t, err)
	t.Cleanup(func() {
		_, err := db.Exec(fmt.Sprintf("DROP SCHEMA IF EXISTS %s, %[1]s_queue CASCADE", schema))
		require.NoError(t, errors.Join(err, db.Close()))
	})
	address, err := url.Parse(server)
	require.NoError(t, err)
	query := address.Query()
	query.Set("search_path", schema)
	address.RawQuery = query.Encode()
	return address
}

func TestAWorkerOnPostgresProvesARoundWhileItIsPlayed(t *testing.T) {
	t.Parallel()
	db := postgres(t)
	s := startService(t, db.String())
	first := s.worker("--manifest", s.manifest)
	first.stops()
	const spec = `{"rate": 20, "timeout": 600, "rounds": 1, "setups": [{"duration": 200}]}` // five chunks
	room := s.room(spec)
	players := []*process{join(t, room.Seats[0].Link, "--no-udp"), join(t, room.Seats[1].Link, "--no-udp")}
	signal := func(sign syscall.Signal) {
		for _, p := range players {
			require.NoError(t, p.cmd.Process.Signal(sign))
		}
	}
	s.until("a chunk is queued", func() bool { return s.jobs().Stats.Chunks > 0 })
	signal(syscall.SIGSTOP) // so that the round lasts, however slow the worker is

	worker := s.worker("--manifest", s.manifest)
	s.until("a chunk is proved", func() bool { return s.jobs().Stats.TicksPerSecond > 0 })
	transcripts, err := filepath.Glob(filepath.Join(s.home, "matches", "*", "round-0.json"))
	require.NoError(t, err)
	assert.Empty(t, transcripts)
	early := s.jobs("--state", "all").Jobs[0]
	assert.NotContains(t, metricsOf(t, s.URL), "\ntickproof_queue_ticks_per_second 0\n")
	signal(syscall.SIGCONT)

	for _, p := range players {
		p.exits(0)
		assert.EqualValues(t, deploy.Decided, printed[joinReport](p).Status)
	}
	assert.True(t, slices.ContainsFunc(s.jobs("--state", "done").Jobs, func(j prover.Job) bool { return j.ID == early.ID }))
	assert.Equal(t, 1, strings.Count(worker.stderr.String(), " chunk=0 "), "the early proof is the one that settles")
	worker.stops()
	assert.Empty(t, s.jobs().Jobs)

	// The chunks of a round that breaks off are not left for a worker.
	room = s.room(spec)
	join(t, room.Seats[0].Link, "--no-udp")
	join(t, room.Seats[1].Link, "--no-udp")
	s.until("a chunk is queued", func() bool { return s.jobs().Stats.Chunks > 0 })
	closing, err := http.NewRequestWithContext(t.Context(), http.MethodDelete, s.URL+"rooms/"+room.ID, nil)
	require.NoError(t, err)
	closing.Header.Set("Authorization", "Bearer "+s.token)
	response, err := http.DefaultClient.Do(closing)
	require.NoError(t, err)
	require.NoError(t, response.Body.Close())
	s.until("the queue is empty", func() bool { return s.jobs().Stats.Depth == 0 })
	s.stops()

	// The right password, and a wrong one that the server refuses.
	password, _ := db.User.Password()
	said := s.stdout.String() + s.stderr.String() + worker.stdout.String() + worker.stderr.String() + runText(t, 0, "jobs", "--db", s.db)
	if password != "" {
		db.User = url.UserPassword(db.User.Username(), "not"+password)
		for _, command := range []string{"jobs", "worker", "host"} {
			said += runText(t, exitFailure, command, "--db", db.String(), "--home", s.workers)
		}
		assert.NotContains(t, said, password)
	}
}
