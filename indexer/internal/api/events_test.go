package api

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/indexer/internal/playtest"
	"github.com/tickproof/tickproof/indexer/model"
	"github.com/tickproof/tickproof/terms"
)

// A stream reads events as a browser does.
type stream struct {
	t      testing.TB
	lines  *bufio.Reader
	lastID string
	io.Closer
}

// listen returns once the stream has its place.
func (s *site) listen(query string, headers ...string) *stream {
	response := s.open(http.MethodGet, prefix+"/events"+query, nil, headers...)
	s.t.Cleanup(func() { _ = response.Body.Close() })
	require.Equal(s.t, http.StatusOK, response.StatusCode)
	require.Equal(s.t, "text/event-stream", response.Header.Get("Content-Type"))
	events := &stream{t: s.t, lines: bufio.NewReader(response.Body), Closer: response.Body}
	require.NotEmpty(s.t, events.block()["retry"])
	return events
}

// block returns the fields up to an empty line. A comment's name is empty.
func (s *stream) block() map[string]string {
	fields := map[string]string{}
	for {
		line, err := s.lines.ReadString('\n')
		require.NoError(s.t, err)
		name, value, isField := strings.Cut(strings.TrimSuffix(line, "\n"), ": ")
		if !isField {
			s.lastID = fields["id"]
			return fields
		}
		fields[name] = value
	}
}

func (s *stream) take(n int) (notices []model.Notice) {
	for len(notices) < n {
		if fields := s.block(); fields["data"] != "" {
			var notice model.Notice
			require.NoError(s.t, json.Unmarshal([]byte(fields["data"]), &notice))
			require.Equal(s.t, []string{fmt.Sprint(notice.ID), notice.Type}, []string{fields["id"], fields["event"]})
			notices = append(notices, notice)
		}
	}
	return notices
}

func (s *site) notices(after int64) []model.Notice {
	notices, err := s.store.Notices(s.t.Context(), after, model.MaxLimit)
	require.NoError(s.t, err)
	require.NotEmpty(s.t, notices)
	return notices
}

func TestAStreamResumesWithNothingLostOrDoubled(t *testing.T) {
	onEachEngine(t, func(t *testing.T, s *site) {
		s.start(func(c *Config) { c.Limits.Poll, c.Limits.KeepAlive = time.Hour, time.Hour }) // only a commit wakes it
		fromEmpty, idle := s.listen(""), s.listen("")
		require.NoError(t, idle.Close())
		match := playtest.Open(t, s.ledger)
		s.sync()
		opening := s.notices(0)
		assert.Equal(t, opening, fromEmpty.take(len(opening)))

		fromNow := s.listen("")
		transcript := match.Settle()
		s.sync()
		require.Equal(t, http.StatusOK, s.do(http.MethodPut, matchPath(match)+"/rounds/0/transcript", playtest.File(t, transcript)).status)
		all := s.notices(0)
		assert.Equal(t, "transcript", all[len(all)-1].Kind)
		assert.Equal(t, all[len(opening):], fromNow.take(len(all)-len(opening)))

		var resumed []model.Notice
		for id := idle.lastID; len(resumed) < len(all); {
			again := s.listen("?after=1", "Last-Event-ID", id)
			resumed, id = append(resumed, again.take(min(3, len(all)-len(resumed)))...), again.lastID
			require.NoError(t, again.Close())
		}
		assert.Equal(t, all, resumed)
		assert.Equal(t, all[2:3], s.listen(fmt.Sprint("?after=", all[1].ID)).take(1))
	})
}

func TestAStreamHearsAnotherProcess(t *testing.T) {
	onEachEngine(t, func(t *testing.T, s *site) {
		s.start(func(c *Config) { c.Index, c.Limits.Poll = s.openStore(), 5*time.Millisecond })
		events := s.listen("")
		playtest.Open(t, s.ledger)
		s.sync()
		want := s.notices(0)
		assert.Equal(t, want, events.take(len(want)))
	})
}

func TestAnUnknownIDResetsTheStream(t *testing.T) {
	onEachEngine(t, func(t *testing.T, s *site) {
		s.start()
		match := playtest.Open(t, s.ledger)
		s.sync()
		events := s.listen("?instance="+match.Instance.String(), "Last-Event-ID", "999999")
		reset := events.take(1)[0]
		assert.Equal(t, "reset", reset.Type)
		match.Settle()
		s.sync()
		want := s.notices(reset.ID)
		assert.Equal(t, want, events.take(len(want)))
		requireProblem(t, s.do(http.MethodGet, prefix+"/events", "", "Last-Event-ID", "x"), http.StatusUnprocessableEntity, "Last-Event-ID")
	})
}

// A scriptedIndex has a notice for every id up to the last.
type scriptedIndex struct {
	Index
	last   int64
	notice func(id int64) model.Notice
}

func (x scriptedIndex) Notices(_ context.Context, after int64, limit int) (notices []model.Notice, _ error) {
	for id := after + 1; id <= x.last && len(notices) < limit; id++ {
		notices = append(notices, x.notice(id))
	}
	return notices, nil
}

func TestFiltersAndKeepAlives(t *testing.T) {
	s, felt := onSQLite(t), terms.NewFelt
	script := map[int64]model.Notice{
		1:             {Type: "change", Game: felt(1)},
		2:             {Type: "change", Game: felt(1), Instance: felt(10)},
		batch + 1:     {Type: "reorg"},
		2*batch + 100: {Type: "removal", Game: felt(1), Instance: felt(11)},
	}
	s.start(func(c *Config) {
		c.Limits.KeepAlive = 5 * time.Millisecond
		c.Index = scriptedIndex{c.Index, 3 * batch, func(id int64) model.Notice {
			n, scripted := script[id]
			if n.ID = id; !scripted {
				n.Type, n.Game, n.Instance = "change", felt(2), felt(20)
			}
			return n
		}}
	})
	for query, want := range map[string][]int64{"game=0x1": {1, 2, batch + 1, 2*batch + 100}, "instance=0xA": {2, batch + 1}} {
		events := s.listen("?after=0&" + query)
		for i, n := range events.take(len(want)) {
			assert.Equal(t, want[i], n.ID)
		}
		assert.Equal(t, map[string]string{"": "keep-alive", "id": fmt.Sprint(3 * batch)}, events.block())
	}
}

func TestAListenerThatNeverReadsIsDroppedAndStallsNobody(t *testing.T) {
	s := onSQLite(t)
	endless := func(c *Config) {
		c.Index = scriptedIndex{c.Index, 1 << 62, func(id int64) model.Notice {
			return model.Notice{ID: id, Type: "change", Kind: strings.Repeat("long", 100)}
		}}
	}
	s.start(endless, func(c *Config) { c.Limits.Listeners, c.Limits.Write = 2, time.Hour })
	deaf := s.dial(http.MethodGet, prefix+"/events", "Last-Event-ID: 0")
	eventually(t, func() bool { return len(s.listeners) == 1 })
	const moreThanASocketHolds = 25_000
	assert.EqualValues(t, moreThanASocketHolds, s.listen("?after=0").take(moreThanASocketHolds)[moreThanASocketHolds-1].ID)
	requireProblem(t, s.get(prefix+"/events"), http.StatusTooManyRequests, "2 listeners at once")
	require.NoError(t, deaf.Close())
	eventually(t, func() bool { return len(s.listeners) == 1 })

	s.start(endless, func(c *Config) { c.Limits.Write = 50 * time.Millisecond })
	deaf = s.dial(http.MethodGet, prefix+"/events", "Last-Event-ID: 0")
	_, err := deaf.Read(make([]byte, 1))
	require.NoError(t, err)
	eventually(t, func() bool { return len(s.listeners) == 0 })
}
