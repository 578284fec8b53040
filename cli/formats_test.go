//go:build unix

package cli

import (
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/host"
	"github.com/tickproof/tickproof/indexer/model"
	"github.com/tickproof/tickproof/internal/fixture"
	"github.com/tickproof/tickproof/sim"
)

// eachProject runs a test on a copy of what each release stored.
func eachProject(t *testing.T, test func(t *testing.T, p project)) {
	t.Parallel()
	fixture.Each(t, "project", func(t *testing.T, dir string) { test(t, project{t, dir}) })
}

func expected[T any](p project, name string) T {
	return fixture.Load[T](p.t, p.path("expected/"+name+".json"))
}

func (p project) settles(args ...string) matchReport {
	p.t.Helper()
	settled := printed[matchReport](p.run(append([]string{"settle"}, args...)...))
	require.Len(p.t, settled.Rounds, 1)
	return settled
}

func TestStoredTranscriptsReplay(t *testing.T) {
	t.Parallel()
	fixture.Each(t, "transcripts", func(t *testing.T, dir string) {
		for _, game := range []string{"duel", "rink"} {
			path := filepath.Join(dir, game+".json")
			transcript, err := sim.ReadTranscript(path)
			require.NoError(t, err)
			replay := startProcess(t, exec.CommandContext(t.Context(), "tickproof", "replay", path, "--json"))
			replay.exits(0)
			got := printed[struct {
				Over   bool
				Hashes int
			}](replay)
			assert.True(t, got.Over, game)
			assert.Len(t, transcript.Hashes, got.Hashes, game)
			assert.Greater(t, got.Hashes, 1, game)
		}
	})
}

func TestAStoredDeploymentStands(t *testing.T) {
	eachProject(t, func(t *testing.T, p project) {
		manifest := contents(t, p.path("tickproof.deployments.json"))
		again := printed[deployReport](p.run("deploy"))
		assert.Equal(t, expected[deployReport](p, "deployment").Deployment, again.Deployment, "a stored program must give the same constraints for ever")
		assert.Empty(t, again.Transactions)
		assert.True(t, again.CanProve)
		assert.Equal(t, manifest, contents(t, p.path("tickproof.deployments.json")))
		p.run("keys", "check")
		p.run("verify", "proof.json", "--transcript", "signed/round-0.json")

		seats := expected[matchReport](p, "signed").Terms
		opened := printed[matchReport](p.run("match", "open", "new", "--seat", seats.Seats[0].Key.String(), "--seat", seats.Seats[1].Key.String(), "--setup", "setup.json"))
		assert.Equal(t, seats.Starts, opened.Terms.Starts)
		assert.Contains(t, p.fails("match", "status", "signed", "--network", "other"), `it names ["stored"]`)
	})
}

func TestStoredMatchesGoOn(t *testing.T) {
	eachProject(t, func(t *testing.T, p project) {
		for _, match := range []string{"abandoned", "signed"} {
			want, got := expected[matchReport](p, match), printed[matchReport](p.run("match", "status", match))
			assert.Equal(t, []any{want.Terms, want.Status, want.Rounds, want.Posted, want.Current, want.Deadline, want.Problems},
				[]any{got.Terms, got.Status, got.Rounds, got.Posted, got.Current, got.Deadline, got.Problems}, match)
		}
		p.run("match", "sign", "signed", "--home", "one") // its pledge is of the same transcript
		p.settles("signed", "--proof", "proof.json", "--home", "nobody")
		p.run("match", "secret", "signed", "--home", "one")
		assert.NotNil(t, printed[matchReport](p.run("match", "secret", "signed", "--home", "two")).Current.Seed, "the keys give the secrets that they committed to")
		assert.Equal(t, []bool{true, false}, printed[matchReport](p.run("match", "join", "vouched", "--home", "one")).Joined)
	})
}

// A player's copy of a room's match is also what the play page downloads.
func TestStoredExportedKeysSettleAPlayersFolder(t *testing.T) {
	eachProject(t, func(t *testing.T, p project) {
		p.write("exported.keys", string(p.bundle()))
		p.run("keys", "import", "exported.keys", "--home", "one")
		settled := p.settles(only(t, p.path("one/matches/*")), "--home", "one")
		assert.Equal(t, expected[host.Room](p, "room").Rounds[0].Winner, settled.Winner)
	})
}

func TestAStoredQueueSettlesItsRound(t *testing.T) {
	eachProject(t, func(t *testing.T, p project) {
		require.NoError(t, os.RemoveAll(p.path("home/matches")))
		room, h := expected[host.Room](p, "room"), p.host()
		match := await(t, h.URL+"api/v1/matches/"+room.Match.Instance.String(), func(m model.Match) bool { return m.Status != deploy.Playing })
		assert.Equal(t, deploy.Decided, match.Status)
		assert.Equal(t, room.Rounds[0].Winner, match.Winner)
		h.stops()
	})
}

func TestAStoredRoomIsTakenUp(t *testing.T) {
	eachProject(t, func(t *testing.T, p project) {
		require.NoError(t, os.Remove(p.path("home/queue.db")))
		want, h := expected[host.Room](p, "room"), p.host()
		h.await(&h.stderr, "the room ended")
		got := h.lookAt(want.ID)
		assert.Equal(t, deploy.Decided, got.Status)
		assert.Equal(t, want.Rounds[0].Winner, got.Winner)
		for i, seat := range want.Seats {
			assert.Equal(t, seat.Link, ticketOf(got.Seats[i].Link))
		}
		h.stops()
	})
}

func TestAStoredIndexKeepsItsUploads(t *testing.T) {
	eachProject(t, func(t *testing.T, p project) {
		want, server := expected[model.Match](p, "indexed"), p.start("serve", "--listen", "127.0.0.1:0")
		url := printed[serveReport](server).URL + "api/v1/matches/" + expected[matchReport](p, "abandoned").Match.Instance.String()
		assert.Equal(t, want, await(t, url, func(model.Match) bool { return true }))
		uploaded, err := io.ReadAll(request(t, http.MethodGet, url+"/rounds/0/transcript", nil).Body)
		require.NoError(t, err)
		p.write("uploaded.json", string(uploaded))
		p.run("verify", "abandoned/round-0.proof.json", "--transcript", "uploaded.json")
		server.stops()
	})
}

// This also notices a new migration of River's that a stored queue would not get.
func TestStoredDatabasesGetTheTablesOfNewOnes(t *testing.T) {
	eachProject(t, func(t *testing.T, p project) {
		now := migrations(t)
		for name, hash := range expected[map[string]string](p, "migrations") {
			assert.Equal(t, hash, now[name], "%s was released, so change the tables in a new migration", name)
		}
		fresh := project{t, t.TempDir()}
		require.NoError(t, os.CopyFS(fresh.path("home/keys"), os.DirFS(p.path("home/keys"))))
		fresh.write("program.json", string(contents(t, p.path("program.json"))))
		for _, p := range []project{p, fresh} {
			p.host("--no-worker").stops()
		}
		const tables = "SELECT coalesce(sql, name) FROM sqlite_schema WHERE name NOT LIKE 'sqlite_stat%' ORDER BY name"
		for _, file := range []string{"home/ledger.db", "home/queue.db", "home/index/*.db"} {
			assert.Equal(t, query(t, only(t, fresh.path(file)), tables), query(t, only(t, p.path(file)), tables), file)
		}
	})
}

func TestARecompiledGameLosesNothing(t *testing.T) {
	eachProject(t, func(t *testing.T, p project) {
		deployed, seats := contents(t, p.path("program.json")), expected[matchReport](p, "signed").Terms.Seats
		rewrite(t, p.path("program.json"), `"limb":8`, `"limb":7`) // the same rules, in other constraints
		for _, args := range [][]string{
			{"settle", "signed"}, {"worker"}, {"match", "join", "vouched", "--home", "one"}, {"match", "sign", "signed", "--home", "one"},
			{"match", "open", "new", "--seat", seats[0].Key.String(), "--seat", seats[1].Key.String()},
		} {
			assert.Contains(t, p.fails(args...), versionNote)
		}
		assert.Contains(t, p.fails("verify", "proof.json"), "verify it with the version that made it")
		assert.Contains(t, p.fails("keys", "check"), "Keep it for as long as that version is deployed")
		assert.Contains(t, p.fails("host", "--no-worker", "--listen", "127.0.0.1:0"), "run the version of frozen that it names")
		h := p.host()
		h.await(&h.stderr, "the matches will not be of the manifest's frozen")
		h.await(&h.stderr, "a room is left as it is")
		h.stops()
		assert.Equal(t, expected[deployReport](p, "deployment").Address, printed[deployReport](p.run("deploy")).Replaces.Address)
		p.settles("signed", "--proof", "proof.json")

		p.write("program.json", string(deployed))
		assert.Equal(t, deploy.Decided, p.settles(only(t, p.path("home/matches/0x*"))).Status)
	})
}
