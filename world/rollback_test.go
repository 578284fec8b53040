package world_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/world"
)

func TestRestoreCopiesASnapshotAndSharesNothing(t *testing.T) {
	m := must(Race.Boot(nil, 2, 0))
	m.Step([]int64{1, 2, 0})
	snapshot, then := m.Clone(), m.Hash()
	for range 2 {
		m.Step([]int64{3, 3, 0})
		require.NotEqual(t, snapshot.Checksum(), m.Checksum())
		m.Restore(snapshot)
		require.Equal(t, then, m.Hash())
		require.Equal(t, snapshot.Checksum(), m.Checksum())
	}
}

func TestRestoreRefusesAnotherGame(t *testing.T) {
	m := must(Race.Boot(nil, 2, 0))
	for _, other := range []world.Machine{must(spans.Boot(nil, 1, 0)), must(Race.Boot(nil, 3, 0))} {
		require.PanicsWithValue(t, "race: Restore was given another game, or another number of players; give it a Clone of this round",
			func() { m.Restore(other) })
	}
}

func TestAMachinesMissingInputIsAlwaysLegal(t *testing.T) {
	for want, rule := range map[int64]func(Input) Input{
		2: nil,
		1: func(last Input) Input { return Input{last.Stride - 1} },
		3: func(Input) Input { return Input{99} },
		0: func(Input) Input { return Input{-99} },
	} {
		m, last := must(race(func(g *raceGame) { g.Missing = rule }).Boot(nil, 2, 0)), []int64{2}
		m.Missing(last)
		require.Equal(t, []int64{want}, last)
		require.Zero(t, testing.AllocsPerRun(10, func() { m.Missing(last) }))
	}
}
