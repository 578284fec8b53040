package history_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/netplay/history"
)

func TestEveryWriteOverEverySlot(t *testing.T) {
	put, guess, nothing := (*track).Put, (*track).Guess, func(*track, int, int) history.Result { return 0 }
	for name, c := range map[string]struct {
		first, second func(*track, int, int) history.Result // the first writes 1
		value         int
		result        history.Result
		holds         int
		kind          history.Kind
	}{
		"real input in an empty slot":       {nothing, put, 2, history.Added, 2, history.Confirmed},
		"a guess in an empty slot":          {nothing, guess, 2, history.Added, 2, history.Predicted},
		"a right prediction":                {guess, put, 1, history.Duplicate, 1, history.Confirmed},
		"a wrong prediction":                {guess, put, 2, history.Corrected, 2, history.Confirmed},
		"the same guess again":              {guess, guess, 1, history.Duplicate, 1, history.Predicted},
		"another guess":                     {guess, guess, 2, history.Corrected, 2, history.Predicted},
		"a resend of equal input":           {put, put, 1, history.Duplicate, 1, history.Confirmed},
		"conflicting input":                 {put, put, 2, history.Conflict, 1, history.Confirmed},
		"an equal guess over real input":    {put, guess, 1, history.Duplicate, 1, history.Confirmed},
		"a different guess over real input": {put, guess, 2, history.Duplicate, 1, history.Confirmed},
	} {
		t.Run(name, func(t *testing.T) {
			h, p := alone(options{})
			c.first(p, 3, 1)
			require.Equal(t, c.result, c.second(p, 3, c.value))
			require.Equal(t, c.result != history.Conflict, c.result.Accepted())
			requireAt(t, p, 3, c.holds, c.kind)
			require.Equal(t, c.result == history.Corrected, dirty(h) == 3)
		})
	}
}

func TestConfirmedStopsAtAGapUntilItIsFilled(t *testing.T) {
	_, p := alone(options{})
	var confirmed []int
	for _, frame := range []int{0, 1, 4, 3, 2} {
		p.Put(frame, 1)
		confirmed = append(confirmed, p.Confirmed())
	}
	require.Equal(t, []int{1, 2, 2, 2, 5}, confirmed)
}

func TestWritesOutsideThePlayersFrames(t *testing.T) {
	h, tracks := players(options{}, 5)
	p := tracks[0]
	fill(t, p, 5, 8)
	h.Trim(7)
	require.NoError(t, p.End(9))
	before := p.Cursors()
	for frame, want := range map[int]history.Result{
		math.MinInt: history.Stale, -1: history.Stale, 4: history.Stale, 5: history.Evicted, 6: history.Evicted,
		9: history.Inactive, math.MaxInt: history.Inactive,
	} {
		require.Equal(t, want, p.Put(frame, 1), frame)
		require.Equal(t, want, p.Guess(frame, 1), frame)
		require.False(t, want.Accepted())
		requireAt(t, p, frame, 0, history.Empty)
	}
	require.Equal(t, before, p.Cursors())
}

// A frame is an int, so none is fractional or NaN.
func TestNegativeAndHugeCoordinatesAreRefused(t *testing.T) {
	h, p := alone(options{Predict: repeat})
	for _, frame := range []int{-1, math.MinInt, math.MaxInt - 1} {
		require.ErrorContains(t, errOf(h.Add(1, frame)), "there is no frame")
		require.ErrorContains(t, h.Reset(frame), "there is no frame")
		require.ErrorContains(t, p.Reset(frame), "there is no frame")
		require.False(t, p.Put(frame, 1).Accepted())
		_, ok := h.Read(nil, frame, history.Predicted)
		require.False(t, ok)
		h.Discard(frame)
		h.Trim(frame)
	}
	require.Error(t, p.End(-1))
	require.Error(t, p.Retract(-1))
	require.Equal(t, history.Cursors{End: history.Never}, p.Cursors())
}

func TestRefusedOptions(t *testing.T) {
	require.ErrorContains(t, errOf(history.New(options{})), "Equal is nil")
	require.ErrorContains(t, errOf(history.New(options{Equal: equal, Capacity: -1})), "Capacity -1 is outside")
	require.ErrorContains(t, errOf(history.New(options{Equal: equal, Capacity: history.MaxCapacity + 1})), "is outside")
	require.ErrorContains(t, errOf(history.New(options{Equal: equal, Lead: -1})), "Lead -1 is negative")
	h, _ := alone(options{})
	require.ErrorContains(t, errOf(h.Add(0, 0)), "player 0 is already there")
}

func TestEqualityIsCommonToAllPlayers(t *testing.T) {
	h, tracks := players(options{Equal: func(a, b int) bool { return a%10 == b%10 }}, 0, 0)
	for _, p := range tracks {
		p.Guess(0, 1)
		require.Equal(t, history.Duplicate, p.Put(0, 11))
		require.Equal(t, history.Duplicate, p.Put(0, 21))
		requireAt(t, p, 0, 11, history.Confirmed) // what was sent first, and never the guess
	}
	require.Equal(t, clean, dirty(h))
}

func TestSixInputsInAWindowOfFourEvictTwo(t *testing.T) {
	_, p := alone(options{Capacity: 4})
	fill(t, p, 0, 6)
	require.Equal(t, [3]int{2, 6, 6}, window(p))
	requireAt(t, p, 1, 0, history.Empty)
	requireAt(t, p, 2, 102, history.Confirmed)
}

func TestTheDefaultWindowIs1024Frames(t *testing.T) {
	_, p := alone(options{})
	require.Equal(t, history.Future, p.Put(1024, 1))
	require.Equal(t, history.Added, p.Put(1023, 1))
}

func TestTheWindowNeverPassesAFrameThatDidNotArrive(t *testing.T) {
	h, p := alone(options{Capacity: 4})
	require.Equal(t, history.Future, p.Put(100, 1))
	require.Equal(t, [3]int{0, 0, 0}, window(p))

	fill(t, p, 1, 4)
	require.Equal(t, history.Future, p.Put(4, 1), "sliding onto frame 1 would confirm frame 0")
	h.Trim(4)
	require.Equal(t, [3]int{0, 0, 4}, window(p))

	fill(t, p, 0, 1)
	require.Equal(t, history.Future, p.Put(8, 1))
	require.Equal(t, history.Added, p.Put(7, 1))
	require.Equal(t, [3]int{4, 4, 8}, window(p))
}

func TestOnlyRealInputClosesAGapAndNoLaterWriterWins(t *testing.T) {
	h, p := alone(options{Predict: repeat})
	p.Put(2, 7)
	h.Predict(5)
	h.Trim(5)
	require.Zero(t, h.Frontier())
	for range 3 {
		require.Equal(t, history.Conflict, p.Put(2, 8), "even ahead of the confirmed frame")
	}
	requireAt(t, p, 2, 7, history.Confirmed)
}

func TestHeldAndDirtyFramesAreNotEvicted(t *testing.T) {
	h, tracks := players(options{Capacity: 4}, 0, 0)
	p := tracks[0]
	h.Hold(1)
	fill(t, p, 0, 5)
	require.Equal(t, history.Future, p.Put(5, 1))

	tracks[1].Guess(2, 1)
	tracks[1].Put(2, 2)
	h.Hold(history.Never)
	fill(t, p, 5, 6)
	require.Equal(t, history.Future, p.Put(6, 1), "the other player's correction needs frame 2")
	h.Trim(6)
	require.Equal(t, [3]int{2, 6, 6}, window(p))

	h.TakeDirty()
	fill(t, p, 6, 7)
}

func TestTrimmingRaisesTheBaseAtMostToConfirmed(t *testing.T) {
	h, p := alone(options{Predict: repeat})
	fill(t, p, 0, 5)
	p.Predict(8)
	for _, c := range [][2]int{{2, 2}, {1, 2}, {100, 5}} {
		h.Trim(c[0])
		require.Equal(t, [3]int{c[1], 5, 8}, window(p))
	}
}
