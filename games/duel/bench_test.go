package duel

import (
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	c "github.com/tickproof/tickproof/components"
	"github.com/tickproof/tickproof/sim"
)

// benchRound returns the round in the file that $TICKPROOF_BENCH_ROUND names, or else one between bots.
func benchRound(t testing.TB) (*State, [][]c.Input) {
	transcript, err := Game.PlayBots(nil, 2, 1, 1)
	if path := os.Getenv("TICKPROOF_BENCH_ROUND"); path != "" {
		transcript, err = sim.ReadTranscript(path)
	}
	require.NoError(t, err)
	start, ticks, err := Game.Decode(transcript)
	require.NoError(t, err)
	return start, ticks
}

func TestTickDoesNotAllocate(t *testing.T) {
	start, ticks := benchRound(t)
	step, err := Game.Stepper()
	require.NoError(t, err)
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
	start, ticks := benchRound(b)
	step, err := Game.Stepper()
	require.NoError(b, err)
	s := new(State)
	b.ReportAllocs()
	for i := 0; b.Loop(); i = (i + 1) % len(ticks) {
		if i == 0 {
			*s = *start
		}
		step(s, ticks[i])
	}
}
