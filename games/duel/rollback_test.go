package duel

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/world"
)

func botRound(t testing.TB) (world.Machine, [][]int64) {
	transcript, err := Game.PlayBots(nil, 2, 1, 1)
	require.NoError(t, err)
	m, rows, err := Game.Load(transcript)
	require.NoError(t, err)
	return m, rows
}

func TestRollingBackAllocatesNothingAndReachesTheSameStates(t *testing.T) {
	m, rows := botRound(t)
	start, last := m.Clone(), make([]int64, len(rows[0])/2)
	sums := make([]uint64, 0, 2*len(rows))
	require.Zero(t, testing.AllocsPerRun(1, func() { // which runs twice
		m.Restore(start)
		for _, row := range rows {
			m.Step(row)
			m.Missing(last)
			sums = append(sums, m.Checksum())
		}
	}))
	require.Equal(t, sums[:len(rows)], sums[len(rows):])
}

func BenchmarkChecksum(b *testing.B) {
	m, rows := botRound(b)
	for _, row := range rows[:len(rows)/2] {
		m.Step(row)
	}
	for b.Loop() {
		m.Checksum()
	}
}
