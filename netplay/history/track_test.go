package history_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/netplay/history"
)

func TestAnEndCanOnlyBeLowered(t *testing.T) {
	_, p := alone(options{})
	require.NoError(t, p.End(10))
	require.NoError(t, p.End(10))
	require.NoError(t, p.End(8))
	require.ErrorContains(t, p.End(9), "player 0 ended at frame 8, so it cannot end at 9")
	require.Equal(t, 8, p.Cursors().End)
}

func TestLoweringTheEndUnderSimulatedFramesMarksThemDirty(t *testing.T) {
	h, p := alone(options{Predict: repeat})
	fill(t, p, 0, 3)
	p.Predict(8)
	require.NoError(t, p.End(5))
	require.Equal(t, 5, dirty(h))
	require.Equal(t, [3]int{0, 3, 5}, window(p))
	require.True(t, h.Predict(8), "nothing is wanted of it past its end")

	require.NoError(t, p.End(2))
	require.Equal(t, 2, dirty(h), "real input too")
	require.Equal(t, [3]int{0, 2, 2}, window(p))
}

func TestEndingAPlayerWhoIsCaughtUpRollsNothingBack(t *testing.T) {
	h, p := alone(options{})
	fill(t, p, 0, 5)
	require.NoError(t, p.End(5))
	require.Equal(t, clean, dirty(h))
}

func TestRetractedInputIsDirtyAndMayBeGivenAgain(t *testing.T) {
	h, tracks := players(options{}, 0, 0)
	for _, p := range tracks {
		fill(t, p, 0, 6)
	}
	require.Equal(t, 6, must(h.Receive(0, nil, 10)).Frontier)
	require.NoError(t, tracks[0].Retract(6))
	require.Equal(t, clean, dirty(h))

	require.NoError(t, tracks[0].Retract(3))
	require.Equal(t, 3, dirty(h))
	require.Equal(t, [3]int{0, 3, 3}, window(tracks[0]))
	require.Equal(t, [3]int{0, 6, 6}, window(tracks[1]))
	require.Equal(t, 3, must(h.Receive(0, nil, 10)).Frontier)

	require.Equal(t, history.Added, tracks[0].Put(3, 7))
	require.Equal(t, 4, tracks[0].Confirmed(), "frames 4 and 5 do not come back")
	require.Equal(t, history.Conflict, tracks[0].Put(2, 7))
}

func TestWhatIsEvictedCannotBeTakenBack(t *testing.T) {
	h, p := alone(options{Capacity: 4})
	fill(t, p, 0, 6)
	require.ErrorContains(t, p.Retract(1), "stored from frame 2, so frame 1 can no longer change")
	require.Error(t, p.End(1))
	require.Equal(t, history.Cursors{End: history.Never, Base: 2, Confirmed: 6, Written: 6}, p.Cursors())
	require.Equal(t, clean, dirty(h))
}

func TestResetStartsAfreshAndKeepsTracksValid(t *testing.T) {
	h, tracks := players(options{Predict: repeat, Capacity: 8}, 0, 0, 0)
	h.Predict(6)
	for _, p := range tracks {
		p.Put(4, 1)
		require.NoError(t, p.End(5))
	}
	h.Remove(2)
	h.Hold(0)
	require.NoError(t, h.Reset(3))
	require.Equal(t, clean, dirty(h))
	for player, p := range tracks[:2] {
		require.Same(t, p, h.Track(player))
		require.Equal(t, history.Cursors{Start: 3, End: history.Never, Base: 3, Confirmed: 3, Written: 3}, p.Cursors())
		fill(t, p, 3, 20)
	}
	require.Nil(t, h.Track(2))
}

func TestResettingOneTrackLeavesTheOthers(t *testing.T) {
	h, tracks := players(options{Predict: repeat}, 0, 0)
	h.Predict(6)
	tracks[0].Put(1, 1)
	tracks[1].Put(4, 1)
	require.NoError(t, tracks[0].Reset(2))
	require.Equal(t, 4, dirty(h))
	require.Equal(t, [3]int{2, 2, 2}, window(tracks[0]))
	require.Equal(t, [3]int{0, 0, 6}, window(tracks[1]))
}
