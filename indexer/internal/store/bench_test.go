package store_test

import (
	"context"
	"flag"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/indexer/internal/indextest"
	"github.com/tickproof/tickproof/indexer/internal/store"
	"github.com/tickproof/tickproof/indexer/model"
	"github.com/tickproof/tickproof/internal/pgtest"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

var benchEvents = flag.Int("events", 100_000, "how many events BenchmarkQueries stores")

// BenchmarkQueries times every query with every filter. A list's operation is a walk through all
// its pages, so that the worst is that of any page, however deep.
func BenchmarkQueries(b *testing.B) {
	b.Run("SQLite", func(b *testing.B) { benchmarkQueries(b, indextest.SQLite(b)) })
	b.Run("PostgreSQL", func(b *testing.B) { benchmarkQueries(b, pgtest.URL(b)) })
}

func benchmarkQueries(b *testing.B, dsn string) {
	s, ctx := indextest.Open(b, dsn), b.Context()
	generator := indextest.NewGenerator(indextest.Options{Players: *benchEvents / 50, Live: 200, Pace: 10, Transactions: true})
	for stored := 0; stored < *benchEvents; {
		var events []deploy.Event
		for len(events) < 10_000 {
			events = append(events, generator.Next()...)
		}
		indextest.Fill(b, s, events)
		stored += len(events)
	}
	if strings.HasPrefix(dsn, "postgres") {
		_, err := indextest.SQL(b, dsn).Exec("ANALYZE") // as autovacuum soon would
		require.NoError(b, err)
	}
	decided, err := s.Matches(ctx, model.MatchFilter{Status: deploy.Decided}, model.Paging{Limit: 1})
	require.NoError(b, err)
	match := decided.Items[0]

	benchmarkMatch(b, s, match.Instance)
	walk(b, "Games", func(p model.Paging) (model.Page[model.Game], error) { return s.Games(ctx, "", p) })
	walk(b, "Games,name", func(p model.Paging) (model.Page[model.Game], error) { return s.Games(ctx, "duel", p) })
	once(b, "Game", func() (any, error) { return s.Game(ctx, match.Game) })
	for _, game := range []terms.Felt{{}, match.Game} {
		scope := label("game", !game.IsZero())
		benchmarkMatches(b, s, game, scope)
		walk(b, "Players"+scope, func(p model.Paging) (model.Page[model.Player], error) { return s.Players(ctx, game, p) })
		walk(b, "Leaderboard"+scope, func(p model.Paging) (model.Page[model.Player], error) { return s.Leaderboard(ctx, game, p) })
		once(b, "Player"+scope, func() (any, error) { return s.Player(ctx, game, indextest.PlayerKey(0)) })
		for _, interval := range []string{"minute", "hour", "day"} {
			once(b, "Stats,"+interval+scope, func() (any, error) { return s.Stats(ctx, game, interval, model.MaxBuckets) })
		}
	}
	b.Run("Rewind,100", func(b *testing.B) {
		for b.Loop() {
			rewind(b, s, max(0, int(position(b, s).Events)-100))
		}
	})
}

func label(filter string, set bool) string {
	if set {
		return "," + filter
	}
	return ""
}

// benchmarkMatches filters by the player and the account that have the most matches.
func benchmarkMatches(b *testing.B, s *store.Store, game terms.Felt, scope string) {
	for _, status := range []deploy.Status{"", deploy.Joining, deploy.Playing, deploy.Decided, deploy.Forfeited, deploy.Abandoned} {
		for _, player := range []terms.Felt{{}, indextest.PlayerKey(0)} {
			for _, account := range []terms.Felt{{}, indextest.Account(0)} {
				name := fmt.Sprint("Matches", scope, label(string(status), status != ""), label("player", !player.IsZero()), label("account", !account.IsZero()))
				filter := model.MatchFilter{Game: game, Status: status, Player: player, Account: account}
				walk(b, name, func(p model.Paging) (model.Page[model.Match], error) { return s.Matches(b.Context(), filter, p) })
			}
		}
	}
}

func benchmarkMatch(b *testing.B, s *store.Store, id terms.Felt) {
	ctx := context.Background()
	once(b, "Match", func() (any, error) { return s.Match(ctx, id) })
	once(b, "Round", func() (any, error) { return s.Round(ctx, id, 1) })
	once(b, "Entity", func() (any, error) { return s.Entity(ctx, id, 1) })
	walk(b, "Rounds", func(p model.Paging) (model.Page[model.Round], error) { return s.Rounds(ctx, id, p) })
	walk(b, "Transactions", func(p model.Paging) (model.Page[model.Transaction], error) { return s.Transactions(ctx, id, p) })
	for _, kind := range []string{"", "Players"} {
		walk(b, "Entities"+label("kind", kind != ""), func(p model.Paging) (model.Page[model.Entity], error) { return s.Entities(ctx, id, kind, p) })
	}
	for _, entity := range []*world.ID{nil, new(world.ID(2))} {
		for _, name := range []string{"", "components.Score"} {
			for _, round := range []*int{nil, new(1)} {
				filter := model.HistoryFilter{Entity: entity, Name: name, Round: round}
				walk(b, "Components"+label("entity", entity != nil)+label("name", name != "")+label("round", round != nil),
					func(p model.Paging) (model.Page[model.Component], error) { return s.Components(ctx, id, filter, p) })
			}
		}
	}
}

func once(b *testing.B, name string, query func() (any, error)) {
	walk(b, name, func(model.Paging) (page model.Page[any], err error) {
		_, err = query()
		return page, err
	})
}

var benchLimit = flag.Int("limit", model.DefaultLimit, "the size of a page in BenchmarkQueries")

func walk[T any](b *testing.B, name string, query func(model.Paging) (model.Page[T], error)) {
	b.Run(name, func(b *testing.B) {
		var worst time.Duration
		pages := 0
		for b.Loop() {
			for next := new(""); next != nil; pages++ {
				start := time.Now()
				page, err := query(model.Paging{Cursor: *next, Limit: *benchLimit})
				worst, next = max(worst, time.Since(start)), page.Next
				require.NoError(b, err)
			}
		}
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(float64(pages/b.N), "pages")
		b.ReportMetric(1000*b.Elapsed().Seconds()/float64(pages), "mean-ms")
		b.ReportMetric(1000*worst.Seconds(), "worst-ms")
	})
}
