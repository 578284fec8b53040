package store_test

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/indexer/internal/indextest"
	"github.com/tickproof/tickproof/indexer/internal/store"
	"github.com/tickproof/tickproof/indexer/model"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

func position(t testing.TB, s *store.Store) store.Position {
	at, err := s.Position(t.Context())
	require.NoError(t, err)
	return at
}

func rewind(t testing.TB, s *store.Store, keep int) {
	_, err := s.Rewind(t.Context(), position(t, s), int64(keep))
	require.NoError(t, err)
}

func dump(t testing.TB, dsn string) map[string][]string {
	return indextest.Dump(t, indextest.SQL(t, dsn))
}

func indexOf(t testing.TB, events []deploy.Event) map[string][]string {
	dsn := indextest.SQLite(t)
	indextest.Fill(t, indextest.Open(t, dsn), events)
	return dump(t, dsn)
}

func firstOf(events []deploy.Event, kind string) int {
	return slices.IndexFunc(events, func(e deploy.Event) bool { return e.Kind() == kind })
}

// hostile returns events that cannot follow a duel's first Started, and a part of the problem with each.
func hostile(opened, started deploy.Event) (events []deploy.Event, problems []string) {
	id, agreed := started.Match, opened.Change.(deploy.Opened).Terms
	add := func(problem string, id terms.MatchID, change deploy.Change) *deploy.Event {
		events, problems = append(events, deploy.Event{Cursor: "bad", Time: started.Time, Match: id, Change: change}), append(problems, problem)
		return &events[len(events)-1]
	}
	game := func(name string, fields ...world.Field) deploy.Change {
		return deploy.Registered{Game: deploy.Game{Description: &world.Description{Name: name, Fields: fields}}}
	}
	open := func(edit func(*terms.Terms)) deploy.Change {
		t := agreed
		edit(&t)
		return deploy.Opened{Terms: t}
	}
	stored := func(name string, values ...int64) deploy.Change {
		return deploy.Stored{Component: deploy.Component{Entity: 1, Name: name, Values: values}}
	}
	stranger, fresh := terms.MatchID{Game: nowhere}, terms.MatchID{Game: id.Game, Instance: nowhere}

	add("odd \uFFFD\uFFFD", stranger, deploy.Unreadable{Reason: "odd \x00\xff", Data: []terms.Felt{nowhere}})
	add("no known kind", id, nil)
	add("no such game", stranger, deploy.Joined{})
	add("no such match", fresh, deploy.Joined{})
	add("needs an address and a description", stranger, deploy.Registered{})
	add("not a name", stranger, game("a\x00b"))
	add("not a name", stranger, game("\xc3\x28"))
	add("not a name", stranger, game(strings.Repeat("x", 5000)))
	add("not a name", stranger, game("ok", world.Field{Posted: true, Component: "\x00"}))
	add("entity -1", stranger, game("ok", world.Field{Posted: true, Entity: -1}))
	add("already registered", terms.MatchID{Game: id.Game}, game("again"))
	add("already open", id, opened.Change)
	add("another game", fresh, open(func(t *terms.Terms) { t.Game = nowhere }))
	add("0 seats", fresh, open(func(t *terms.Terms) { t.Seats = nil }))
	add("65 rounds", fresh, open(func(t *terms.Terms) { t.Starts = make([]terms.Hash, 65) }))
	add("same key", fresh, open(func(t *terms.Terms) { t.Seats = make([]terms.Seat, 2) }))
	add("not a name", id, deploy.Spawned{Kind: "\x00", First: 9, Count: 1})
	add("out of range", id, deploy.Spawned{First: 9, Count: math.MaxInt})
	add("out of range", id, deploy.Spawned{First: 1, Count: 1})
	add("no seat 2", id, deploy.Joined{Seat: 2})
	add("already taken", id, deploy.Joined{})
	add("not the next", id, deploy.Started{})
	add("no seat -1", id, deploy.Asked{Seat: -1})
	add("not being played", id, deploy.Revealed{Round: -1})
	add("not being played", id, deploy.Advanced{Round: 1})
	add("no seat 7", id, deploy.Posted{Posting: deploy.Posting{Signers: terms.Signers{Seats: []int{7}}}})
	add("no component", id, stored("\x00", 1))
	add("of 2 values", id, stored("components.Score", 1, 2))
	add("no seat 2", id, deploy.Settled{Result: deploy.Round{Winner: 2}})
	add("out of range", id, deploy.Settled{Result: deploy.Round{Ticks: math.MaxInt}})
	add("not a way to end", id, deploy.Ended{Status: deploy.Playing})
	add("no seat 9", id, deploy.Ended{Status: deploy.Forfeited, Forfeited: []int{0, 9}})
	add("time", id, deploy.Revealed{}).Time = math.MinInt64
	add("gas", id, deploy.Revealed{}).Transaction = deploy.Transaction{Hash: nowhere, L2Gas: math.MaxUint64}
	add("block", id, deploy.Revealed{}).Transaction = deploy.Transaction{Hash: nowhere, Block: math.MaxUint64}
	return events, problems
}

func TestAnEventThatCannotBeAppliedIsKeptCountedAndPassed(t *testing.T) {
	good := indextest.Events(indextest.Options{Games: indextest.SmallGames(), Live: 1}, 3)
	at := firstOf(good, "started") + 1
	bad, problems := hostile(good[1], good[at-1])
	indextest.EachEngine(t, func(t *testing.T, engine indextest.Engine) {
		dsn := engine(t)
		s := indextest.Open(t, dsn)
		indextest.Fill(t, s, slices.Concat(good[:at], bad, good[at:]))
		require.Equal(t, store.Position{Cursor: good[len(good)-1].Cursor, Events: int64(len(good) + len(bad)), Unreadable: int64(len(bad))}, position(t, s))

		db := indextest.SQL(t, dsn)
		kept := indextest.Rows(t, db, "SELECT event FROM unreadable ORDER BY number")
		for i, problem := range indextest.Rows(t, db, "SELECT problem FROM unreadable ORDER BY number") {
			require.Contains(t, problem, problems[i])
			whole, err := json.Marshal(bad[i])
			require.NoError(t, err)
			require.Equal(t, string(whole), kept[i])
		}
		matches, err := s.Matches(t.Context(), model.MatchFilter{}, model.Paging{})
		require.NoError(t, err)
		require.Equal(t, newOracle(good).filter(model.MatchFilter{}), matches.Items)

		rewind(t, s, at+3)
		indextest.RequireSame(t, indexOf(t, slices.Concat(good[:at], bad[:3])), dump(t, dsn))
	})
}

// Events that are lost, repeated, swapped or given to another match must never stop an index, nor make it differ from a fresh one.
func TestAGarbledStreamIsIndexedAlikeHoweverItIsCutAndUndone(t *testing.T) {
	indextest.EachEngine(t, func(t *testing.T, engine indextest.Engine) {
		for seed := range uint64(2) {
			random := rand.New(rand.NewPCG(seed, 0))
			events := indextest.Events(indextest.Options{Seed: seed, Games: indextest.SmallGames()}, 25)
			for range 40 {
				i := 1 + random.IntN(len(events)-30)
				switch j := i + random.IntN(30); random.IntN(4) {
				case 0:
					events = slices.Delete(events, i, i+1)
				case 1:
					events = slices.Insert(events, j, events[i])
				case 2:
					events[i], events[j] = events[j], events[i]
				default:
					events[i].Match.Instance = events[j].Match.Instance
				}
			}
			dsn := engine(t)
			stores := []*store.Store{indextest.Open(t, dsn), indextest.Open(t, dsn)}
			for at := 0; at < len(events); {
				if s := stores[random.IntN(2)]; random.IntN(4) == 0 {
					at = max(0, at-random.IntN(60))
					rewind(t, s, at)
				} else {
					page := events[at:min(len(events), at+random.IntN(150))]
					indextest.Fill(t, s, page)
					at += len(page)
				}
			}
			require.NotZero(t, position(t, stores[0]).Unreadable)
			indextest.RequireSame(t, indexOf(t, events), dump(t, dsn))
		}
	})
}

func TestADescriptionTooDeepForJSONIsPassed(t *testing.T) {
	var deep world.Type
	for range 10_000 {
		deep = world.Type{Element: new(deep)}
	}
	s, game := indextest.Open(t, indextest.SQLite(t)), deploy.Game{Description: &world.Description{Components: []world.Type{deep}}}
	for range 2 {
		indextest.Fill(t, s, []deploy.Event{{Match: terms.MatchID{Game: nowhere}, Change: deploy.Registered{Game: game}}})
	}
	require.EqualValues(t, 2, position(t, s).Unreadable)
}

func TestOddDescriptionsAndExtremeValues(t *testing.T) {
	name := `<img onerror=x> '; DROP TABLE games; -- ?`
	field := func(path string, entity world.ID, component string) world.Field {
		return world.Field{Path: path, Type: "int64", Posted: true, Entity: entity, Component: component}
	}
	description := &world.Description{Name: name, Fields: []world.Field{
		field("Map.Heights[2][3]", 0, "Map"), field("Trees[0].Age", 2, "Age"), field("Map.Wind.X", 0, "Map"), field("Rows[1]", 0, "Rows"),
	}}
	id, low, high := terms.MatchID{Game: terms.NewFelt(1), Instance: terms.NewFelt(2)}, int64(math.MinInt64), int64(math.MaxInt64)
	var events []deploy.Event
	for _, change := range []deploy.Change{
		deploy.Registered{Game: deploy.Game{Description: description}},
		deploy.Opened{Terms: terms.Terms{Game: id.Game, Seats: make([]terms.Seat, 1), Starts: make([]terms.Hash, 1)}},
		deploy.Spawned{Kind: name, First: 2, Count: math.MaxInt32 - 2},
		deploy.Started{Deadline: high},
		deploy.Stored{Component: deploy.Component{Name: "Rows", Values: []int64{1}}},
		deploy.Stored{Component: deploy.Component{Name: "Map", Values: []int64{low, high}}},
		deploy.Stored{Component: deploy.Component{Entity: 2, Name: "Age", Values: []int64{3}}},
		deploy.Settled{Result: deploy.Round{Posting: deploy.Posting{Seed: math.MaxUint32}}},
	} {
		events = append(events, deploy.Event{Cursor: "c", Time: 1, Match: id, Change: change})
	}
	indextest.EachEngine(t, func(t *testing.T, engine indextest.Engine) {
		s := indextest.Open(t, engine(t))
		indextest.Fill(t, s, events[:7])
		history, err := s.Components(t.Context(), id.Instance, model.HistoryFilter{}, model.Paging{})
		require.NoError(t, err)
		require.Empty(t, history.Items, "the round is not settled yet")

		indextest.Fill(t, s, events[7:])
		require.Zero(t, position(t, s).Unreadable)
		games, err := s.Games(t.Context(), name, model.Paging{})
		require.NoError(t, err)
		require.Len(t, games.Items, 1)
		entities, err := s.Entities(t.Context(), id.Instance, "", model.Paging{Limit: 3})
		require.NoError(t, err)
		value := func(name string, n int64) model.Field { return model.Field{Name: name, Type: "int64", Value: n} }
		require.Equal(t, []model.Entity{
			{Components: []model.Component{
				{Name: "Map", Fields: []model.Field{value("Heights[2][3]", low), value("Wind.X", high)}},
				{Name: "Rows", Fields: []model.Field{value("[1]", 1)}},
			}},
			{ID: 2, Kind: name, Components: []model.Component{{Entity: 2, Name: "Age", Fields: []model.Field{value("Age", 3)}}}},
			{ID: 3, Kind: name, Components: []model.Component{}},
		}, entities.Items)
	})
}

func TestATransactionThatTouchesTwoMatchesIsPaidForOnce(t *testing.T) {
	events := stream(4)
	for i := range events {
		events[i].Transaction = deploy.Transaction{Hash: nowhere, L2Gas: 1000}
	}
	s := indextest.Open(t, indextest.SQLite(t))
	indextest.Fill(t, s, events)
	stats, err := s.Stats(t.Context(), terms.Felt{}, "", 0)
	require.NoError(t, err)
	require.EqualValues(t, 1000, stats.L2Gas)
	match, err := s.Match(t.Context(), events[len(events)-1].Match.Instance)
	require.NoError(t, err)
	require.EqualValues(t, 1000, match.L2Gas)
}

func TestAWriteFromAStalePositionIsRefused(t *testing.T) {
	indextest.EachEngine(t, func(t *testing.T, engine indextest.Engine) {
		dsn, events := engine(t), stream(3)
		ours, theirs := indextest.Open(t, dsn), indextest.Open(t, dsn)
		stale := position(t, ours)
		indextest.Fill(t, theirs, events)
		require.ErrorIs(t, failure(ours.Advance(t.Context(), stale, events, "again")), store.ErrMoved)
		require.ErrorIs(t, failure(ours.Rewind(t.Context(), stale, 0)), store.ErrMoved)
		indextest.RequireSame(t, indexOf(t, events), dump(t, dsn))
	})
}

func TestAFailedWriteChangesNothing(t *testing.T) {
	indextest.EachEngine(t, func(t *testing.T, engine indextest.Engine) {
		dsn, events := engine(t), stream(10)
		s, half := indextest.Open(t, dsn), len(events)/2
		indextest.Fill(t, s, events[:half])
		before := position(t, s)

		exec(t, dsn, "ALTER TABLE notices RENAME TO away") // they are written after every other row
		require.Error(t, s.Apply(t.Context(), events[half:], "end"))
		require.Error(t, failure(s.Rewind(t.Context(), before, 0)))
		require.Equal(t, before, position(t, s))
		indextest.RequireSame(t, indexOf(t, events[:half]), dump(t, dsn))

		exec(t, dsn, "ALTER TABLE away RENAME TO notices")
		indextest.Fill(t, s, events[half:])
		indextest.RequireSame(t, indexOf(t, events), dump(t, dsn))
	})
}
