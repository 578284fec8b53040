package history_test

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/netplay/history"
)

// A counter is a game whose state is one number. While it has a fault, it saves and loads badly.
type counter struct {
	*history.Snapshots[int]
	state, made int
	fault       error
}

// saved returns a counter that has saved some frames, each with 100 more than its number.
func saved(size int, frames ...int) *counter {
	c := &counter{}
	c.Snapshots = must(history.NewSnapshots(history.SnapshotOptions[int]{
		Size: size,
		New:  func() int { c.made++; return 0 },
		Save: func(slot *int) error { *slot = c.state; return c.fault },
		Load: func(slot *int) error { c.state = *slot; return c.fault },
	}))
	for _, frame := range frames {
		c.state = 100 + frame
		check(c.Save(frame))
	}
	return c
}

func TestSlotsAreMadeOnce(t *testing.T) {
	c := saved(0, 0, 40, 80)
	c.Clear()
	require.Equal(t, 32, c.made)
}

func TestRefusedRings(t *testing.T) {
	nothing := func(*int) error { return nil }
	for _, size := range []int{-1, 1, history.MaxCapacity + 1} {
		require.ErrorContains(t, errOf(history.NewSnapshots(history.SnapshotOptions[int]{Size: size, Save: nothing, Load: nothing})), "is outside 2..")
	}
	require.ErrorContains(t, errOf(history.NewSnapshots(history.SnapshotOptions[int]{Save: nothing})), "lacks Save or Load")

	c := saved(2)
	require.ErrorContains(t, c.Save(-1), "there is no frame -1")
	require.ErrorContains(t, c.Load(-1), "there is no frame -1")
	require.Nil(t, c.Peek(-1))
}

func TestAnOverwrittenSnapshotIsToldFromAMissingOne(t *testing.T) {
	c := saved(4, 0, 1, 2, 6)
	require.ErrorIs(t, c.Load(2), history.ErrOverwritten)
	require.ErrorIs(t, c.Load(3), history.ErrMissing)
	require.ErrorIs(t, c.Load(7), history.ErrMissing)
	require.Equal(t, 106, c.state)
	require.NoError(t, c.Load(1), "it is old, but still there")
	require.Equal(t, 101, c.state)
}

func TestAFailedSaveLeavesNeitherFrameAndCanBeRetried(t *testing.T) {
	c := saved(4, 1)
	c.state, c.fault = 105, errors.New("no room")
	require.EqualError(t, c.Save(5), "history: saving frame 5: no room")
	c.fault = nil
	require.ErrorIs(t, c.Load(1), history.ErrMissing)
	require.ErrorIs(t, c.Load(5), history.ErrMissing)
	require.NoError(t, c.Save(5))
	require.Equal(t, 105, *c.Peek(5))

	c.fault = errors.New("unreadable")
	require.ErrorIs(t, c.Load(5), c.fault)
}

func TestTheBarrierComesFirstAndPeekingIgnoresIt(t *testing.T) {
	c := saved(4, 0, 4, 5, 6)
	c.Bar(5, "a player joined")
	for _, frame := range []int{0, 3, 4, 5} { // overwritten, missing, and two that are there
		require.ErrorIs(t, c.Load(frame), history.ErrUnsafe)
	}
	require.ErrorContains(t, c.Load(4), `loading frame 4: it is at or before a barrier, ["a player joined"] at frame 5`)
	require.NoError(t, c.Load(6))
	require.Equal(t, 104, *c.Peek(4))
}

func TestTheBarrierOnlyRisesAndKeepsDistinctReasons(t *testing.T) {
	c := saved(4, 1)
	barrier := func() []any {
		frame, reasons, ok := c.Barrier()
		if !ok {
			return nil
		}
		return []any{frame, reasons}
	}
	c.Bar(-1, "no frame")
	require.Nil(t, barrier())
	c.Bar(5, "join")
	c.Bar(5, "leave")
	c.Bar(5, "join")
	c.Bar(4, "earlier")
	require.Equal(t, []any{5, []string{"join", "leave"}}, barrier())
	c.Bar(6, "map")
	require.Equal(t, []any{6, []string{"map"}}, barrier())

	c.Clear()
	require.Nil(t, barrier())
	require.ErrorIs(t, c.Load(1), history.ErrMissing)
}

func TestTheEarliestPostponedCorrectionIsKept(t *testing.T) {
	c := saved(2)
	for _, frame := range []int{7, 3, 5} {
		c.Postpone(frame)
	}
	frame, ok := c.TakePostponed()
	require.True(t, ok)
	require.Equal(t, 3, frame)
	_, ok = c.TakePostponed()
	require.False(t, ok)
}
