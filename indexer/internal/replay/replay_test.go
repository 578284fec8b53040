package replay

import (
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"
	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

// A server has one round, which is round 0 of every match.
type server struct {
	t          testing.TB
	mux        *http.ServeMux
	game       world.Definition
	transcript *sim.Transcript
	loads      atomic.Int32
}

func serve(t testing.TB, game world.Definition, transcript *sim.Transcript) *server {
	s := &server{t: t, mux: http.NewServeMux(), game: game, transcript: transcript}
	Register(humago.New(s.mux, huma.DefaultConfig("", "")), s.load)
	return s
}

func serveBots(t testing.TB, game world.Definition, players int) *server {
	transcript, err := game.PlayBots(nil, players, 1, 1)
	require.NoError(t, err)
	return serve(t, game, transcript)
}

func (s *server) load(_ context.Context, _ terms.Felt, round int) (world.Definition, *sim.Transcript, error) {
	s.loads.Add(1)
	if round != 0 {
		return nil, nil, huma.Error404NotFound("no such round")
	}
	return s.game, s.transcript, nil
}

func (s *server) send(path string) *httptest.ResponseRecorder {
	w := httptest.NewRecorder()
	s.mux.ServeHTTP(w, httptest.NewRequestWithContext(s.t.Context(), http.MethodGet, path, nil))
	return w
}

const first = "/api/v1/matches/0x1/rounds/0/replay"

func read[T any](s *server, path string) (body T) {
	s.t.Helper()
	w := s.send(first + path)
	require.Equal(s.t, http.StatusOK, w.Code, w.Body.String())
	require.NoError(s.t, json.Unmarshal(w.Body.Bytes(), &body))
	return body
}

func (s *server) refuses(path string, status int, detail string) {
	s.t.Helper()
	w := s.send(first + path)
	require.Equal(s.t, status, w.Code, w.Body.String())
	require.Contains(s.t, w.Body.String(), detail)
}

type (
	pad     struct{ Push bool }
	pusher  struct{ Pad pad }
	counter struct {
		Players [1]pusher
		Round   world.Round
	}
)

// serveCounter serves a game in which nothing happens but the ticks.
func serveCounter(t testing.TB, ticks int, draw func(tick int32, scene *world.Scene)) *server {
	game := &world.Game[counter, struct{}, pad]{Name: "counter"}
	if draw != nil {
		game.Draw = func(s *counter) world.Scene {
			scene := world.Scene{View: sim.Box{W: 10, H: 10}}
			draw(s.Round.Tick, &scene)
			return scene
		}
	}
	transcript := &sim.Transcript{Game: "counter", Inputs: make([][][]int64, ticks)}
	for tick := range ticks {
		transcript.Inputs[tick] = [][]int64{nil}
	}
	return serve(t, game, transcript)
}

func drawTick(tick int32, scene *world.Scene) { scene.Add(world.Figure{X: tick}) }

func TestASummaryHasTheLengthAndTheRate(t *testing.T) {
	summary := read[Summary](serveCounter(t, 7, drawTick), "")
	require.Equal(t, Summary{Game: "counter", Ticks: 7, Rate: 60, Version: summary.Version}, summary)
	slow := serveCounter(t, 0, func(_ int32, scene *world.Scene) { scene.Rate = 2 })
	require.Equal(t, 2, read[Summary](slow, "").Rate)
	require.Len(t, read[Scenes](slow, "/scenes").Frames, 1)
}

func TestBadRequestsAreRefused(t *testing.T) {
	s := serveCounter(t, 7, drawTick)
	s.refuses("/scenes?from=8", http.StatusUnprocessableEntity, "tick 8 is outside the round's 0..7")
	s.refuses("/scenes?from=-1", http.StatusUnprocessableEntity, "query.from")
	s.refuses("/scenes?count=301", http.StatusUnprocessableEntity, "query.count")
	s.refuses("/scenes?count=0", http.StatusUnprocessableEntity, "query.count")
	s.refuses("/values?tick=8&of=Round", http.StatusUnprocessableEntity, "tick 8 is outside")
	s.refuses("/values", http.StatusUnprocessableEntity, "query.of")
	require.Equal(t, http.StatusNotFound, s.send("/api/v1/matches/0x1/rounds/1/replay").Code)
	require.Equal(t, http.StatusUnprocessableEntity, s.send("/api/v1/matches/one/rounds/0/replay").Code)
}

func TestARoundOfOtherRulesIsRefused(t *testing.T) {
	s := serveCounter(t, 7, drawTick)
	s.transcript.Hashes = []sim.Checkpoint{{Tick: 3}}
	s.refuses("", http.StatusConflict, "cannot replay the round: tick 3")
}

func TestAVersionSparesLoadingAndNoticesAnotherTranscript(t *testing.T) {
	s := serveCounter(t, 7, drawTick)
	version := read[Summary](s, "").Version
	read[Scenes](s, "/scenes?version="+version)
	read[Values](s, "/values?of=Round&version="+version)
	require.EqualValues(t, 1, s.loads.Load())

	s.transcript = serveCounter(t, 9, drawTick).transcript
	require.Equal(t, 9, read[Summary](s, "").Ticks)
	w := s.send("/api/v1/matches/0x2/rounds/0/replay/scenes?version=" + version)
	require.Equal(t, http.StatusConflict, w.Code)
	require.Contains(t, w.Body.String(), "open the replay again")
}

func TestMemoryIsBounded(t *testing.T) {
	for ticks, want := range map[int]int{7: maxRounds, sim.MaxTicks: 9} {
		s := serveCounter(t, ticks, drawTick)
		r, err := newRound(t.Context(), s.game, s.transcript, "")
		require.NoError(t, err)
		require.LessOrEqual(t, len(r.snapshots), maxSnapshots+1)
		last, err := r.scenes(ticks, 1)
		require.NoError(t, err)
		require.EqualValues(t, ticks, last.Figures[0].X)

		rounds := newShelf(s.load)
		for i := range 40 {
			rounds.keep(kept{Request{Round: i}, r})
			require.NotNil(t, rounds.find(Request{}), "a round that is being watched stays")
		}
		require.Len(t, rounds.kept, want)
	}
}

func TestARequestThatIsGivenUpStopsWaiting(t *testing.T) {
	rounds := newShelf(serveCounter(t, 7, drawTick).load)
	for range maxAtOnce {
		rounds.turns <- struct{}{}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	require.ErrorIs(t, rounds.use(ctx, Request{}, nil), context.Canceled)
}
