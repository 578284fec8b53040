package api

import (
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/deploy/embedded"
	"github.com/tickproof/tickproof/indexer/internal/follow"
	"github.com/tickproof/tickproof/indexer/internal/indextest"
	"github.com/tickproof/tickproof/indexer/internal/playtest"
	"github.com/tickproof/tickproof/indexer/internal/store"
	"github.com/tickproof/tickproof/indexer/internal/transcripts"
	"github.com/tickproof/tickproof/internal/testlog"
	"github.com/tickproof/tickproof/world"
)

// patience only keeps a test that fails from hanging.
const patience = 30 * time.Second

// A site is a server of a real ledger's index.
type site struct {
	t        testing.TB
	ledger   *embedded.Ledger
	dsn      string
	store    *store.Store
	follower *follow.Follower
	log      *testlog.Buffer

	*Server
	url string
}

// onEachEngine runs a test with a site that is not started yet.
func onEachEngine(t *testing.T, test func(*testing.T, *site)) {
	indextest.EachEngine(t, func(t *testing.T, engine indextest.Engine) { test(t, newSite(t, engine(t))) })
}

func newSite(t testing.TB, dsn string) *site {
	s := &site{t: t, ledger: playtest.Ledger(t), dsn: dsn, log: new(testlog.Buffer)}
	s.store = s.openStore()
	s.follower = follow.New(s.store, s.ledger, follow.Options{Ledger: "embedded"})
	return s
}

func (s *site) openStore() *store.Store {
	index, err := store.Open(s.t.Context(), s.dsn, s.ledger.Chain())
	require.NoError(s.t, err)
	s.t.Cleanup(func() { require.NoError(s.t, index.Close()) })
	return index
}

func (s *site) keeper(games ...world.Definition) *transcripts.Keeper {
	keeper, err := transcripts.New(s.store, games)
	require.NoError(s.t, err)
	return keeper
}

func (s *site) start(changes ...func(*Config)) {
	config := Config{
		Index: s.store, Transcripts: s.keeper(playtest.Game(s.t)), Health: s.follower.Health,
		Log: slog.New(slog.NewTextHandler(s.log, nil)), Limits: DefaultLimits,
	}
	for _, change := range changes {
		change(&config)
	}
	var err error
	s.Server, err = New(config)
	require.NoError(s.t, err)
	server := httptest.NewServer(s.Server)
	s.t.Cleanup(server.Close)
	s.url = server.URL
}

func (s *site) sync() { require.NoError(s.t, s.follower.Sync(s.t.Context())) }

type reply struct {
	status int
	header http.Header
	body   string
}

// open sends a request. headers are names and values in turn.
func (s *site) open(method, path string, body io.Reader, headers ...string) *http.Response {
	s.t.Helper()
	request, err := http.NewRequestWithContext(s.t.Context(), method, s.url+path, body)
	require.NoError(s.t, err)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := (&http.Client{Timeout: patience}).Do(request)
	require.NoError(s.t, err)
	return response
}

func (s *site) do(method, path, body string, headers ...string) reply {
	s.t.Helper()
	return read(s.t, s.open(method, path, strings.NewReader(body), headers...))
}

func (s *site) get(path string) reply { return s.do(http.MethodGet, path, "") }

func read(t testing.TB, response *http.Response) reply {
	body, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	require.NoError(t, response.Body.Close())
	return reply{response.StatusCode, response.Header, string(body)}
}

func decoded[T any](t testing.TB, r reply) (value T) {
	t.Helper()
	require.Equal(t, http.StatusOK, r.status, r.body)
	require.NoError(t, json.Unmarshal([]byte(r.body), &value))
	return value
}

func requireProblem(t *testing.T, r reply, status int, detail string) {
	t.Helper()
	require.Equal(t, status, r.status, r.body)
	require.Equal(t, "application/problem+json", r.header.Get("Content-Type"))
	var problem struct{ Detail string }
	require.NoError(t, json.Unmarshal([]byte(r.body), &problem))
	require.Contains(t, problem.Detail, detail)
}

func matchPath(m *playtest.Match) string { return prefix + "/matches/" + m.Instance.String() }

func eventually(t *testing.T, condition func() bool) {
	t.Helper()
	require.Eventually(t, condition, patience, time.Millisecond)
}
