package rink

import (
	"testing"

	"github.com/stretchr/testify/require"
)

// benchRound returns a round between eight bots.
func benchRound(t testing.TB) (start *State, ticks [][]Input, step func(*State, []Input)) {
	transcript, err := Game.PlayBots(nil, 8, 1, 1)
	require.NoError(t, err)
	start, ticks, err = Game.Decode(transcript)
	require.NoError(t, err)
	step, err = Game.Stepper()
	require.NoError(t, err)
	return start, ticks, step
}

func TestTickDoesNotAllocate(t *testing.T) {
	start, ticks, step := benchRound(t)
	s := new(State)
	require.Zero(t, testing.AllocsPerRun(1, func() {
		*s = *start
		for _, inputs := range ticks {
			step(s, inputs)
		}
	}))
	require.Positive(t, s.Arsenal.Fired, "the round must spawn something")
}

func BenchmarkTick(b *testing.B) {
	start, ticks, step := benchRound(b)
	s := new(State)
	b.ReportAllocs()
	for i := 0; b.Loop(); i = (i + 1) % len(ticks) {
		if i == 0 {
			*s = *start
		}
		step(s, ticks[i])
	}
}
