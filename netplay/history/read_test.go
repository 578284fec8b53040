package history_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/netplay/history"
)

func TestALockstepReadExposesNothingOfAPartialFrame(t *testing.T) {
	h, tracks := players(options{}, 0, 0)
	tracks[0].Put(0, 1)
	tracks[1].Guess(0, 2)
	require.Equal(t, history.Predicted, h.Known(0))

	room := make([]input, 2)
	inputs, ok := h.Read(room[:0], 0, history.Confirmed)
	require.False(t, ok)
	require.Empty(t, inputs)
	require.Equal(t, make([]input, 2), room)

	inputs, ok = h.Read(nil, 0, history.Predicted)
	require.True(t, ok)
	require.Equal(t, []input{{0, 1, history.Confirmed}, {1, 2, history.Predicted}}, inputs)

	_, ok = h.Read(nil, 1, history.Empty)
	require.False(t, ok, "a frame is never read with a hole")
}

func TestAPlayerWhoHasNotStartedBlocksAndOneWhoHasEndedIsSkipped(t *testing.T) {
	h, tracks := players(options{Predict: repeat}, 0, 2)
	fill(t, tracks[0], 0, 3)
	fill(t, tracks[1], 2, 4)
	require.NoError(t, tracks[0].End(3))
	h.Predict(4)
	require.Equal(t, history.Empty, h.Known(1))
	require.Equal(t, []int{1}, h.Blockers(nil, 1, history.Predicted))
	require.Equal(t, history.Confirmed, h.Known(2))
	inputs, _ := h.Read(nil, 3, history.Confirmed)
	require.Equal(t, []input{{1, 103, history.Confirmed}}, inputs)
}

func TestBlockersAreListedInTheOrderOfJoining(t *testing.T) {
	h, _ := players(options{})
	for _, player := range []int{7, -3, 9, 5, 1} {
		must(h.Add(player, 0))
	}
	h.Track(-3).Guess(0, 1)
	h.Track(9).Put(0, 1)
	require.NoError(t, h.Track(1).End(0))
	require.Equal(t, []int{7, -3, 5}, h.Blockers(nil, 0, history.Confirmed))
	require.Equal(t, []int{7, 5}, h.Blockers(nil, 0, history.Predicted))
}

func TestTheFrontierWithSomeOrAllPlayersEnded(t *testing.T) {
	h, tracks := players(options{}, 0, 0)
	fill(t, tracks[0], 0, 2)
	fill(t, tracks[1], 0, 7)
	require.NoError(t, tracks[0].End(3))
	require.Equal(t, 2, h.Frontier(), "it still owes a frame")
	fill(t, tracks[0], 2, 3)
	require.Equal(t, 7, h.Frontier())
	require.NoError(t, tracks[1].End(6))
	require.Equal(t, 6, h.Frontier())

	nobody, _ := players(options{})
	require.Zero(t, nobody.Frontier())
}
