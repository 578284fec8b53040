//go:build unix

package cli

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/cli/internal/network"
	"github.com/tickproof/tickproof/host"
	"github.com/tickproof/tickproof/terms"
)

const (
	frozenBits       = "12" // the fewest that hold a tick, as the proving key is most of the fixtures' size
	frozenToken      = "not-a-real-token-not-a-real-token"
	frozenAccountKey = "0x4"
)

// frozenAccount is the address of an account on an embedded ledger, which is its public key.
func frozenAccount(t *testing.T) string {
	key, err := terms.ParsePrivateKey(frozenAccountKey)
	require.NoError(t, err)
	return key.Public().String()
}

// A project is a folder in which the binary frozen runs. It has these, as a release wrote them:
//
//	program.json, tickproof.deployments.json, tickproof.toml, setup.json
//	home/        the keys, the ledger, the queue and the index; a host's room, whose round is signed and queued
//	one/, two/   the players' homes, with their copies of that room's match
//	abandoned/   a match with a settled round, whose transcript was uploaded to the index
//	signed/      a match whose first round is signed, and proved in proof.json
//	vouched/     a match that nobody has joined, with an account's voucher
//	expected/    what the release made of all that
type project struct {
	t   *testing.T
	dir string
}

func (p project) path(name string) string { return filepath.Join(p.dir, name) }

func (p project) start(args ...string) *process {
	p.t.Helper()
	cmd := exec.CommandContext(p.t.Context(), "frozen", append(args, "--json")...)
	cmd.Dir, cmd.Env = p.dir, append(os.Environ(), "PATH=", "TICKPROOF_CHUNK_BITS="+frozenBits, homeVariable+"=home", ledgerVariable+"=home/ledger.db",
		tokenVariable+"="+frozenToken, network.KeyVariable+"="+frozenAccountKey, network.AccountVariable+"="+frozenAccount(p.t))
	return startProcess(p.t, cmd)
}

func (p project) run(args ...string) *process {
	p.t.Helper()
	running := p.start(args...)
	running.exits(0)
	return running
}

// fails returns the error of a command.
func (p project) fails(args ...string) string {
	p.t.Helper()
	running := p.start(args...)
	running.exits(exitFailure)
	return running.stderr.String()
}

func (p project) host(args ...string) *hosted {
	p.t.Helper()
	h := &hosted{process: p.start(append([]string{"host", "--referee", "--listen", "127.0.0.1:0"}, args...)...), token: frozenToken}
	h.hostReport = printed[hostReport](h.process)
	require.NotEmpty(p.t, h.URL, "%s", &h.stderr)
	return h
}

func (h *hosted) lookAt(id string) (room host.Room) {
	r, err := http.NewRequestWithContext(h.t.Context(), http.MethodGet, h.URL+"rooms/"+id, nil)
	require.NoError(h.t, err)
	r.Header.Set("Authorization", "Bearer "+h.token)
	response, err := http.DefaultClient.Do(r)
	require.NoError(h.t, err)
	require.NoError(h.t, errors.Join(json.NewDecoder(response.Body).Decode(&room), response.Body.Close()))
	require.Equal(h.t, http.StatusOK, response.StatusCode)
	return room
}

// bundle returns the exported keys, which are the store's two files end to end, and so are not kept twice.
func (p project) bundle() []byte {
	return append(contents(p.t, only(p.t, p.path("home/keys/*/verifying.key"))), contents(p.t, only(p.t, p.path("home/keys/*/proving.key")))...)
}

func only(t *testing.T, pattern string) string {
	t.Helper()
	paths, err := filepath.Glob(pattern)
	require.NoError(t, err)
	require.Len(t, paths, 1, pattern)
	return paths[0]
}

func contents(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return data
}

// rewrite replaces a pattern in a file.
func rewrite(t *testing.T, path, pattern, replacement string) {
	t.Helper()
	old := contents(t, path)
	require.Regexp(t, pattern, string(old), path)
	require.NoError(t, os.WriteFile(path, regexp.MustCompile(pattern).ReplaceAll(old, []byte(replacement)), 0o600))
}

// query runs a statement in an SQLite file, and returns its one column.
func query(t *testing.T, path, statement string) (column []string) {
	t.Helper()
	db, err := sql.Open("sqlite", "file:"+path)
	require.NoError(t, err)
	rows, err := db.QueryContext(context.Background(), statement)
	require.NoError(t, err)
	for rows.Next() {
		column = append(column, "")
		require.NoError(t, rows.Scan(&column[len(column)-1]))
	}
	require.NoError(t, errors.Join(rows.Err(), rows.Close(), db.Close()))
	return column
}

// migrations returns the hash of each file that makes tables, in SQLite and in PostgreSQL.
func migrations(t *testing.T) map[string]string {
	hashes := map[string]string{}
	for database, pattern := range map[string]string{
		"ledger": "../deploy/embedded/migrations/*.sql", "index": "../indexer/internal/store/migrations/*.sql", "queue": "../prover/internal/queuedb/*.sql",
	} {
		paths, err := filepath.Glob(pattern)
		require.NoError(t, err)
		require.NotEmpty(t, paths, pattern)
		for _, path := range paths {
			hashes[database+"/"+filepath.Base(path)] = fmt.Sprintf("%x", sha256.Sum256(contents(t, path)))
		}
	}
	return hashes
}
