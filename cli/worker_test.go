//go:build unix

package cli

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/circuits"
	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/internal/matchdir"
	"github.com/tickproof/tickproof/internal/matchdir/matchfile"
	"github.com/tickproof/tickproof/prover"
)

// A service is a host with no keys and no worker, and a home that has imported its deployment's keys.
type service struct {
	*hosted
	db, manifest, workers string
}

func startService(t *testing.T, db string) *service {
	t.Helper()
	operator, dir := t.TempDir(), t.TempDir()
	s := &service{db: db, manifest: filepath.Join(dir, "deployments.json"), workers: t.TempDir()}
	ledger, exported := filepath.Join(dir, "ledger.db"), filepath.Join(dir, "tug.keys")
	runText(t, 0, "deploy", "--home", operator, "--ledger", ledger, "--manifest", s.manifest)
	runText(t, 0, "keys", "export", exported, "--home", operator)
	runText(t, 0, "keys", "import", exported, "--home", s.workers)
	s.hosted = startHost(t, t.TempDir(), "--no-worker", "--referee", "--db", db, "--ledger", ledger, "--manifest", s.manifest)
	return s
}

func (s *service) worker(args ...string) *process {
	p := spawn(s.t, "", append([]string{"worker", "--home", s.workers, "--db", s.db}, args...)...)
	require.Equal(s.t, s.Key, printed[workerReport](p).Keys[0])
	return p
}

func (s *service) jobs(args ...string) jobsReport {
	return runJSON[jobsReport](s.t, append([]string{"jobs", "--db", s.db}, args...)...)
}

func (s *service) until(what string, done func() bool) {
	s.t.Helper()
	for deadline := time.Now().Add(patience); !done(); time.Sleep(50 * time.Millisecond) {
		require.True(s.t, time.Now().Before(deadline), "still waiting until %s: %s", what, &s.stderr)
	}
}

func metricsOf(t *testing.T, url string) string {
	body, err := io.ReadAll(request(t, http.MethodGet, url+"metrics", nil).Body)
	require.NoError(t, err)
	return string(body)
}

func (p *process) stops() {
	p.t.Helper()
	require.NoError(p.t, p.cmd.Process.Signal(syscall.SIGTERM))
	p.exits(0)
}

func TestAnOperatorRetriesAFailedJobAndAWorkerProvesIt(t *testing.T) {
	t.Parallel()
	s := startService(t, filepath.Join(t.TempDir(), "arena.db"))
	assert.False(t, s.Worker)
	room := s.room(`{"rate": 60, "timeout": 120, "rounds": 1}`)
	join(t, room.Seats[0].Link)
	join(t, room.Seats[1].Link)
	s.until("the round is queued", func() bool { return s.jobs().Stats.Rounds == 1 })
	queued := s.jobs()
	require.Len(t, queued.Jobs, 2)
	chunk, settlement := queued.Jobs[0], queued.Jobs[1]
	assert.Equal(t, chunk.ID, s.jobs("--limit", "1").After)
	assert.Len(t, s.jobs("--after", fmt.Sprint(chunk.ID), "--match", chunk.Round.Match.Instance.String()).Jobs, 1)
	if chunk.Kind == prover.SettleJob { // a short round may be signed before it is fed
		chunk, settlement = settlement, chunk
	}
	assert.Len(t, s.jobs("--match", matchfile.FolderName(chunk.Round.Match)).Jobs, 2, "as the list shows it")
	assert.Empty(t, s.jobs("--match", "0x1").Jobs)
	viewer := startServing(t, "games", "serve", "--home", t.TempDir(), "--db", s.db, "--ledger", s.Ledger)
	for _, url := range []string{s.URL, viewer.URL} {
		assert.Contains(t, metricsOf(t, url), "\ntickproof_queue_depth 2\n")
	}
	assert.Contains(t, runText(t, exitFailure, "worker", "--home", t.TempDir(), "--db", s.db), "keys import FILE --key "+s.Key.String())

	assert.Regexp(t, `cancelled +prove chunk 0 +tug`, runText(t, 0, "jobs", "cancel", fmt.Sprint(chunk.ID), "--db", s.db))
	s.until("the settlement fails", func() bool { return s.jobs().Stats.Failed == 1 })
	assert.Regexp(t, fmt.Sprintf(`(?s)failed +settle.*Job %d: "chunk 0, which is job %d: it was cancelled".*jobs retry %[1]d`, settlement.ID, chunk.ID),
		runText(t, 0, "jobs", "--db", s.db))
	assert.NotEqual(t, prover.Failed, runJSON[jobReport](t, "jobs", "retry", fmt.Sprint(settlement.ID), "--db", s.db).State)

	worker := s.worker()
	s.await(&s.stderr, "the room ended")
	worker.stops()
	s.stops()
	folders, err := filepath.Glob(filepath.Join(s.home, "matches", "0x*"))
	require.NoError(t, err)
	assert.Equal(t, deploy.Decided, runJSON[matchReport](t, "match", "status", folders[0], "--ledger", s.Ledger).Status)
	proof, err := circuits.ReadProof(matchdir.Dir(folders[0]).ProofFile(0))
	require.NoError(t, err)
	assert.Equal(t, s.Key, proof.Key)
	assert.NoDirExists(t, filepath.Join(s.home, "keys"))
	assert.Contains(t, runText(t, exitFailure, "jobs", "retry", fmt.Sprint(chunk.ID), "--db", s.db), "already done")
}

func TestSettleReportsARefusalAndThenGoesOnFromItsChunks(t *testing.T) {
	t.Parallel()
	s := startService(t, filepath.Join(t.TempDir(), "arena.db"))
	room, folder := s.room(`{"rate": 60, "timeout": 120, "rounds": 1}`), filepath.Join(t.TempDir(), "match")
	player := join(t, room.Seats[0].Link, "--folder", folder)
	join(t, room.Seats[1].Link)
	player.await(&player.stderr, "round 0: signed")
	s.stops()

	unblock := s.blockRounds()
	settle := []string{"settle", folder, "--ledger", s.Ledger, "--db", s.db}
	assert.Contains(t, runText(t, exitFailure, append(settle, "--home", s.workers)...), "an outage")
	unblock()
	require.NoError(t, os.Remove(matchdir.Dir(folder).ProofFile(0)), "the proof is kept before it is sent")
	assert.Equal(t, deploy.Decided, runJSON[matchReport](t, append(settle, "--home", s.home, "--no-worker")...).Status)
	assert.FileExists(t, matchdir.Dir(folder).ProofFile(0))
}
