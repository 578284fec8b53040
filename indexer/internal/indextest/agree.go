package indextest

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/indexer/model"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

// All returns the items of every page of a list, read so many at a time.
func All[T any](t testing.TB, limit int, list func(model.Paging) (model.Page[T], error)) (items []T) {
	t.Helper()
	for next := new(""); next != nil; {
		page, err := list(model.Paging{Cursor: *next, Limit: limit})
		require.NoError(t, err)
		require.NotNil(t, page.Items, "as JSON it would be null")
		if page.Next != nil {
			require.Len(t, page.Items, limit)
		}
		if *next != "" {
			require.NotEmpty(t, page.Items, "the page before was the last")
		}
		items, next = append(items, page.Items...), page.Next
	}
	return items
}

// RequireAgrees fails unless an index has a ledger's games and matches, and says of each what the ledger does.
func RequireAgrees(t testing.TB, index model.Reader, ledger deploy.Ledger) {
	counts := map[string]int{}
	for cursor, more := deploy.Cursor(""), true; more; {
		events, next, err := ledger.Events(t.Context(), cursor, 0)
		require.NoError(t, err)
		for _, e := range events {
			switch counts[e.Kind()]++; e.Change.(type) {
			case deploy.Registered:
				requireGame(t, index, ledger, e.Match.Game)
			case deploy.Opened:
				if m := requireMatch(t, index, ledger, e.Match); m.OnChain {
					requireTurn(t, index, ledger.(deploy.TurnLedger), e.Match)
				} else {
					requireComponents(t, index, ledger, e.Match)
				}
			}
		}
		cursor, more = next, len(events) > 0
	}
	games := All(t, 7, func(p model.Paging) (model.Page[model.Game], error) { return index.Games(t.Context(), "", p) })
	require.Len(t, games, counts["registered"])
	matches := All(t, 7, func(p model.Paging) (model.Page[model.Match], error) {
		return index.Matches(t.Context(), model.MatchFilter{}, p)
	})
	require.Len(t, matches, counts["opened"])
}

func requireGame(t testing.TB, index model.Reader, ledger deploy.Ledger, address terms.Felt) {
	want, err := ledger.Game(t.Context(), address)
	require.NoError(t, err)
	got, err := index.Game(t.Context(), address)
	require.NoError(t, err)
	require.Equal(t, want.OnChain(), got.OnChain)
	require.Equal(t, want, deploy.Game{Description: got.Description, Costs: got.Costs, Key: got.Key, Development: got.Development, Schedule: want.Schedule})
}

func requireMatch(t testing.TB, index model.Reader, ledger deploy.Ledger, id terms.MatchID) model.Match {
	want, err := ledger.Match(t.Context(), id)
	require.NoError(t, err)
	m, err := index.Match(t.Context(), id.Instance)
	require.NoError(t, err)
	got := deploy.Match{Terms: *m.Terms, Status: m.Status, Winner: m.Winner, Deadline: m.Deadline, SecretsDue: want.SecretsDue}
	for i, seat := range m.Seats {
		require.Equal(t, want.Terms.Seats[i], terms.Seat{Key: terms.PublicKey{Felt: seat.Key}, Account: seat.Account})
		require.Equal(t, want.Seats[i].Commitments != nil, seat.Joined)
		got.Seats = append(got.Seats, deploy.Seat{Commitments: want.Seats[i].Commitments, Secret: want.Seats[i].Secret, Wins: seat.Wins, Forfeited: seat.Forfeited})
	}
	for _, round := range All(t, 2, func(p model.Paging) (model.Page[model.Round], error) {
		return index.Rounds(t.Context(), id.Instance, p)
	}) {
		if s := round.Settlement; s != nil {
			if m.OnChain {
				round.Posting = &deploy.Posting{Seed: round.Play.Seed}
			}
			got.Rounds = append(got.Rounds, deploy.Round{Posting: *round.Posting, Winner: s.Winner, Ticks: s.Ticks, Chunks: s.Chunks, Time: s.Time})
		} else {
			got.Posting = round.Posting
		}
	}
	require.Equal(t, want, got)
	require.Len(t, want.Rounds, m.Rounds)
	return m
}

func requireTurn(t testing.TB, index model.Reader, ledger deploy.TurnLedger, id terms.MatchID) {
	want, err := ledger.Turn(t.Context(), id)
	require.NoError(t, err)
	if want.Begun {
		round, err := index.Round(t.Context(), id.Instance, want.Round)
		require.NoError(t, err)
		p := round.Play
		require.Equal(t, []any{want.Tick, want.Seed, want.Due, want.Waiting}, []any{p.Turns, p.Seed, p.Due, p.Waiting})
	}
	if state, err := ledger.State(t.Context(), id); !errors.Is(err, deploy.ErrNotBegun) {
		require.NoError(t, err)
		RequireState(t, index, id, state)
	}
}

// RequireState fails unless the entities of a match on chain, with every seat filled, have a machine's values.
func RequireState(t testing.TB, index model.Reader, id terms.MatchID, values []int64) {
	game, err := index.Game(t.Context(), id.Game)
	require.NoError(t, err)
	var got []deploy.Component
	for _, entity := range All(t, 3, func(p model.Paging) (model.Page[model.Entity], error) {
		return index.Entities(t.Context(), id.Instance, "", p)
	}) {
		for _, c := range entity.Components {
			got = append(got, Values(c))
		}
	}
	var want []deploy.Component
	for _, c := range cells(game.Description, values) {
		if game.Description.Fields[c.Field].Role != world.RoleInput {
			want = append(want, deploy.Component{Entity: c.Entity, Name: c.Name, Values: c.Values})
		}
	}
	require.ElementsMatch(t, want, got)
}

func requireComponents(t testing.TB, index model.Reader, ledger deploy.Ledger, id terms.MatchID) {
	want, err := ledger.Components(t.Context(), id)
	require.NoError(t, err)
	var got []deploy.Component
	for _, entity := range All(t, 3, func(p model.Paging) (model.Page[model.Entity], error) {
		return index.Entities(t.Context(), id.Instance, "", p)
	}) {
		require.Equal(t, entity.ID == world.None, entity.Kind == "")
		for _, c := range entity.Components {
			got = append(got, Values(c))
		}
	}
	require.ElementsMatch(t, want, got)
}

// Values returns a component as a ledger holds it.
func Values(c model.Component) deploy.Component {
	component := deploy.Component{Entity: c.Entity, Name: c.Name}
	for _, f := range c.Fields {
		component.Values = append(component.Values, f.Value)
	}
	return component
}
