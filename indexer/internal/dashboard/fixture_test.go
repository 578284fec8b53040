package dashboard_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/indexer"
	"github.com/tickproof/tickproof/indexer/internal/indextest"
	"github.com/tickproof/tickproof/indexer/model"
	"github.com/tickproof/tickproof/internal/browser"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

// A site is a browser on a running indexer, which is mounted under a prefix.
type site struct {
	*browser.Page
	t      *testing.T
	index  *indexer.Indexer
	server *httptest.Server

	down      atomic.Bool  // whether every connection is cut
	lagging   atomic.Bool  // whether health reports ten minutes of lag
	listeners atomic.Int64 // to the event stream, now
	lists     atomic.Int64 // of matches, asked for so far
}

func newSite(t *testing.T, ledger deploy.Ledger, games ...world.Definition) *site {
	return siteWith(t, ledger, indexer.Options{Games: games})
}

func siteWith(t *testing.T, ledger deploy.Ledger, options indexer.Options) *site {
	options.DB, options.Poll, options.Log = indextest.SQLite(t), 20*time.Millisecond, slog.New(slog.DiscardHandler)
	index, err := indexer.Open(t.Context(), ledger, options)
	require.NoError(t, err)
	require.NoError(t, index.Sync(t.Context()))
	var running sync.WaitGroup
	running.Go(func() { assert.NoError(t, index.Run(t.Context())) })

	s := &site{t: t, index: index}
	s.server = httptest.NewServer(http.StripPrefix("/under/here", http.HandlerFunc(s.serve)))
	t.Cleanup(func() {
		s.server.Close()
		running.Wait()
		assert.NoError(t, index.Close())
	})
	s.Page = browser.Open(t)
	return s
}

func (s *site) serve(w http.ResponseWriter, r *http.Request) {
	switch {
	case s.down.Load():
		panic(http.ErrAbortHandler)
	case r.URL.Path == "/healthz" && s.lagging.Load():
		fmt.Fprint(w, `{"ok": true, "ledger": "starknet", "events": 1, "unreadable": 0, "lagSeconds": 600}`)
		return
	case r.URL.Path == "/api/v1/matches":
		s.lists.Add(1)
	case r.URL.Path == "/api/v1/events":
		s.listeners.Add(1)
		defer s.listeners.Add(-1)
	}
	s.index.ServeHTTP(w, r)
}

// load opens a view as a pasted link does, and waits until it is live.
func (s *site) load(route string) {
	s.t.Helper()
	s.Go(s.server.URL + "/under/here/#" + route)
	s.WaitText("#pulse", "Live")
	s.settled()
}

// visit moves to another view within the page.
func (s *site) visit(route string) {
	s.t.Helper()
	s.Exec(`await new Promise((done) => { addEventListener("hashchange", done, { once: true }); location.hash = ` + browser.Quote(route) + ` })`)
	s.settled()
}

func (s *site) settled() {
	s.t.Helper()
	s.WaitFor("main:not([aria-busy]) h1")
}

// shows waits until the view has each text.
func (s *site) shows(texts ...string) {
	s.t.Helper()
	for _, text := range texts {
		s.WaitText("main", text)
	}
}

// column returns an attribute of each element that matches.
func (s *site) column(selector, attribute string) []string {
	s.t.Helper()
	return browser.Eval[[]string](s.Page, fmt.Sprintf("[...document.querySelectorAll(%q)].map((e) => e.getAttribute(%q))", selector, attribute))
}

// listsOnly waits until the table has exactly these matches, in order.
func (s *site) listsOnly(matches []model.Match) {
	s.t.Helper()
	var ids []string
	for _, m := range matches {
		ids = append(ids, long(m.Instance))
	}
	s.Wait(`[...document.querySelectorAll("tbody tr")].map((row) => row.dataset.key).join() === ` + browser.Quote(strings.Join(ids, ",")))
}

func (s *site) matches(filter model.MatchFilter, limit int) []model.Match {
	s.t.Helper()
	page, err := s.index.Matches(s.t.Context(), filter, model.Paging{Limit: limit})
	require.NoError(s.t, err)
	require.NotEmpty(s.t, page.Items)
	return page.Items
}

// long writes an id as the API does, and short as the pages do.
func long(id terms.Felt) string  { return terms.Hash(id.Bytes()).String() }
func short(id terms.Felt) string { return long(id)[:8] + "…" + long(id)[62:] }

// A node is a generated chain, as much of a ledger as an indexer needs.
type node struct {
	deploy.Ledger
	chain *indextest.Chain
	down  atomic.Bool
}

func newNode(options indextest.Options, transactions int) *node {
	n := &node{chain: indextest.NewChain(options)}
	n.chain.Mine(transactions)
	return n
}

func (n *node) Chain() terms.Felt                      { return n.chain.Chain() }
func (n *node) Now(ctx context.Context) (int64, error) { return n.chain.Now(ctx) }

func (n *node) Events(ctx context.Context, after deploy.Cursor, limit int) ([]deploy.Event, deploy.Cursor, error) {
	if n.down.Load() {
		return nil, after, errors.New("the node is down")
	}
	return n.chain.Events(ctx, after, limit)
}

// openMatch mines until a match opens, and returns it with the number of blocks that took.
func (n *node) openMatch() (instance terms.Felt, blocks int) {
	for {
		before := len(n.chain.All())
		n.chain.Mine(1)
		blocks++
		for _, e := range n.chain.All()[before:] {
			if _, ok := e.Change.(deploy.Opened); ok {
				return e.Match.Instance, blocks
			}
		}
	}
}
