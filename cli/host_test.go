//go:build unix

package cli

import (
	"database/sql"
	"encoding/json"
	"errors"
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

	"github.com/tickproof/tickproof/cli/internal/home"
	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/deploy/embedded"
	"github.com/tickproof/tickproof/host"
	"github.com/tickproof/tickproof/internal/matchdir"
	"github.com/tickproof/tickproof/internal/testlog"
)

// A process is a command that runs with --json.
type process struct {
	t              *testing.T
	cmd            *exec.Cmd
	stdout, stderr testlog.Buffer
	done           chan struct{}
}

// spawn starts a command. Unless path is the test's own PATH, it finds no Go and so builds no page.
func spawn(t *testing.T, path string, args ...string) *process {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "games", append(args, "--json")...)
	cmd.Env = append(os.Environ(), "PATH="+path)
	return startProcess(t, cmd)
}

func startProcess(t *testing.T, cmd *exec.Cmd) *process {
	t.Helper()
	p := &process{t: t, cmd: cmd, done: make(chan struct{})}
	p.cmd.Stdout, p.cmd.Stderr = &p.stdout, &p.stderr
	require.NoError(t, p.cmd.Start())
	go func() {
		_ = p.cmd.Wait() // tests look at its exit code
		close(p.done)
	}()
	t.Cleanup(func() { <-p.done }) // the test's context has killed it by then
	return p
}

func (p *process) await(o *testlog.Buffer, text string) {
	p.t.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(10 * time.Millisecond) {
		select {
		case <-p.done:
			deadline = time.Time{}
		default:
		}
		if strings.Contains(o.String(), text) {
			return
		}
		require.True(p.t, time.Now().Before(deadline), "want %q: %s", text, &p.stderr)
	}
}

// exits waits for an exit code.
func (p *process) exits(code int) {
	p.t.Helper()
	select {
	case <-p.done:
	case <-time.After(patience):
		require.FailNow(p.t, "it is still running", "%s", &p.stderr)
	}
	require.Equal(p.t, code, p.cmd.ProcessState.ExitCode(), "%s", &p.stderr)
}

func (p *process) kill() {
	require.NoError(p.t, p.cmd.Process.Kill())
	<-p.done
}

func printed[T any](p *process) (result T) {
	p.t.Helper()
	p.await(&p.stdout, "\n")
	require.NoError(p.t, json.Unmarshal([]byte(p.stdout.String()), &result))
	return result
}

// A hosted is a process of `host`.
type hosted struct {
	*process
	hostReport
	home, token string
}

func startHost(t *testing.T, dir string, args ...string) *hosted {
	t.Helper()
	h := &hosted{process: spawn(t, "", append([]string{"host", "--home", dir, "--listen", "127.0.0.1:0"}, args...)...), home: dir}
	h.hostReport = printed[hostReport](h.process)
	require.NotEmpty(t, h.URL, "%s", &h.stderr)
	var err error
	h.token, err = home.ReadToken(h.TokenFile)
	require.NoError(t, err)
	return h
}

func (h *hosted) room(spec string) (room host.Room) {
	h.t.Helper()
	r, err := http.NewRequestWithContext(h.t.Context(), http.MethodPost, h.URL+"rooms", strings.NewReader(spec))
	require.NoError(h.t, err)
	r.Header = http.Header{"Authorization": {"Bearer " + h.token}, "Content-Type": {"application/json"}}
	response, err := http.DefaultClient.Do(r)
	require.NoError(h.t, err)
	require.NoError(h.t, errors.Join(json.NewDecoder(response.Body).Decode(&room), response.Body.Close()))
	require.Equal(h.t, http.StatusCreated, response.StatusCode)
	return room
}

// blockRounds has the ledger refuse to post or settle, until the function that it returns is called.
func (h *hosted) blockRounds() (unblock func()) {
	execute := func(statement string) {
		db, err := sql.Open("sqlite", "file:"+h.Ledger+"?_pragma=busy_timeout(60000)")
		require.NoError(h.t, err)
		_, err = db.ExecContext(h.t.Context(), statement)
		require.NoError(h.t, errors.Join(err, db.Close()))
	}
	execute(`CREATE TRIGGER outage BEFORE INSERT ON events WHEN instr(NEW.event, '"revealed"') BEGIN SELECT RAISE(ABORT, 'an outage'); END`)
	return func() { execute("DROP TRIGGER outage") }
}

func join(t *testing.T, link string, args ...string) *process {
	return spawn(t, "", append([]string{"join", link, "--home", t.TempDir()}, args...)...)
}

func TestProcessesPlayOverUDPAndTheMatchSettles(t *testing.T) {
	t.Parallel()
	h := startHost(t, t.TempDir(), "--referee")
	assert.False(t, h.Page)
	assert.Contains(t, h.stderr.String(), "only native players can join")
	assert.Equal(t, http.StatusUnauthorized, request(t, http.MethodGet, h.URL+"rooms", nil).StatusCode)
	room := h.room(`{"rate": 60, "timeout": 120}`)

	watcher := join(t, room.Spectate, "--no-udp")
	watcher.await(&watcher.stderr, "watching")
	first := join(t, room.Seats[0].Link, "--ledger", h.Ledger)
	first.await(&first.stderr, "seated as player 0")
	for link, want := range map[string]string{
		room.Seats[0].Link: "a --home of their own", room.Seats[1].Link + "x": "the link admits nobody", h.URL + "play/#gone.hush": "the link admits nobody",
	} {
		refused := join(t, link)
		refused.exits(exitFailure)
		assert.Contains(t, printed[failure](refused).Error, want)
	}
	second := join(t, room.Seats[1].Link)

	var reports []joinReport
	for _, p := range []*process{first, second, watcher} {
		p.exits(0)
		reports = append(reports, printed[joinReport](p))
	}
	settled := runJSON[matchReport](t, "match", "status", reports[1].Folder, "--home", h.home)
	assert.Equal(t, deploy.Decided, settled.Status)
	for i, r := range reports {
		assert.Equal(t, settled.Winner, r.Winner)
		assert.Len(t, r.Rounds, len(settled.Rounds))
		assert.Equal(t, []bool{i < 2, i < 2, i == 0}, []bool{r.Seat != nil, r.UDP, r.Checked})
	}
	awaitReplays(t, h.URL, demoReport{Match: reports[0].Match, Winner: settled.Winner, Rounds: make([]demoRound, len(settled.Rounds))})

	assert.Contains(t, runText(t, exitFailure, "host", "--home", h.home, "--listen", h.Listen), "the port is in use")
	require.NoError(t, h.cmd.Process.Signal(syscall.SIGTERM))
	h.exits(0)
	_, ticket, _ := strings.Cut(room.Seats[0].Link, room.ID+".")
	for _, secret := range []string{h.token, ticket} {
		assert.NotContains(t, h.stdout.String()+h.stderr.String()+first.stdout.String()+first.stderr.String(), secret)
	}
}

func TestAPlayerSettlesOnceTheHostIsKilled(t *testing.T) {
	t.Parallel()
	h := startHost(t, t.TempDir())
	unblock := h.blockRounds()
	room, folder := h.room(`{"rate": 60, "timeout": 120, "rounds": 1}`), filepath.Join(t.TempDir(), "match")
	// It has the keys, as a player needs them to prove, and nothing else of the host's.
	own := t.TempDir()
	require.NoError(t, os.CopyFS(filepath.Join(own, "keys"), os.DirFS(filepath.Join(h.home, "keys"))))
	player := join(t, room.Seats[0].Link, "--home", own, "--folder", folder, "--patience", "1s")
	join(t, room.Seats[1].Link, "--no-udp")
	player.await(&player.stderr, "round 0: signed")
	h.kill()
	unblock()

	player.exits(exitFailure)
	r := printed[joinReport](player)
	assert.Regexp(t, "(?s)the host cannot be reached.*Round 0 is signed.* settle ", r.Error)
	settled := runJSON[matchReport](t, "settle", folder, "--home", own, "--ledger", h.Ledger)
	assert.Equal(t, deploy.Decided, settled.Status)
	assert.Equal(t, r.Rounds[0].Winner, settled.Winner)
	assert.Contains(t, strings.Join(settled.Did, " "), "Settled round 0")
}

func TestJoinAnswersADemandThatTheHostDoesNot(t *testing.T) {
	t.Parallel()
	h := startHost(t, t.TempDir())
	unblock := h.blockRounds()
	room, rivalHome, folder := h.room(`{"rate": 60, "timeout": 120, "rounds": 1}`), t.TempDir(), filepath.Join(t.TempDir(), "match")
	player := join(t, room.Seats[0].Link, "--ledger", h.Ledger, "--folder", folder, "--patience", "1s")
	join(t, room.Seats[1].Link, "--home", rivalHome)
	player.await(&player.stderr, "round 0: signed")
	h.kill()
	unblock()
	player.await(&player.stderr, "watching the ledger")
	assert.Contains(t, player.stderr.String(), "Round 0 is signed")

	runJSON[matchReport](t, "match", "ask", folder, "--home", rivalHome, "--ledger", h.Ledger)
	player.await(&player.stderr, "round 0: gave this player's secret")
	ledger, err := embedded.Open(t.Context(), h.Ledger)
	require.NoError(t, err)
	defer func() { assert.NoError(t, ledger.Close()) }()
	invitation, err := matchdir.Dir(folder).Invitation()
	require.NoError(t, err)
	match, err := ledger.Match(t.Context(), invitation.Match)
	require.NoError(t, err)
	assert.NotZero(t, match.SecretsDue)
	assert.Empty(t, match.Owing())

	runJSON[matchReport](t, "settle", folder, "--home", h.home)
	player.exits(0)
	assert.Equal(t, string(deploy.Decided), printed[joinReport](player).Status)
}

func TestANewerJournalIsNamedAndLeftAlone(t *testing.T) {
	t.Parallel()
	h, own := startHost(t, t.TempDir()), t.TempDir()
	h.blockRounds()
	room := h.room(`{"rate": 60, "timeout": 120, "rounds": 1}`)
	player := join(t, room.Seats[0].Link, "--home", own)
	join(t, room.Seats[1].Link)
	player.await(&player.stderr, "round 0: signed")
	player.kill()

	journal, newer := only(t, filepath.Join(own, "signed", "*", "journal")), "\nformat 2;\nnovelty;"
	require.NoError(t, os.WriteFile(journal, []byte(newer), 0o644))
	again := join(t, room.Seats[0].Link, "--home", own)
	again.exits(exitFailure)
	assert.Contains(t, again.stderr.String(), journal+": the journal of this match cannot be read: line 2: format: 2 is above 1")
	assert.Equal(t, newer, string(contents(t, journal)))
}

func TestLinksOfAWildcardAddress(t *testing.T) {
	var own []net.Addr
	for _, address := range []string{"127.0.0.1", "fe80::1", "169.254.0.1", "192.168.1.7"} {
		site, notice := wildcardURL(own, 7420)
		assert.Equal(t, "http://localhost:7420/", site)
		assert.Contains(t, notice, "work only here; give --url")
		own = append(own, &net.IPNet{IP: net.ParseIP(address)})
	}
	site, notice := wildcardURL(own, 7420)
	assert.Equal(t, "http://192.168.1.7:7420/", site)
	assert.Contains(t, notice, "links name 192.168.1.7")
}
