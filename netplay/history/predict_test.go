package history_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/netplay/history"
)

func TestPredictionIsOffByDefault(t *testing.T) {
	h, p := alone(options{})
	fill(t, p, 0, 2)
	require.Equal(t, 2, p.Predict(5))
	require.False(t, h.Predict(5))
	require.True(t, h.Predict(2))
}

func TestAPredictorStartsColdAndThenGetsTheFrameBefore(t *testing.T) {
	var calls [][3]int
	h, _ := players(options{Predict: func(player, frame int, last *int) (int, bool) {
		calls = append(calls, [3]int{player, frame, -1})
		if last != nil {
			calls[len(calls)-1][2] = *last
		}
		return 10 * frame, true
	}}, 4, 2)
	require.True(t, h.Predict(5))
	require.Equal(t, [][3]int{{0, 4, -1}, {1, 2, -1}, {1, 3, 20}, {1, 4, 30}}, calls)
}

func TestPredictionStopsAtTheFirstRefusal(t *testing.T) {
	_, p := alone(options{Predict: func(_, frame int, _ *int) (int, bool) { return 1, frame != 2 }})
	require.Equal(t, 2, p.Predict(5))
	require.Equal(t, [3]int{0, 0, 2}, window(p))
}

func TestPredictionTakesRealInputOnTheWayAsItsAnchor(t *testing.T) {
	_, p := alone(options{Predict: repeat})
	p.Put(0, 1)
	p.Put(3, 7)
	require.Equal(t, 5, p.Predict(5))
	requireAt(t, p, 2, 1, history.Predicted)
	requireAt(t, p, 3, 7, history.Confirmed)
	requireAt(t, p, 4, 7, history.Predicted)
}

func TestAnEvictedInputStillAnchorsAPrediction(t *testing.T) {
	h, p := alone(options{Capacity: 4, Predict: repeat})
	fill(t, p, 0, 3)
	h.Trim(3)
	p.Put(6, 9)
	p.Predict(5)
	requireAt(t, p, 3, 102, history.Predicted)
}

func TestTheLeadLimitIsEachPlayersOwn(t *testing.T) {
	h, tracks := players(options{Predict: repeat, Lead: 3}, 0, 0)
	fill(t, tracks[1], 0, 4)
	require.False(t, h.Predict(10))
	require.Equal(t, [3]int{0, 0, 3}, window(tracks[0]))
	require.Equal(t, [3]int{0, 4, 7}, window(tracks[1]))
	require.Equal(t, history.Future, tracks[0].Guess(3, 1))
	require.Equal(t, history.Added, tracks[0].Put(9, 1), "real input has no lead limit")
}

func TestRealInputPastAGapDoesNotStretchTheLead(t *testing.T) {
	_, p := alone(options{Predict: repeat, Lead: 3})
	fill(t, p, 1, 10)
	require.Equal(t, 3, p.Predict(10), "frame 0 may yet be corrected, and its snapshot must still be there")
}

func TestPredictingFarAheadFillsTheWindowWithoutAliasing(t *testing.T) {
	_, p := alone(options{Capacity: 4, Predict: func(_, frame int, _ *int) (int, bool) { return frame, true }})
	require.Equal(t, 4, p.Predict(11))
	for frame := range 7 {
		require.Equal(t, history.Duplicate, p.Put(frame, frame))
		require.Equal(t, frame+5, p.Predict(11))
	}
	require.Equal(t, [3]int{7, 7, 11}, window(p))
	for frame := 7; frame < 11; frame++ {
		requireAt(t, p, frame, frame, history.Predicted)
		requireAt(t, p, frame-4, 0, history.Empty)
		requireAt(t, p, frame+5, 0, history.Empty)
	}
}

func TestDiscardingReachesEveryPlayerAndSparesRealInput(t *testing.T) {
	h, tracks := players(options{Predict: repeat}, 0, 0)
	tracks[0].Put(4, 9)
	h.Predict(8)
	h.Discard(2)
	require.Equal(t, [3]int{0, 0, 5}, window(tracks[0]))
	require.Equal(t, [3]int{0, 0, 2}, window(tracks[1]))
	requireAt(t, tracks[0], 1, 0, history.Predicted)
	requireAt(t, tracks[0], 3, 0, history.Empty)
	requireAt(t, tracks[0], 4, 9, history.Confirmed)
}

func TestTheDirtyMarkIsTheLowestOfAnyPlayerAndIsTakenOnce(t *testing.T) {
	for name, leave := range map[string]func(*history.History[int]){
		"present": func(*history.History[int]) {},
		"ended":   func(h *history.History[int]) { check(h.Track(1).End(3)) },
		"removed": func(h *history.History[int]) { h.Remove(1); h.Remove(1) },
	} {
		t.Run(name, func(t *testing.T) {
			h, tracks := players(options{Predict: repeat}, 0, 0)
			h.Predict(8)
			tracks[0].Put(5, 1)
			tracks[1].Put(2, 1)
			tracks[1].Put(6, 1)
			leave(h)
			frame, ok := h.TakeDirty()
			require.True(t, ok)
			require.Equal(t, 2, frame)
			_, ok = h.TakeDirty()
			require.False(t, ok)
		})
	}
}
