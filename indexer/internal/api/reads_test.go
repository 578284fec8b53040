package api

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/indexer/internal/indextest"
	"github.com/tickproof/tickproof/indexer/internal/playtest"
	"github.com/tickproof/tickproof/indexer/model"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

func items[T any](s *site, path string) []T {
	s.t.Helper()
	return decoded[model.Page[T]](s.t, s.get(path)).Items
}

func TestRoutesAnswerAsTheLedgerDoes(t *testing.T) {
	onEachEngine(t, func(t *testing.T, s *site) {
		s.start()
		assert.JSONEq(t, `{"items": [], "next": null}`, s.get(prefix+"/matches").body)

		won, begun := playtest.Open(t, s.ledger), playtest.Open(t, s.ledger)
		won.Settle()
		won.Settle()
		s.sync()
		truth, err := s.ledger.Match(t.Context(), won.MatchID)
		require.NoError(t, err)
		path, winner := matchPath(won), truth.Terms.Seats[0].Key.String()

		match := decoded[model.Match](t, s.get(path))
		assert.Equal(t, &truth.Terms, match.Terms)
		assert.Equal(t, world.Winner(0), match.Winner)
		assert.Equal(t, "dash", decoded[model.Game](t, s.get(prefix+"/games/"+won.Game.String())).Description.Name)
		assert.Equal(t, &truth.Rounds[1].Posting, decoded[model.Round](t, s.get(path+"/rounds/1")).Posting)
		assert.Equal(t, 2, decoded[model.Player](t, s.get(prefix+"/players/"+winner)).RoundsWon)
		assert.Equal(t, winner, items[model.Player](s, prefix+"/leaderboard")[0].Key.String())
		assert.Equal(t, model.Field{Name: "Distance", Type: "int32", Value: 3},
			decoded[model.Entity](t, s.get(path+"/entities/2")).Components[0].Fields[0])
		stats := decoded[model.Stats](t, s.get(prefix+"/stats?interval=minute&buckets=1500"))
		assert.Equal(t, []int{1, 60, model.MaxBuckets}, []int{stats.Matches[deploy.Playing], int(stats.Interval), len(stats.Series)})

		for query, want := range map[string]int{
			prefix + "/games?name=dash":                            1,
			prefix + "/games?name=" + url.QueryEscape("' OR ''='"): 0,
			prefix + "/matches?game=" + won.Game.String():          2,
			prefix + "/matches?game=0x1":                           0,
			prefix + "/matches?status=decided":                     1,
			prefix + "/matches?player=" + winner:                   1,
			prefix + "/matches?account=" + winner:                  0,
			prefix + "/matches?game=&status=&limit=500":            2,
			prefix + "/players":                                    4,
			prefix + "/players?game=0x1":                           0,
			prefix + "/leaderboard?game=0x1":                       0,
			path + "/rounds":                                       2,
			path + "/transactions":                                 0,
			path + "/entities?kind=Hares":                          1,
			path + "/components":                                   8,
			path + "/components?round=0":                           4,
			path + "/components?entity=0":                          2,
			path + "/components?name=dash.Progress&round=1":        2,
		} {
			assert.Len(t, items[any](s, query), want, query)
		}

		first := decoded[model.Page[model.Match]](t, s.get(prefix+"/matches?limit=1"))
		last := decoded[model.Page[model.Match]](t, s.get(prefix+"/matches?limit=1&cursor="+url.QueryEscape(*first.Next)))
		assert.Equal(t, []terms.Felt{begun.Instance, won.Instance}, []terms.Felt{first.Items[0].Instance, last.Items[0].Instance})
		assert.Nil(t, last.Next)

		short := "0X" + strings.ToUpper(strings.TrimLeft(won.Game.String(), "0x"))
		require.Less(t, len(short), len(won.Game.String()))
		assert.Equal(t, won.Game, decoded[model.Game](t, s.get(prefix+"/games/"+short)).Address)
		assert.Len(t, items[any](s, prefix+"/matches?game="+short), 2)
	})
}

func TestBadRequestsNameTheirCause(t *testing.T) {
	onEachEngine(t, func(t *testing.T, s *site) {
		s.start()
		match := strings.TrimPrefix(matchPath(playtest.Open(t, s.ledger)), prefix)
		s.sync()
		for path, detail := range map[string]string{
			"/matches/12":                           `path.instance: "12" is not a felt: want 0x`,
			"/games/0x" + strings.Repeat("f", 64):   "not below the order",
			"/matches?player=0x0":                   "query.player: nothing has the id 0",
			"/matches?status=won":                   "joining, playing, decided, forfeited, abandoned",
			"/matches?limit=501":                    "query.limit: expected number <= 500",
			"/matches?limit=0":                      "query.limit: expected number >= 1",
			"/matches?limit=ten":                    "query.limit: invalid integer",
			"/matches?cursor=nonsense":              "cursor",
			"/leaderboard?cursor=-1":                "cursor",
			"/matches?gmae=0x1":                     "query.gmae: unknown query parameter",
			"/games?name=%00":                       "query.name: want UTF-8",
			"/stats?interval=week":                  "minute, hour, day",
			"/stats?buckets=1501":                   "query.buckets",
			"/events?after=-1":                      "query.after",
			match + "/rounds/64":                    "path.round",
			match + "/entities/2147483648":          "path.id",
			match + "/entities?kind=%ff":            "query.kind: want UTF-8",
			match + "/components?entity=-1&round=x": "query.entity: expected number >= 0; query.round: invalid integer",
		} {
			requireProblem(t, s.get(prefix+path), http.StatusUnprocessableEntity, detail)
		}
		for path, detail := range map[string]string{
			"/games/0x0": "game", "/matches/0x1": "match", "/matches/0x1/rounds": "match", "/players/0x0": "player",
			match + "/rounds/1": "round 1", match + "/entities/99": "entity 99", "/match": "openapi.json",
		} {
			requireProblem(t, s.get(prefix+path), http.StatusNotFound, detail)
		}
		requireProblem(t, s.do(http.MethodPost, prefix+match+"/rounds/0/transcript", ""), http.StatusMethodNotAllowed, "GET, HEAD, PUT")
		assert.Empty(t, s.log.String())
	})
}

// A brokenIndex fails to list matches, and never finishes listing games.
type brokenIndex struct{ Index }

const secret = "SELECT * FROM matches in /var/index.db at postgres://db"

func (brokenIndex) Matches(context.Context, model.MatchFilter, model.Paging) (model.Page[model.Match], error) {
	return model.Page[model.Match]{}, errors.New(secret)
}

func (brokenIndex) LastNotice(context.Context) (int64, error) { return 0, errors.New(secret) }

func (brokenIndex) Games(ctx context.Context, _ string, _ model.Paging) (model.Page[model.Game], error) {
	<-ctx.Done()
	return model.Page[model.Game]{}, errors.Join(errors.New(secret), ctx.Err())
}

func onSQLite(t testing.TB) *site { return newSite(t, indextest.SQLite(t)) }

func TestOnlyTheLogHasAnInternalError(t *testing.T) {
	s := onSQLite(t)
	s.start(func(c *Config) { c.Index, c.Limits.Query = brokenIndex{c.Index}, time.Millisecond })
	for path, status := range map[string]int{"/matches": 500, "/events": 500, "/games": 503} {
		r := s.get(prefix + path)
		requireProblem(t, r, status, "answer")
		assert.NotRegexp(t, "SELECT|index.db|postgres", r.body)
	}
	assert.Equal(t, 2, strings.Count(s.log.String(), secret))
}

func FuzzRequests(f *testing.F) {
	for _, seed := range []string{
		"/matches?limit=1&cursor=1", "/players?cursor=1.2.3", "/leaderboard?game=0X1&cursor=%00", "/stats?buckets=9", "/games/0x",
		"/matches/0x1/components?entity=1&name=%27&round=0", "/matches/0x1/rounds/0/transcript", "/matches/0x1/rounds/0/replay",
	} {
		f.Add(seed)
	}
	s := onSQLite(f)
	s.start()
	f.Fuzz(func(t *testing.T, target string) {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodHead, prefix+"/"+strings.TrimPrefix(target, "/"), nil)
		if err != nil {
			t.Skip("it is no URL")
		}
		recorder := httptest.NewRecorder()
		s.ServeHTTP(recorder, request)
		require.Less(t, recorder.Code, http.StatusInternalServerError)
	})
}
