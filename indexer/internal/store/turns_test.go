package store_test

import (
	"math/rand/v2"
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

// played returns the events of one match on chain, up to its end, in which an input is missed.
func played(t *testing.T) (events []deploy.Event) {
	g := indextest.NewGenerator(indextest.Options{Seed: 4, Turns: 5, Games: []*world.Description{}, Live: 1, Transactions: true})
	for firstOf(events, "ended") < 0 {
		events = append(events, g.Next()...)
	}
	require.Equal(t, deploy.Decided, events[len(events)-1].Change.(deploy.Ended).Status)
	require.True(t, slices.ContainsFunc(events, func(e deploy.Event) bool { c, _ := e.Change.(deploy.Submitted); return c.Missing }))
	return events
}

func allTurns(t *testing.T, s *store.Store, instance terms.Felt, round int) []model.Turn {
	return indextest.All(t, 2, func(p model.Paging) (model.Page[model.Turn], error) { return s.Turns(t.Context(), instance, round, p) })
}

// A watcher plays a match natively beside an index, which it gives one event at a time.
type watcher struct {
	t     *testing.T
	store *store.Store
	id    terms.MatchID

	machine world.Machine
	row     []int64
	inputs  []model.Input
	gas     map[terms.Felt]uint64 // of the turn at hand, by transaction
	turns   []model.Turn          // of the round, newest first
}

func (w *watcher) take(e deploy.Event) {
	indextest.Fill(w.t, w.store, []deploy.Event{e})
	switch c := e.Change.(type) {
	case deploy.Began:
		var err error
		w.machine, err = indextest.Starter.Boot([]byte(c.Setup), 2, c.Seed)
		require.NoError(w.t, err)
		w.turns, w.inputs, w.gas = nil, []model.Input{}, map[terms.Felt]uint64{}
		w.check(c.Round, c.Due)
	case deploy.Submitted:
		input := model.Input{Seat: c.Seat, Missing: c.Missing, Time: e.Time, Transaction: e.Transaction.Hash}
		for i, f := range indextest.Describe(indextest.Starter).Input {
			input.Fields = append(input.Fields, model.Field{Name: f.Path, Type: f.Type, Value: c.Values[i]})
		}
		w.row, w.inputs, w.gas[e.Transaction.Hash] = append(w.row, c.Values...), append(w.inputs, input), e.Transaction.L2Gas
		round, err := w.store.Round(w.t.Context(), w.id.Instance, c.Round)
		require.NoError(w.t, err)
		w.check(c.Round, round.Play.Due)
	case deploy.Stepped:
		w.step(c, e)
		w.check(c.Round, c.Due)
	}
	if w.machine != nil { // in the middle of a transaction too
		indextest.RequireState(w.t, w.store, w.id, w.machine.Values())
	}
}

func (w *watcher) step(c deploy.Stepped, e deploy.Event) {
	before := w.machine.Values()
	w.machine.Step(w.row)
	turn, err := w.store.Turn(w.t.Context(), w.id.Instance, c.Round, c.Tick)
	require.NoError(w.t, err)

	var want, got [][]any
	for i, f := range indextest.Describe(indextest.Starter).Fields {
		if now := w.machine.Values()[i]; now != before[i] {
			want = append(want, []any{f.Entity, f.Component, before[i], now})
		}
	}
	for _, changed := range turn.Step.Changes {
		for _, f := range changed.Fields {
			got = append(got, []any{changed.Entity, changed.Name, *f.Was, f.Value})
		}
	}
	require.Equal(w.t, want, got)

	step := &model.Step{Time: e.Time, Transaction: e.Transaction, Changes: turn.Step.Changes}
	w.gas[e.Transaction.Hash] = e.Transaction.L2Gas
	for _, gas := range w.gas {
		step.L2Gas += gas
	}
	w.turns = slices.Insert(w.turns, 0, model.Turn{Tick: c.Tick, Inputs: w.inputs, Step: step})
	w.row, w.inputs, w.gas = nil, []model.Input{}, map[terms.Felt]uint64{}
}

func (w *watcher) check(number int, due int64) {
	round, err := w.store.Round(w.t.Context(), w.id.Instance, number)
	require.NoError(w.t, err)
	require.Nil(w.t, round.Posting)
	want, waiting := w.turns, []int(nil)
	if due != 0 {
		want = slices.Concat([]model.Turn{{Tick: len(w.turns), Inputs: w.inputs}}, want)
		waiting = append(waiting, []int{0, 1}[len(w.inputs):]...)
	}
	require.Equal(w.t, []any{len(w.turns), due, waiting}, []any{round.Play.Turns, round.Play.Due, round.Play.Waiting})
	require.Equal(w.t, want, allTurns(w.t, w.store, w.id.Instance, number))
}

func TestAMatchOnChainIsFollowedEventByEvent(t *testing.T) {
	events := played(t)
	indextest.EachEngine(t, func(t *testing.T, engine indextest.Engine) {
		dsn := engine(t)
		w := watcher{t: t, store: indextest.Open(t, dsn), id: events[1].Match}
		for _, e := range events {
			w.take(e)
		}
		require.Zero(t, position(t, w.store).Unreadable)
		indextest.RequireSame(t, indexOf(t, events), dump(t, dsn))
		for _, turn := range [][2]int{{0, 5}, {0, -1}, {9, 0}} {
			require.ErrorIs(t, failure(w.store.Turn(t.Context(), w.id.Instance, turn[0], turn[1])), model.ErrNotFound)
		}
	})
}

func TestTurnsDoNotCountAsProofs(t *testing.T) {
	events, s := played(t), indextest.Open(t, indextest.SQLite(t))
	indextest.Fill(t, s, events)
	match, err := s.Match(t.Context(), events[1].Match.Instance)
	require.NoError(t, err)
	var gas uint64
	for round := range match.Rounds {
		for _, turn := range allTurns(t, s, match.Instance, round) {
			gas += turn.Step.L2Gas
		}
	}
	stats, err := s.Stats(t.Context(), terms.Felt{}, "day", 1)
	require.NoError(t, err)
	turns := 5 * match.Rounds
	require.Equal(t, []any{true, 0, int64(0), int64(turns)}, []any{match.OnChain, stats.Rounds, stats.Ticks, stats.Turns})
	require.Equal(t, model.Bucket{Time: stats.Series[0].Time, Matches: 1, Turns: turns, TurnGas: float64(gas) / float64(turns)}, stats.Series[0])
}

func TestAnAbandonedRoundAwaitsNobodyAndKeepsItsLastInput(t *testing.T) {
	events, s := played(t), indextest.Open(t, indextest.SQLite(t))
	id, sent := events[1].Match, firstOf(events, "submitted")
	for inputs := range 2 {
		indextest.Fill(t, s, append(slices.Clone(events[:sent+inputs]), deploy.Event{Match: id, Change: deploy.Ended{Status: deploy.Abandoned, Winner: world.Nobody}}))
		round, err := s.Round(t.Context(), id.Instance, 0)
		require.NoError(t, err)
		require.Zero(t, round.Play.Due)
		require.Empty(t, round.Play.Waiting)
		require.Len(t, allTurns(t, s, id.Instance, 0), inputs)
		rewind(t, s, 0)
	}
}

func TestATurnsEventThatDoesNotFitIsPassed(t *testing.T) {
	good := played(t)
	at := firstOf(good, "submitted") + 1
	id, first := good[1].Match, good[firstOf(good, "changed")].Change.(deploy.Changed)
	changed := func(edit func(*deploy.Changed)) deploy.Change {
		c := first
		c.Ticks = 1
		edit(&c)
		return c
	}
	for problem, change := range map[string]deploy.Change{
		"has no proofs":          deploy.Posted{},
		"already begun":          deploy.Began{Due: 1},
		"already in":             good[at-1].Change,
		"no seat 64":             deploy.Submitted{Seat: 64},
		"4 values, not 0":        deploy.Submitted{Seat: 1},
		"tick 1 of round 0":      deploy.Stepped{Tick: 1},
		"tick -1 of round 0":     first,
		"round 1 is not":         changed(func(c *deploy.Changed) { c.Round = 1 }),
		"from field -1":          changed(func(c *deploy.Changed) { c.Field = -1 }),
		"of 0 values":            changed(func(c *deploy.Changed) { c.Values = nil }),
		"not ended after 0 turn": deploy.Settled{},
	} {
		dsn := indextest.SQLite(t)
		indextest.Fill(t, indextest.Open(t, dsn), slices.Concat(good[:at], []deploy.Event{{Match: id, Change: change}}, good[at:]))
		problems := indextest.Rows(t, indextest.SQL(t, dsn), "SELECT problem FROM unreadable")
		require.Len(t, problems, 1, problem)
		require.Contains(t, problems[0], problem)
	}
}

func TestGarbledTurnsAreIndexedAlikeHoweverTheyAreCutAndUndone(t *testing.T) {
	indextest.EachEngine(t, func(t *testing.T, engine indextest.Engine) {
		random := rand.New(rand.NewPCG(1, 0))
		events := indextest.Events(indextest.Options{Turns: 3, Games: indextest.SmallGames()[:1], Live: 3}, 12)
		for range 8 {
			i := 1 + random.IntN(len(events)-30)
			events = slices.Insert(events, i+random.IntN(30), events[i])
		}
		for range 4 {
			i := len(events)/2 + random.IntN(len(events)/2)
			events[i-1].Match, events[i] = events[i-20].Match, events[i-1]
		}
		dsn := engine(t)
		stores := []*store.Store{indextest.Open(t, dsn), indextest.Open(t, dsn)}
		for at := 0; at < len(events); {
			if s := stores[random.IntN(2)]; random.IntN(3) == 0 {
				at = max(0, at-random.IntN(40))
				rewind(t, s, at)
			} else {
				page := events[at:min(len(events), at+random.IntN(120))]
				indextest.Fill(t, s, page)
				at += len(page)
			}
		}
		got := dump(t, dsn)
		require.NotEmpty(t, got["unreadable"])
		require.Greater(t, len(got["turns"]), 10)
		indextest.RequireSame(t, indexOf(t, events), got)
	})
}
