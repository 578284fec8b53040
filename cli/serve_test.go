//go:build unix

package cli

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/cli/internal/progress"
	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/indexer/model"
)

// patience only keeps a test that fails from hanging.
const patience = 2 * time.Minute

// A served is a process that serves.
type served struct {
	serveReport
	t      *testing.T
	cmd    *exec.Cmd
	stdout *bufio.Reader
	stderr strings.Builder // to be read only once it has stopped
}

func startServing(t *testing.T, binary string, args ...string) *served {
	t.Helper()
	s := &served{t: t, cmd: exec.CommandContext(t.Context(), binary, append(args, "--json", "--listen", "127.0.0.1:0")...)}
	pipe, err := s.cmd.StdoutPipe()
	require.NoError(t, err)
	s.stdout, s.cmd.Stderr = bufio.NewReader(pipe), &s.stderr
	require.NoError(t, s.cmd.Start())
	t.Cleanup(func() { _ = s.cmd.Wait() }) // the test's context has killed it by then
	line, err := s.stdout.ReadBytes('\n')
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(line, &s.serveReport))
	require.Regexp(t, `^http://127\.0\.0\.1:[1-9]\d*/$`, s.URL, "%s", line)
	return s
}

// stop requires a clean exit, with nothing more on stdout, and returns stderr.
func (s *served) stop() string {
	s.t.Helper()
	require.NoError(s.t, s.cmd.Process.Signal(syscall.SIGTERM))
	rest, err := io.ReadAll(s.stdout)
	require.NoError(s.t, errors.Join(err, s.cmd.Wait()), &s.stderr)
	assert.Empty(s.t, string(rest))
	return s.stderr.String()
}

func request(t *testing.T, method, url string, body io.Reader) *http.Response {
	t.Helper()
	r, err := http.NewRequestWithContext(t.Context(), method, url, body)
	require.NoError(t, err)
	response, err := (&http.Client{Timeout: patience}).Do(r)
	require.NoError(t, err)
	t.Cleanup(func() { _ = response.Body.Close() })
	return response
}

// await returns what is at a URL, once that is as wanted.
func await[T any](t *testing.T, url string, wanted func(T) bool) T {
	t.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(20 * time.Millisecond) {
		var value T
		response := request(t, http.MethodGet, url, nil)
		body, err := io.ReadAll(response.Body)
		require.NoError(t, err)
		if response.StatusCode == http.StatusOK && json.Unmarshal(body, &value) == nil && wanted(value) {
			return value
		}
		require.True(t, time.Now().Before(deadline), "%s: %s", url, body)
	}
}

func matchURL(site string, demo demoReport) string {
	return site + "api/v1/matches/" + demo.Match.Instance.String()
}

func awaitReplays(t *testing.T, site string, demo demoReport) {
	t.Helper()
	match := await(t, matchURL(site, demo), func(m model.Match) bool { return m.Status == deploy.Decided })
	assert.Equal(t, demo.Winner, match.Winner)
	for n := range demo.Rounds {
		round := fmt.Sprintf("%s/rounds/%d", matchURL(site, demo), n)
		await(t, round, func(r model.Round) bool { return r.Settlement.HasTranscript })
		assert.Equal(t, http.StatusOK, request(t, http.MethodGet, round+"/replay", nil).StatusCode)
	}
}

// listenTo returns a function that reads up to a line that has a text.
func listenTo(t *testing.T, site string) (until func(text string), rest io.Reader) {
	lines := bufio.NewReader(request(t, http.MethodGet, site+"api/v1/events", nil).Body)
	return func(text string) {
		t.Helper()
		for line := ""; !strings.Contains(line, text); {
			var err error
			line, err = lines.ReadString('\n')
			require.NoError(t, err, "want %q", text)
		}
	}, lines
}

func TestServeFollowsAHomeFromItsStart(t *testing.T) {
	t.Parallel()
	home := filepath.Join(t.TempDir(), "new home?")
	s := startServing(t, "games", "serve", "--home", home)
	assert.Equal(t, filepath.Join(home, "ledger.db"), s.Ledger)
	assert.Equal(t, filepath.Join(home, "index", strings.ReplaceAll(s.Chain, " ", "-")+".db"), s.Index)
	assert.FileExists(t, s.Index)
	assert.Zero(t, await(t, s.URL+"healthz", func(h model.Health) bool { return h.OK && h.Ledger == "embedded" }).Events)
	assert.NotEmpty(t, request(t, http.MethodGet, s.URL, nil).Header.Get("Content-Security-Policy"))

	until, stream := listenTo(t, s.URL)
	demo := runJSON[demoReport](t, "demo", "--home", home)
	until(`"kind":"ended"`)
	awaitReplays(t, s.URL, demo)
	assert.Empty(t, s.stop())
	_, err := io.ReadAll(stream)
	require.NoError(t, err, "the stream ends in good order")

	require.NoError(t, os.RemoveAll(demo.Folder))
	again := startServing(t, "games", "serve", "--home", home)
	awaitReplays(t, again.URL, demo)
	assert.Empty(t, again.stop())

	assert.Contains(t, runText(t, exitFailure, "serve", "--home", t.TempDir(), "--db", s.Index, "--listen", "127.0.0.1:0"), "chain")
}

func TestDemoServesUntilInterrupted(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	opened := filepath.Join(dir, "opened")
	for _, opener := range []string{"xdg-open", "open"} {
		require.NoError(t, os.WriteFile(filepath.Join(dir, opener), []byte("#!/bin/sh\n: > "+quote(opened)), 0o755))
	}
	cmd := exec.CommandContext(t.Context(), "games", "demo", "--serve", "--listen", "127.0.0.1:0", "--home", filepath.Join(dir, "home"))
	cmd.Env = append(os.Environ(), "PATH="+dir)
	pipe, err := cmd.StdoutPipe()
	require.NoError(t, err)
	cmd.Stderr = cmd.Stdout
	require.NoError(t, cmd.Start())
	lines := bufio.NewScanner(pipe)
	require.True(t, lines.Scan())
	site, announced := strings.CutPrefix(lines.Text(), "watch the match at ")
	require.True(t, announced, lines.Text())
	await(t, site+"healthz", func(h model.Health) bool { return h.OK })

	var page string
	for lines.Scan() && lines.Text() != howToStop {
		page = lines.Text()
	}
	_, instance, _ := strings.Cut(page, site+"#/matches/")
	demo := demoReport{Rounds: make([]demoRound, 2)}
	require.NoError(t, demo.Match.Instance.UnmarshalText([]byte(instance)), page)
	demo.Winner = await(t, matchURL(site, demo), func(m model.Match) bool { return m.Ended != 0 }).Winner
	awaitReplays(t, site, demo)

	require.NoError(t, cmd.Process.Signal(os.Interrupt))
	assert.False(t, lines.Scan(), lines.Text())
	require.NoError(t, cmd.Wait())
	assert.NoFileExists(t, opened, "it is not at a terminal")
}

func TestAPortInUse(t *testing.T) {
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer func() { require.NoError(t, taken.Close()) }()
	home := t.TempDir()
	for _, command := range [][]string{{"serve"}, {"demo", "--serve"}} {
		output := runText(t, exitFailure, append(command, "--home", home, "--listen", taken.Addr().String())...)
		assert.Contains(t, output, taken.Addr().String()+": the port is in use; stop what listens there, or give another --listen")
	}
	assert.NoDirExists(t, filepath.Join(home, "keys"))
}

func TestADatabasesPasswordIsNeverPrinted(t *testing.T) {
	hangsUp, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer func() { require.NoError(t, hangsUp.Close()) }()
	go func() {
		for conn, err := hangsUp.Accept(); err == nil; conn, err = hangsUp.Accept() {
			_ = conn.Close()
		}
	}()
	t.Chdir(t.TempDir())
	for form, code := range map[string]int{
		"postgres://ann:hunter2@%s/db":                        exitFailure,
		"POSTGRESQL://ann:hunter2@%s/db?sslmode=perhaps":      exitFailure,
		"postgres://%s/db?password=hunter2":                   exitFailure,
		"postgres://%s/db?password=hunter2&connect_timeout=x": exitFailure,
		"postgres://ann:hunter2%%zz@%s/db":                    exitUsage,
		"postgres://ann:12/hunter2@%s/db":                     exitUsage,
		"postgres://ann:#hunter2@%s/db":                       exitUsage,
		"postgres:/ann:hunter2@%s/db":                         exitUsage,
		"mysql://ann:hunter2@%s/db":                           exitUsage,
		"ann:hunter2@%s/db":                                   exitUsage,
		"host=%s password=hunter2":                            exitUsage,
	} {
		dsn, args := fmt.Sprintf(form, hangsUp.Addr()), []string{"serve", "--home", "home", "--listen", "127.0.0.1:0", "--json"}
		t.Setenv(dbVariable, "")
		assert.NotContains(t, runText(t, code, append(args, "--db", dsn)...), "hunter2", form)
		t.Setenv(dbVariable, dsn)
		assert.NotContains(t, runText(t, code, args...), "hunter2", form)
	}
	db, err := new(app).chosenDatabase("postgres://ann:hunter2@db.test:5432/arena?sslpassword=hunter2")
	require.NoError(t, err)
	assert.Equal(t, "postgres://db.test:5432/arena", db.shown)
}

func TestTheLogHidesANodesKey(t *testing.T) {
	var stderr strings.Builder
	a := &app{progress: progress.New(&stderr), urls: []string{"https://node.test/v1/an-api-key"}}
	a.logger().Warn("no answer", "error", `Post "https://node.test/v1/an-api-key": EOF`)
	assert.Contains(t, stderr.String(), "https://node.test")
	assert.NotContains(t, stderr.String(), "an-api-key")
}
