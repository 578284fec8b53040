package store_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/indexer/internal/indextest"
	"github.com/tickproof/tickproof/indexer/internal/store"
	"github.com/tickproof/tickproof/indexer/model"
	"github.com/tickproof/tickproof/terms"
)

// during returns the notices that an action causes, without their IDs and times.
func during(t *testing.T, s *store.Store, action func()) []model.Notice {
	last, err := s.LastNotice(t.Context())
	require.NoError(t, err)
	changed := s.Changed()
	action()
	notices, err := s.Notices(t.Context(), last, 1000)
	require.NoError(t, err)
	for i := range notices {
		require.Equal(t, last+1+int64(i), notices[i].ID)
		require.NotZero(t, notices[i].Time)
		notices[i].ID, notices[i].Time = 0, 0
	}
	select {
	case <-changed:
		require.NotEmpty(t, notices)
	default:
		require.Empty(t, notices)
	}
	return notices
}

func TestNoticesTellOfChangesReorgsAndRemovals(t *testing.T) {
	events := indextest.Events(indextest.Options{Games: indextest.SmallGames(), Live: 1}, 2)
	first, second := events[1].Match, events[len(events)-1].Match
	notice := func(kind, change string, id terms.MatchID) model.Notice {
		return model.Notice{Type: kind, Kind: change, Game: id.Game, Instance: id.Instance}
	}
	indextest.EachEngine(t, func(t *testing.T, engine indextest.Engine) {
		s := indextest.Open(t, engine(t))
		var changes []model.Notice
		for _, e := range events[:6] {
			changes = append(changes, notice("change", e.Kind(), e.Match))
		}
		require.Equal(t, slices.Compact(changes[:4]), during(t, s, func() { indextest.Fill(t, s, events[:4]) }))
		indextest.Fill(t, s, events[4:])
		require.Empty(t, during(t, s, func() { require.NoError(t, s.Apply(t.Context(), nil, "an empty block")) }))
		require.Equal(t, []model.Notice{{Type: "reorg"}, notice("change", "undone", first), notice("removal", "", second)},
			during(t, s, func() { rewind(t, s, 5) }))
		require.Equal(t, []model.Notice{{Type: "reorg"}, notice("removal", "", first), notice("removal", "", events[0].Match)},
			during(t, s, func() { rewind(t, s, 0) }))
	})
}

func TestOnlyTheLatestNoticesAreKept(t *testing.T) {
	events := make([]deploy.Event, store.KeptNotices+20)
	for i := range events {
		events[i] = deploy.Event{Time: int64(i), Change: deploy.Unreadable{}}
	}
	indextest.EachEngine(t, func(t *testing.T, engine indextest.Engine) {
		dsn := engine(t)
		s := indextest.Open(t, dsn)
		require.NoError(t, s.Apply(t.Context(), events[:10], "some"))
		require.NoError(t, s.Apply(t.Context(), events[10:], "all"))
		require.Len(t, indextest.Rows(t, indextest.SQL(t, dsn), "SELECT id FROM notices"), store.KeptNotices)
		for _, after := range []int{-1, 19, len(events) + 1} {
			require.ErrorIs(t, failure(s.Notices(t.Context(), int64(after), 1)), store.ErrNoticesGone)
		}
		oldest, err := s.Notices(t.Context(), 20, 1)
		require.NoError(t, err)
		require.Equal(t, []model.Notice{{ID: 21, Type: "change", Kind: "unreadable", Time: 20}}, oldest)
	})
}

func TestATranscriptIsOfTheSettledHashAndOutlivesAReorg(t *testing.T) {
	events := indextest.Events(indextest.Options{Games: indextest.SmallGames()}, 8)
	at := firstOf(events, "settled")
	id, settled, data := events[at].Match, events[at].Change.(deploy.Settled), []byte("\x00\xff inputs")
	hash := settled.Result.Transcript
	indextest.EachEngine(t, func(t *testing.T, engine indextest.Engine) {
		s, ctx := indextest.Open(t, engine(t)), t.Context()
		requireHas := func(want []byte) {
			t.Helper()
			got, err := s.Transcript(ctx, id.Instance, 0)
			require.Equal(t, want, got)
			if want == nil {
				require.ErrorIs(t, err, model.ErrNotFound)
			}
			round, err := s.Round(ctx, id.Instance, 0)
			require.NoError(t, err)
			require.Equal(t, want != nil, round.Settlement != nil && round.Settlement.HasTranscript)
		}
		indextest.Fill(t, s, events[:at])
		require.ErrorIs(t, s.PutTranscript(ctx, id.Instance, 0, hash, data), model.ErrNotFound)
		indextest.Fill(t, s, events[at:])
		require.ErrorIs(t, s.PutTranscript(ctx, id.Instance, 0, terms.Hash{1}, data), store.ErrOtherTranscript)
		requireHas(nil)

		require.Equal(t, []model.Notice{{Type: "change", Kind: "transcript", Game: id.Game, Instance: id.Instance}}, during(t, s, func() {
			require.NoError(t, s.PutTranscript(ctx, id.Instance, 0, hash, data))
			require.NoError(t, s.PutTranscript(ctx, id.Instance, 0, hash, []byte("later")))
		}))
		requireHas(data)

		rewind(t, s, at)
		requireHas(nil)
		other, otherwise := events[at], settled
		otherwise.Result.Transcript = terms.Hash{1}
		other.Change = otherwise
		indextest.Fill(t, s, []deploy.Event{other})
		requireHas(nil)

		rewind(t, s, 0)
		indextest.Fill(t, s, events)
		requireHas(data)
	})
}
