package indextest

import (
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
				requireMatch(t, index, ledger, e.Match)
				requireComponents(t, index, ledger, e.Match)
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
	require.Equal(t, want, deploy.Game{Description: got.Description, Costs: got.Costs, Key: got.Key, Development: got.Development})
}

func requireMatch(t testing.TB, index model.Reader, ledger deploy.Ledger, id terms.MatchID) {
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
			got.Rounds = append(got.Rounds, deploy.Round{Posting: *round.Posting, Winner: s.Winner, Ticks: s.Ticks, Chunks: s.Chunks, Time: s.Time})
		} else {
			got.Posting = round.Posting
		}
	}
	require.Equal(t, want, got)
	require.Len(t, want.Rounds, m.Rounds)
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
