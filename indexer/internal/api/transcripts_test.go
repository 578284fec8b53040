package api

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/indexer/internal/playtest"
	"github.com/tickproof/tickproof/indexer/model"
	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/world"
)

func TestOnlyTheSettledTranscriptIsStored(t *testing.T) {
	onEachEngine(t, func(t *testing.T, s *site) {
		s.start()
		match := playtest.Open(t, s.ledger)
		path, honest := matchPath(match)+"/rounds/0/transcript", playtest.File(t, match.Play())
		changed := func(change func(*sim.Transcript)) string {
			transcript, err := sim.ParseTranscript([]byte(honest))
			require.NoError(t, err)
			change(transcript)
			return playtest.File(t, transcript)
		}
		requireProblem(t, s.do(http.MethodPut, path, honest), http.StatusNotFound, "match")
		s.sync()
		requireProblem(t, s.do(http.MethodPut, path, honest), http.StatusConflict, "not settled")
		match.Settle()
		s.sync()

		for detail, change := range map[string]func(*sim.Transcript){
			"the settled hash is":  func(t *sim.Transcript) { t.Inputs[1][1][0] = 0 },
			"its seed is":          func(t *sim.Transcript) { t.Seed++ },
			"gives the start hash": func(t *sim.Transcript) { t.Setup = json.RawMessage(`{"length": 5}`) }, // which ends alike
			"stops after 2 ticks":  func(t *sim.Transcript) { t.Inputs = t.Inputs[:2] },
			"stops after 0 ticks":  func(t *sim.Transcript) { t.Inputs = nil },
			"outside 0..2":         func(t *sim.Transcript) { t.Inputs[0][0][0] = 3 },
			`a round of "duel"`:    func(t *sim.Transcript) { t.Game = "duel" },
			"it has 3 players": func(t *sim.Transcript) { // of whom the third hashes as an empty seat
				for tick := range t.Inputs {
					t.Inputs[tick] = append(t.Inputs[tick], []int64{0, 0})
				}
			},
		} {
			requireProblem(t, s.do(http.MethodPut, path, changed(change)), http.StatusUnprocessableEntity, detail)
		}
		requireProblem(t, s.do(http.MethodPut, path, "{\n["), http.StatusBadRequest, "line 2")
		requireProblem(t, s.do(http.MethodPut, path, ""), http.StatusBadRequest, "not a transcript")
		requireProblem(t, s.do(http.MethodPut, path, honest, "Sec-Fetch-Site", "cross-site"), http.StatusForbidden, "another site")
		requireProblem(t, s.do(http.MethodPut, path, honest, "Origin", "http://localhost:1"), http.StatusForbidden, "another site")
		requireProblem(t, s.get(path), http.StatusNotFound, "can PUT it to "+path[1:])
		requireProblem(t, s.get(matchPath(match)+"/rounds/0/replay"), http.StatusNotFound, "can PUT it")

		padded := changed(func(t *sim.Transcript) {
			t.Game, t.Hashes = "DASH", []sim.Checkpoint{{Tick: 1}}
			t.Inputs = append(t.Inputs, [][]int64{{9, 9}, nil})
		})
		for _, upload := range []string{"\ufeff" + strings.ReplaceAll(padded, "\n", "\r\n"), honest} {
			round := decoded[model.Round](t, s.do(http.MethodPut, path, upload, "Sec-Fetch-Site", "same-origin"))
			assert.True(t, round.Settlement.HasTranscript)
			assert.Equal(t, honest, s.get(path).body)
		}
		requireProblem(t, s.do(http.MethodPut, path, changed(func(t *sim.Transcript) { t.Seed++ })), http.StatusUnprocessableEntity, "seed")
		assert.Equal(t, honest, s.get(path).body)
		assert.Empty(t, s.log.String())
	})
}

// An impostor has a game's name, but another description or other rules.
type impostor struct {
	world.Definition
	wins int
	step func(world.Machine, []int64)
}

func (g impostor) Describe() (*world.Description, error) {
	d, err := g.Definition.Describe()
	if err != nil {
		return nil, err
	}
	changed := *d
	changed.Wins = g.wins
	return &changed, nil
}

func (g impostor) Load(t *sim.Transcript) (world.Machine, [][]int64, error) {
	machine, rows, err := g.Definition.Load(t)
	return impostorMachine{machine, g.step}, rows, err
}

type impostorMachine struct {
	world.Machine
	step func(world.Machine, []int64)
}

func (m impostorMachine) Step(row []int64) { m.step(m.Machine, row) }

// settledSite returns a site that is not started, the path of a settled round, and its transcript.
func settledSite(t *testing.T) (s *site, round, transcript string) {
	s = onSQLite(t)
	match := playtest.Open(t, s.ledger)
	transcript = playtest.File(t, match.Settle())
	s.sync()
	return s, matchPath(match) + "/rounds/0", transcript
}

func TestATranscriptNeedsItsGame(t *testing.T) {
	s, round, transcript := settledSite(t)
	game := playtest.Game(t)
	put := func(games ...world.Definition) reply {
		s.start(func(c *Config) { c.Transcripts = s.keeper(games...) })
		return s.do(http.MethodPut, round+"/transcript", transcript)
	}
	requireProblem(t, put(impostor{game, 3, nil}), http.StatusConflict, `built with another version of "dash"`)
	requireProblem(t, put(impostor{game, 2, func(world.Machine, []int64) {}}), http.StatusConflict, "plays the round to another end")
	requireProblem(t, put(impostor{game, 2, func(world.Machine, []int64) { panic("tripped") }}), http.StatusInternalServerError, "log")
	assert.Contains(t, s.log.String(), "tripped")
	assert.Equal(t, http.StatusOK, put(impostor{game, 3, nil}, game).status)

	requireProblem(t, put(), http.StatusConflict, `built without "dash"`)
	requireProblem(t, s.get(round+"/replay"), http.StatusConflict, `built without "dash"`)
	assert.Equal(t, transcript, s.get(round+"/transcript").body, "a download needs no rules")
}

// dial sends the start of a request by hand, and reads nothing.
func (s *site) dial(method, path, header string) net.Conn {
	conn, err := net.Dial("tcp", strings.TrimPrefix(s.url, "http://"))
	require.NoError(s.t, err)
	s.t.Cleanup(func() { _ = conn.Close() })
	require.NoError(s.t, conn.SetDeadline(time.Now().Add(patience)))
	_, err = fmt.Fprintf(conn, "%s %s HTTP/1.1\r\nHost: localhost\r\n%s\r\n\r\n", method, path, header)
	require.NoError(s.t, err)
	return conn
}

func replyOn(t *testing.T, conn net.Conn) reply {
	response, err := http.ReadResponse(bufio.NewReader(conn), nil)
	require.NoError(t, err)
	return read(t, response)
}

func TestUploadsAreBounded(t *testing.T) {
	s, round, transcript := settledSite(t)
	path := round + "/transcript"
	s.start(func(c *Config) { c.Limits.Uploads = 1 })

	announced := s.dial(http.MethodPut, path, fmt.Sprint("Content-Length: ", sim.MaxTranscriptBytes+1))
	requireProblem(t, replyOn(t, announced), http.StatusRequestEntityTooLarge, "at most 32 MiB")
	unannounced := io.MultiReader(strings.NewReader(transcript), strings.NewReader(strings.Repeat(" ", sim.MaxTranscriptBytes)))
	requireProblem(t, read(t, s.open(http.MethodPut, path, unannounced)), http.StatusRequestEntityTooLarge, "at most 32 MiB")

	stalled := s.dial(http.MethodPut, path, "Content-Length: 10")
	eventually(t, func() bool { return len(s.uploads) == 1 })
	refused := s.do(http.MethodPut, path, transcript)
	requireProblem(t, refused, http.StatusTooManyRequests, "uploads at once")
	assert.NotEmpty(t, refused.header.Get("Retry-After"))
	require.NoError(t, stalled.Close())
	eventually(t, func() bool { return len(s.uploads) == 0 })
	assert.Equal(t, http.StatusOK, s.do(http.MethodPut, path, transcript).status)

	s.start(func(c *Config) { c.Limits.Upload = 20 * time.Millisecond })
	requireProblem(t, replyOn(t, s.dial(http.MethodPut, path, "Content-Length: 10")), http.StatusRequestTimeout, "within 20ms")
}
