//go:build full && unix

package cli

import (
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/deploy"
)

func TestAHostThatIsKilledAfterSigningSettlesOnRestart(t *testing.T) {
	t.Parallel()
	h := startHost(t, t.TempDir(), "--referee")
	unblock := h.blockRounds()
	room := h.room(`{"rate": 60, "timeout": 120, "rounds": 1}`)
	players := []*process{join(t, room.Seats[0].Link, "--ledger", h.Ledger), join(t, room.Seats[1].Link)}
	players[0].await(&players[0].stderr, "round 0: signed")
	h.kill()
	unblock()

	again := startHost(t, h.home, "--referee", "--listen", h.Listen)
	assert.Equal(t, h.Referee, again.Referee)
	for _, p := range players {
		p.exits(0)
	}
	r := printed[joinReport](players[0])
	assert.True(t, r.Checked && r.Rounds[0].Settled)
	assert.EqualValues(t, deploy.Decided, r.Status)
}

func TestAPlayerWhoIsKilledInARoundComesBack(t *testing.T) {
	t.Parallel()
	h, dir := startHost(t, t.TempDir()), t.TempDir()
	room := h.room(`{"rate": 60, "timeout": 120, "rounds": 1, "setups": [{"duration": 200}]}`)
	first, second := join(t, room.Seats[0].Link, "--home", dir), join(t, room.Seats[1].Link)
	require.Eventually(t, func() bool {
		journals, _ := filepath.Glob(filepath.Join(dir, "signed", "*", "journal"))
		text, _ := os.ReadFile(strings.Join(journals, ""))
		return strings.Contains(string(text), "\ni 1 30 ")
	}, patience, patience/10_000)
	first.kill()
	first = join(t, room.Seats[0].Link, "--home", dir)
	first.exits(0)
	second.exits(0)
	assert.Equal(t, printed[joinReport](first).Rounds, printed[joinReport](second).Rounds)
}

func TestJoinTakesTheSocketWhenUDPIsLostAndRefusesAnotherLedger(t *testing.T) {
	t.Parallel()
	void, err := net.ListenPacket("udp", "127.0.0.1:0")
	require.NoError(t, err)
	defer func() { require.NoError(t, void.Close()) }()
	h := startHost(t, t.TempDir(), "--relay-address", void.LocalAddr().String(), "--referee")
	room := h.room(`{"rate": 60, "timeout": 120, "rounds": 1}`)
	first, second := join(t, room.Seats[0].Link), join(t, room.Seats[1].Link)
	first.exits(0)
	second.exits(0)
	assert.False(t, printed[joinReport](first).UDP)

	other := startServing(t, "games", "serve", "--home", t.TempDir())
	room = h.room(`{}`)
	join(t, room.Seats[1].Link, "--no-udp")
	wary := join(t, room.Seats[0].Link, "--no-udp", "--ledger", other.Ledger)
	wary.exits(exitFailure)
	assert.Contains(t, wary.stderr.String(), "terms are not acceptable: the match is on the chain")
}

// TestPlayOffersOneMatchAfterAnother has `join` stand in for the person.
func TestPlayOffersOneMatchAfterAnother(t *testing.T) {
	t.Parallel()
	page, dir := filepath.Join(t.TempDir(), "tug.page"), t.TempDir()
	noGo := spawn(t, "", "play", "--home", dir, "--listen", "127.0.0.1:0")
	noGo.exits(exitFailure)
	assert.Contains(t, noGo.stderr.String(), "give --page")
	assert.Equal(t, page, runJSON[pageReport](t, "page", page).File)

	p := spawn(t, "", "play", "--home", dir, "--listen", "127.0.0.1:0", "--page", page, "--rounds", "1")
	r := printed[playReport](p)
	require.Len(t, r.Links, 1)
	assert.Equal(t, http.StatusOK, request(t, http.MethodGet, r.URL+"play/page.wasm", nil).StatusCode)
	again := func(link string, status int) string {
		_, fragment, _ := strings.Cut(link, "#")
		response := request(t, http.MethodPost, r.URL+"play/again", strings.NewReader(fragment))
		body, err := io.ReadAll(response.Body)
		require.NoError(t, err)
		require.Equal(t, status, response.StatusCode, "%s", body)
		return string(body)
	}
	link := r.Links[0]
	for range 2 {
		assert.Contains(t, again(link, http.StatusConflict), "not over yet")
		person := join(t, link)
		person.exits(0)
		played := printed[joinReport](person)
		assert.Len(t, played.Rounds, 1)
		awaitReplays(t, r.URL, demoReport{Match: played.Match, Winner: played.Winner, Rounds: make([]demoRound, 1)})
		p.await(&p.stderr, matchPage(r.URL, played.Match))
		again(link+"x", http.StatusConflict)
		next := again(link, http.StatusOK)
		assert.Equal(t, next, again(link, http.StatusOK))
		link = next
	}
	assert.NotEqual(t, r.Spectate, again(r.Spectate, http.StatusOK))

	second := spawn(t, "", "host", "--home", dir, "--listen", "127.0.0.1:0")
	second.exits(exitFailure)
	assert.Contains(t, second.stderr.String(), "is running in this home")
	require.NoError(t, p.cmd.Process.Signal(os.Interrupt))
	p.exits(0)

	later := startHost(t, dir, "--listen", r.Listen)
	late := join(t, link)
	late.exits(exitFailure)
	assert.Contains(t, late.stderr.String(), "closed", "%s", &later.stderr)
}
