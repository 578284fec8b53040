package store_test

import (
	"cmp"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/indexer/internal/indextest"
	"github.com/tickproof/tickproof/indexer/internal/store"
	"github.com/tickproof/tickproof/indexer/model"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

var (
	statuses = []deploy.Status{deploy.Joining, deploy.Playing, deploy.Decided, deploy.Forfeited, deploy.Abandoned}
	nowhere  = terms.NewFelt(404)
)

func stream(matches int) []deploy.Event {
	return indextest.Events(indextest.Options{Seed: 1, Games: indextest.SmallGames(), Players: 16, Transactions: true}, matches)
}

type queries struct {
	*store.Store
	oracle
	games []terms.Felt // the zero address, and then the oldest first
}

func TestQueries(t *testing.T) {
	events := stream(50)
	indextest.EachEngine(t, func(t *testing.T, engine indextest.Engine) {
		q := queries{indextest.Open(t, engine(t)), newOracle(events), []terms.Felt{{}}}
		for page := range slices.Chunk(events, 97) { // which cuts through transactions
			indextest.Fill(t, q.Store, page)
		}
		for _, e := range events {
			if e.Kind() == "registered" {
				q.games = append(q.games, e.Match.Game)
			}
		}
		t.Run("Games", q.testGames)
		t.Run("Matches", q.testMatches)
		t.Run("WithinAMatch", q.testWithinAMatch)
		t.Run("Entities", q.testEntities)
		t.Run("History", q.testHistory)
		t.Run("Players", q.testPlayers)
		t.Run("Stats", q.testStats)
		t.Run("Refusals", q.testRefusals)
	})
}

func (q queries) testGames(t *testing.T) {
	for name, want := range map[string][]terms.Felt{
		"": {q.games[3], q.games[2], q.games[1]}, "duel": {q.games[3], q.games[1]}, "' OR 1=1 --": nil, "\x00\xff": nil,
	} {
		var got []terms.Felt
		for _, g := range indextest.All(t, 1, func(p model.Paging) (model.Page[model.Game], error) { return q.Games(t.Context(), name, p) }) {
			require.Len(t, q.filter(model.MatchFilter{Game: g.Address}), g.Matches)
			require.Equal(t, g.Name == "duel", g.Development)
			got = append(got, g.Address)
		}
		require.Equal(t, want, got)
	}
}

func (q queries) testMatches(t *testing.T) {
	for _, game := range []terms.Felt{{}, q.games[1], nowhere} {
		for _, status := range append(statuses, "") {
			require.NotEmpty(t, q.filter(model.MatchFilter{Status: status}), "the stream has no match that is %s", status)
			for _, player := range []terms.Felt{{}, indextest.PlayerKey(0)} {
				for _, account := range []terms.Felt{{}, indextest.Account(0), indextest.Account(1)} {
					filter := model.MatchFilter{Game: game, Status: status, Player: player, Account: account}
					got := indextest.All(t, 7, func(p model.Paging) (model.Page[model.Match], error) { return q.Matches(t.Context(), filter, p) })
					require.Equal(t, q.filter(filter), got, "%+v", filter)
				}
			}
		}
	}
	id := q.matches[3].Instance
	for prefix, want := range map[string][]terms.Felt{id.String()[:18]: {id}, id.String(): {id}, "0xff": nil, "%": nil, "0x\x00": nil} {
		got, err := q.Instances(t.Context(), prefix)
		require.NoError(t, err)
		require.Equal(t, want, got)
	}
}

func (q queries) testWithinAMatch(t *testing.T) {
	ctx := t.Context()
	for _, s := range q.matches[:20] {
		m, err := q.Match(ctx, s.Instance)
		require.NoError(t, err)
		require.Len(t, m.Terms.Starts, s.Limit)
		m.Terms = nil
		require.Equal(t, s.Match, m)
		require.Equal(t, s.rounds, indextest.All(t, 2, func(p model.Paging) (model.Page[model.Round], error) { return q.Rounds(ctx, s.Instance, p) }))
		require.Equal(t, s.transactions, indextest.All(t, 3, func(p model.Paging) (model.Page[model.Transaction], error) {
			return q.Transactions(ctx, s.Instance, p)
		}))
		for _, want := range s.rounds {
			got, err := q.Round(ctx, s.Instance, want.Round)
			require.NoError(t, err)
			require.Equal(t, want, got)
		}
	}
}

func (q queries) decidedDuel() *story {
	return q.matches[slices.IndexFunc(q.matches, func(s *story) bool { return s.GameName == "duel" && s.Status == deploy.Decided })]
}

func (q queries) testEntities(t *testing.T) {
	s := q.decidedDuel()
	for kind, want := range map[string][]world.ID{"": {1, 2, 3, 4, 5, 6}, "Players": {1, 2}, "Pickups": {3, 4, 5, 6}, "Shots": nil, "\x00": nil} {
		var got []world.ID
		for _, e := range indextest.All(t, 3, func(p model.Paging) (model.Page[model.Entity], error) {
			return q.Entities(t.Context(), s.Instance, kind, p)
		}) {
			alone, err := q.Entity(t.Context(), s.Instance, e.ID)
			require.NoError(t, err)
			require.Equal(t, e, alone)
			got = append(got, e.ID)
		}
		require.Equal(t, want, got)
	}
	second, err := q.Entity(t.Context(), s.Instance, 2)
	require.NoError(t, err)
	require.Equal(t, new(1), second.Seat)
	require.Len(t, second.Components, 6)
	health := s.components[len(s.components)-3].Values
	require.Equal(t, model.Component{Entity: 2, Name: "components.Health", Round: s.Rounds - 1, Fields: []model.Field{
		{Name: "Points", Type: "int32", Value: health[0]}, {Name: "Invincible", Type: "bool", Value: health[1]}, {Name: "Grace", Type: "int32", Value: health[2]},
	}}, second.Components[3])
}

func (q queries) testHistory(t *testing.T) {
	s := q.decidedDuel()
	for _, entity := range []*world.ID{nil, new(world.ID(2)), new(world.None)} {
		for _, name := range []string{"", "components.Position", "\xff"} {
			for _, round := range []*int{nil, new(0), new(1), new(-1)} {
				var want, got []deploy.Stored
				for _, c := range s.components {
					if (entity == nil || *entity == c.Entity) && picks(name, c.Name) && (round == nil || *round == c.Round) {
						want = append(want, c)
					}
				}
				for _, c := range indextest.All(t, 5, func(p model.Paging) (model.Page[model.Component], error) {
					return q.Components(t.Context(), s.Instance, model.HistoryFilter{Entity: entity, Name: name, Round: round}, p)
				}) {
					got = append(got, deploy.Stored{Round: c.Round, Component: indextest.Values(c)})
				}
				require.Equal(t, want, got)
			}
		}
	}
}

func (q queries) testPlayers(t *testing.T) {
	ctx := t.Context()
	for _, game := range append(q.games, nowhere) {
		want := q.players(game)
		require.Equal(t, want, indextest.All(t, 3, func(p model.Paging) (model.Page[model.Player], error) { return q.Players(ctx, game, p) }))
		slices.SortStableFunc(want, func(a, b model.Player) int { return cmp.Or(b.Won-a.Won, b.RoundsWon-a.RoundsWon) })
		for i := range want {
			got, err := q.Player(ctx, game, want[i].Key)
			require.NoError(t, err)
			require.Equal(t, want[i], got)
			want[i].Rank = i + 1
		}
		require.Equal(t, want, indextest.All(t, 2, func(p model.Paging) (model.Page[model.Player], error) { return q.Leaderboard(ctx, game, p) }))
	}
}

func (q queries) testStats(t *testing.T) {
	for _, game := range q.games {
		for interval, seconds := range map[string]int64{"minute": 60, "hour": 3600, "day": 86400} {
			got, err := q.Stats(t.Context(), game, interval, 30)
			require.NoError(t, err)
			require.Equal(t, q.stats(game, seconds, 30), got)
		}
	}
}

func failure[T any](_ T, err error) error { return err }

func (q queries) testRefusals(t *testing.T) {
	ctx, id, all, first := t.Context(), q.decidedDuel().Instance, terms.Felt{}, model.Paging{}
	for i, err := range []error{
		failure(q.Game(ctx, nowhere)), failure(q.Match(ctx, nowhere)), failure(q.Rounds(ctx, nowhere, first)),
		failure(q.Round(ctx, id, -1)), failure(q.Round(ctx, id, 1<<31-1)), failure(q.Transactions(ctx, nowhere, first)),
		failure(q.Entities(ctx, nowhere, "", first)), failure(q.Entity(ctx, id, -1)), failure(q.Entity(ctx, id, 0)), failure(q.Entity(ctx, id, 7)),
		failure(q.Components(ctx, nowhere, model.HistoryFilter{}, first)), failure(q.Player(ctx, all, nowhere)),
		failure(q.Player(ctx, nowhere, indextest.PlayerKey(0))), failure(q.Stats(ctx, nowhere, "hour", 1)),
	} {
		require.ErrorIs(t, err, model.ErrNotFound, i)
	}
	players, err := q.Players(ctx, all, model.Paging{Limit: 1})
	require.NoError(t, err)
	for i, err := range []error{
		failure(q.Matches(ctx, model.MatchFilter{Status: "won"}, first)),
		failure(q.Matches(ctx, model.MatchFilter{}, model.Paging{Cursor: *players.Next})),
		failure(q.Games(ctx, "", model.Paging{Limit: -1})), failure(q.Games(ctx, "", model.Paging{Limit: model.MaxLimit + 1})),
		failure(q.Stats(ctx, all, "week", 1)), failure(q.Stats(ctx, all, "day", -1)), failure(q.Stats(ctx, all, "day", model.MaxBuckets+1)),
	} {
		require.ErrorIs(t, err, model.ErrBadQuery, i)
	}
}

func TestNewMatchesDoNotShiftALaterPage(t *testing.T) {
	s, events := indextest.Open(t, indextest.SQLite(t)), stream(20)
	indextest.Fill(t, s, events[:len(events)/2])
	first, err := s.Matches(t.Context(), model.MatchFilter{}, model.Paging{Limit: 4})
	require.NoError(t, err)
	indextest.Fill(t, s, events[len(events)/2:])
	second, err := s.Matches(t.Context(), model.MatchFilter{}, model.Paging{Limit: 4, Cursor: *first.Next})
	require.NoError(t, err)
	require.Equal(t, newOracle(events[:len(events)/2]).matches[4].Instance, second.Items[0].Instance)
}

func FuzzCursor(f *testing.F) {
	for _, cursor := range []string{
		"g.1", "m.30", "r.0", "t.7", "e.2", "c.0.5", "p.90", "l.1.2.90.3", "m.", "m.-1", "m.+1", "m.01", "c.1", "m.1.2", ".", "\x00",
		"e.4611686018427387903", "c.4611686018427387903.0", "l.0.0.9.4611686018427387903", "e.9223372036854775807",
	} {
		f.Add(cursor)
	}
	s, events := indextest.Open(f, indextest.SQLite(f)), stream(8)
	indextest.Fill(f, s, events)
	id := events[1].Match.Instance
	f.Fuzz(func(t *testing.T, cursor string) {
		ctx, p, taken := t.Context(), model.Paging{Cursor: cursor, Limit: 2}, 0
		for _, err := range []error{
			failure(s.Games(ctx, "", p)), failure(s.Matches(ctx, model.MatchFilter{}, p)), failure(s.Rounds(ctx, id, p)),
			failure(s.Transactions(ctx, id, p)), failure(s.Entities(ctx, id, "", p)), failure(s.Components(ctx, id, model.HistoryFilter{}, p)),
			failure(s.Players(ctx, terms.Felt{}, p)), failure(s.Leaderboard(ctx, terms.Felt{}, p)),
		} {
			if err == nil {
				taken++
			} else {
				require.ErrorIs(t, err, model.ErrBadQuery)
			}
		}
		require.True(t, cursor == "" || taken <= 1, "a cursor is of one list")
	})
}
