package store

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/indexer/model"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

func TestMatchesThatNeverEndDoNotFillTheCache(t *testing.T) {
	s, err := Open(t.Context(), filepath.Join(t.TempDir(), "index.db"), terms.NewFelt(1))
	require.NoError(t, err)
	defer func() { require.NoError(t, s.Close()) }()

	const matches = 2000
	game := terms.NewFelt(1)
	each := func(change deploy.Change) (events []deploy.Event) {
		for i := range uint64(matches) {
			events = append(events, deploy.Event{Time: 1, Match: terms.MatchID{Game: game, Instance: terms.NewFelt(i + 1)}, Change: change})
		}
		return events
	}
	for _, events := range [][]deploy.Event{
		{{Match: terms.MatchID{Game: game}, Change: deploy.Registered{Game: deploy.Game{Description: &world.Description{}}}}},
		each(deploy.Opened{Terms: terms.Terms{Game: game, Seats: make([]terms.Seat, 1), Starts: make([]terms.Hash, terms.MaxRounds)}}),
		each(deploy.Started{}),
	} {
		require.NoError(t, s.Apply(t.Context(), events, ""))
		size := 0
		for _, m := range s.cache.matches {
			size += m.Size()
		}
		require.LessOrEqual(t, size, cacheSize)
	}
	require.Less(t, len(s.cache.matches), matches)
	requirePlaying := func(want int) model.Stats {
		stats, err := s.Stats(t.Context(), game, "", 0)
		require.NoError(t, err)
		require.Equal(t, want, stats.Matches[deploy.Playing])
		return stats
	}
	requirePlaying(matches)

	// More than one chunk of matches is undone, and more than one is removed.
	at, err := s.Position(t.Context())
	require.NoError(t, err)
	_, err = s.Rewind(t.Context(), at, 1+undoChunk+10)
	require.NoError(t, err)
	require.Equal(t, undoChunk+10, requirePlaying(0).Matches[deploy.Joining])
}
