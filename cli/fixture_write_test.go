//go:build unix

package cli

import (
	"bytes"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/circuits/generate"
	"github.com/tickproof/tickproof/cli/internal/home"
	"github.com/tickproof/tickproof/cli/testdata/frozen"
	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/deploy/embedded"
	"github.com/tickproof/tickproof/games/duel"
	"github.com/tickproof/tickproof/games/rink"
	"github.com/tickproof/tickproof/indexer/model"
	"github.com/tickproof/tickproof/internal/fixture"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

// TestWriteFixtures makes a [project].
func TestWriteFixtures(t *testing.T) {
	fixture.Write(t, "project", func(dir string) {
		p := project{t, dir}
		require.NoError(t, os.Mkdir(p.path("expected"), 0o755))
		fixture.Save(t, p.path("expected/migrations.json"), migrations(t))
		p.write("setup.json", `{"format": 1, "game": "frozen", "rounds": [{"duration": 3}, {"duration": 2}]}`)
		p.write("tickproof.toml", "format = 1\n\n[networks.stored]\nrpc = \"http://127.0.0.1:5050\"\naccount = \"0x1\"\nkey_file = \"account.key\"\n")
		p.deploy()
		one, two := p.makeKey("one/player.key", 1), p.makeKey("two/player.key", 2)
		p.makeKey("home/referee.key", 3)

		p.playByHand("abandoned", one, two)
		settled := printed[matchReport](p.run("settle", "abandoned"))
		p.playInARoom()
		p.stopTheClock(settled.Match)
		p.playByHand("signed", one, two)
		p.run("prove", "signed/round-0.json", "-o", "proof.json")
		p.run("match", "open", "vouched", "--seat", one+":"+frozenAccount(t), "--seat", two)
		p.run("match", "vouch", "vouched", "--seat", "0")
		p.index(settled.Match)

		for _, match := range []string{"abandoned", "signed"} {
			p.write("expected/"+match+".json", p.run("match", "status", match).stdout.String())
		}
		// Jobs wait for their time, which must have come on any clock.
		query(t, p.path("home/queue.db"), "UPDATE river_job SET scheduled_at = datetime('2000-01-01', 'subsec')")
	})
}

func TestWriteFixturesOfBuiltInGames(t *testing.T) {
	fixture.Write(t, "transcripts", func(dir string) {
		for name, game := range map[string]world.Definition{"duel": &duel.Game, "rink": &rink.Game} {
			setup, err := game.Setup(0)
			require.NoError(t, err)
			described, err := game.Describe()
			require.NoError(t, err)
			transcript, err := game.PlayBots(setup, described.Seats, 1, 1)
			require.NoError(t, err)
			require.NoError(t, transcript.WriteFile(filepath.Join(dir, name+".json")))
		}
	})
}

func (p project) write(name, text string) {
	require.NoError(p.t, os.WriteFile(p.path(name), []byte(text), 0o644))
}

func (p project) deploy() {
	files, err := generate.Game(p.t.Context(), &frozen.Game, "Game", func(warning error) { p.t.Error(warning) })
	require.NoError(p.t, err)
	for path, data := range files {
		if filepath.Base(path) == "program.json" {
			p.write("program.json", string(data))
		}
	}
	p.write("expected/deployment.json", p.run("deploy").stdout.String())
	exported := filepath.Join(p.t.TempDir(), "exported.keys")
	p.run("keys", "export", exported)
	require.True(p.t, bytes.Equal(p.bundle(), contents(p.t, exported)), "the exported keys are no longer the store's files, so keep them too")
}

// makeKey writes a key file whose private key is plainly not a real one, and returns its public key.
func (p project) makeKey(name string, private int) string {
	h := home.Home{Dir: p.path(filepath.Dir(name))}
	create := h.MakePlayer
	if filepath.Base(name) == "referee.key" {
		create = h.MakeReferee
	}
	_, _, err := create(p.t.Context())
	require.NoError(p.t, err)
	rewrite(p.t, p.path(name), `0x\w+`, fmt.Sprintf("0x%064x", private))
	key, _, err := create(p.t.Context())
	require.NoError(p.t, err)
	return key.Public().String()
}

func (p project) playByHand(folder, one, two string) {
	p.run("match", "open", folder, "--seat", one, "--seat", two, "--setup", "setup.json")
	for _, move := range []string{"join", "secret", "play", "sign"} {
		p.run("match", move, folder, "--home", "one")
		p.run("match", move, folder, "--home", "two")
	}
}

// playInARoom leaves a round signed and queued.
func (p project) playInARoom() {
	h := p.host("--no-worker")
	id := h.room(`{"rate": 60, "timeout": 120, "rounds": 1}`).ID
	h.stops()
	rewrite(p.t, p.path("home/matches/rooms/"+id+".json"), `"secret": "0x\w+"`, fmt.Sprintf(`"secret": "0x%064x"`, 5))

	h = p.host("--no-worker")
	room := h.lookAt(id)
	players := []*process{p.start("join", room.Seats[0].Link, "--home", "one"), p.start("join", room.Seats[1].Link, "--home", "two")}
	for _, player := range players {
		player.await(&player.stderr, "round 0: signed")
	}
	(&service{hosted: h}).until("the round is queued", func() bool { return printed[jobsReport](p.run("jobs")).Stats.Rounds == 1 })
	room = h.lookAt(id)
	for _, player := range players {
		player.kill()
	}
	h.stops()
	room.Folder, room.Spectate = "", ticketOf(room.Spectate)
	for i, seat := range room.Seats {
		room.Seats[i].Link = ticketOf(seat.Link)
	}
	fixture.Save(p.t, p.path("expected/room.json"), room)
}

// ticketOf returns a link without the host's address.
func ticketOf(link string) string {
	_, ticket, _ := strings.Cut(link, "#")
	return ticket
}

// stopTheClock abandons a match in the year 2200. A ledger's time never goes back, so it stays there whenever a test runs.
func (p project) stopTheClock(match terms.MatchID) {
	ledger, err := embedded.Open(p.t.Context(), p.path("home/ledger.db"), embedded.WithClock(func() time.Time { return time.Date(2200, 1, 1, 0, 0, 0, 0, time.UTC) }))
	require.NoError(p.t, err)
	require.NoError(p.t, ledger.Abandon(p.t.Context(), match))
	require.NoError(p.t, ledger.Close())
}

func (p project) index(match terms.MatchID) {
	server := p.start("serve", "--listen", "127.0.0.1:0")
	url := printed[serveReport](server).URL + "api/v1/matches/" + match.Instance.String()
	indexed := await(p.t, url, func(m model.Match) bool { return m.Status == deploy.Abandoned })
	uploaded := request(p.t, http.MethodPut, url+"/rounds/0/transcript", bytes.NewReader(contents(p.t, p.path("abandoned/round-0.json"))))
	require.Less(p.t, uploaded.StatusCode, 300)
	server.stops()
	fixture.Save(p.t, p.path("expected/indexed.json"), indexed)
}
