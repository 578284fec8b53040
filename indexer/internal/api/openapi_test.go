package api

import (
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/indexer/internal/follow"
	"github.com/tickproof/tickproof/indexer/internal/indextest"
	"github.com/tickproof/tickproof/indexer/internal/playtest"
	"github.com/tickproof/tickproof/indexer/model"
	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/world"
)

// A contract checks responses against the /openapi.json that is served, with a validator that is not huma's.
type contract struct {
	*site
	compiler *jsonschema.Compiler
	paths    map[string]any
	untried  map[string]bool // operations that have not succeeded yet
}

func parse(t testing.TB, text string) any {
	value, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
	require.NoError(t, err, text)
	return value
}

func newContract(s *site) *contract {
	document := parse(s.t, s.get("/openapi.json").body).(map[string]any)
	c := &contract{s, jsonschema.NewCompiler(), document["paths"].(map[string]any), map[string]bool{}}
	require.NoError(s.t, c.compiler.AddResource("mem:openapi.json", document))
	for path, operations := range c.paths {
		for method := range operations.(map[string]any) {
			c.untried[strings.ToUpper(method)+" "+path] = true
		}
	}
	return c
}

func (c *contract) validate(method, path string, r reply, body any) error {
	_, operation := c.mux.Handler(httptest.NewRequest(method, path, nil))
	_, route, _ := strings.Cut(operation, " ")
	method, status := strings.ToLower(method), strconv.Itoa(r.status)
	if r.status == http.StatusOK {
		delete(c.untried, operation)
	} else if c.paths[route].(map[string]any)[method].(map[string]any)["responses"].(map[string]any)[status] == nil {
		status = "default"
	}
	pointer := ""
	mediaType, _, _ := strings.Cut(r.header.Get("Content-Type"), ";")
	for _, step := range []string{"paths", route, method, "responses", status, "content", mediaType, "schema"} {
		pointer += "/" + url.PathEscape(strings.ReplaceAll(step, "/", "~1"))
	}
	schema, err := c.compiler.Compile("mem:openapi.json#" + pointer)
	require.NoError(c.t, err)
	return schema.Validate(body)
}

func (c *contract) check(status int, method, path, body string) reply {
	r := c.do(method, path, body)
	require.Equal(c.t, status, r.status, "%s: %s", path, r.body)
	require.NoError(c.t, c.validate(method, path, r, parse(c.t, r.body)), path)
	return r
}

func (c *contract) ok(path string) reply { return c.check(http.StatusOK, http.MethodGet, path, "") }

// drawn gives a game a scene.
type drawn struct{ world.Definition }

func (g drawn) Load(t *sim.Transcript) (world.Machine, [][]int64, error) {
	machine, rows, err := g.Definition.Load(t)
	return drawnMachine{machine}, rows, err
}

type drawnMachine struct{ world.Machine }

func (m drawnMachine) Clone() world.Machine { return drawnMachine{m.Machine.Clone()} }

func (m drawnMachine) Scene() (world.Scene, bool) {
	scene := world.Scene{View: sim.Box{W: 12, H: 3}}
	scene.Add(world.Figure{X: m.Round().Tick, Aim: [2]int32{1, 0}, Of: "Runners[0]", Shapes: []world.Shape{{Text: "runner"}}})
	return scene, true
}

func TestOpenAPIDescribesWhatIsSent(t *testing.T) {
	onEachEngine(t, func(t *testing.T, s *site) {
		s.start(func(c *Config) { c.Transcripts = s.keeper(drawn{playtest.Game(t)}) })
		c := newContract(s)
		lists := func() {
			for _, path := range []string{"/games", "/matches?limit=7", "/players", "/leaderboard", "/stats"} {
				c.ok(prefix + path)
			}
		}
		lists()
		c.checkRealRound()

		// Generated matches add every status, accounts, referees and transactions, and then a reorg.
		chain := indextest.NewChain(indextest.Options{Seed: 1})
		s.store = indextest.Open(t, indextest.SQLite(t))
		s.follower = follow.New(s.store, chain, follow.Options{})
		s.start()
		c.check(http.StatusServiceUnavailable, http.MethodGet, "/healthz", "")
		chain.Mine(400)
		chain.Mine(40)
		s.sync()
		lists()
		for _, status := range []deploy.Status{deploy.Joining, deploy.Playing, deploy.Decided, deploy.Forfeited, deploy.Abandoned} {
			matches := decoded[model.Page[model.Match]](t, c.ok(fmt.Sprint(prefix, "/matches?limit=2&status=", status))).Items
			require.NotEmpty(t, matches, status)
			for _, match := range matches {
				c.ok(prefix + "/games/" + match.Game.String())
				for _, part := range []string{"", "/rounds", "/transactions", "/entities", "/entities/1", "/components"} {
					c.ok(prefix + "/matches/" + match.Instance.String() + part)
				}
			}
		}
		c.ok(prefix + "/players/" + indextest.PlayerKey(0).String())
		c.checkReorg(chain)
		c.checkTurns()
		assert.Empty(t, slices.Collect(maps.Keys(c.untried)))
	})
}

func (c *contract) checkRealRound() {
	match := playtest.Open(c.t, c.ledger)
	transcript, round := playtest.File(c.t, match.Settle()), matchPath(match)+"/rounds/0"
	c.sync()
	c.check(http.StatusNotFound, http.MethodGet, round+"/transcript", "")
	c.check(http.StatusBadRequest, http.MethodPut, round+"/transcript", "{")
	c.check(http.StatusUnprocessableEntity, http.MethodGet, prefix+"/matches?limit=0", "")
	c.check(http.StatusUnprocessableEntity, http.MethodGet, prefix+"/events?game=1", "")
	c.check(http.StatusOK, http.MethodPut, round+"/transcript", transcript)
	for _, part := range []string{"/transcript", "/replay", "/replay/scenes", "/replay/values?of=Runners[0]"} {
		c.ok(round + part)
	}
	c.ok("/healthz")
	metrics := c.get("/metrics")
	require.NoError(c.t, c.validate(http.MethodGet, "/metrics", metrics, metrics.body))

	r := c.ok(round)
	for old, wrong := range map[string]string{`"winner":0`: `"winner":-1`, `"transcript":"0x`: `"transcript":"`, `"ticks"`: `"tick"`} {
		assert.Error(c.t, c.validate(http.MethodGet, round, r, parse(c.t, strings.Replace(r.body, old, wrong, 1))), wrong)
	}
}

func (c *contract) checkReorg(chain *indextest.Chain) {
	events := c.listen("", "Last-Event-ID", "99999")
	r := reply{status: http.StatusOK, header: http.Header{"Content-Type": {"text/event-stream"}}}
	for i, want := range []string{"reset", "reorg", "removal", "change"} {
		if i == 1 {
			chain.Abort(1)
			chain.Mine(1)
			c.sync()
		}
		for fields := map[string]string{}; fields["event"] != want; {
			if fields = events.block(); fields["event"] != "" {
				event := fmt.Sprintf(`[{"id": %s, "event": %q, "data": %s}]`, fields["id"], fields["event"], fields["data"])
				require.NoError(c.t, c.validate(http.MethodGet, prefix+"/events", r, parse(c.t, event)))
			}
		}
	}
}

func TestNoPageLoadsFromAnotherHost(t *testing.T) {
	s := onSQLite(t)
	s.start()
	assert.Equal(t, http.StatusNotFound, s.get("/docs").status)
	assert.Contains(t, s.get("/").header.Get("Content-Security-Policy"), "default-src")
}
