package world_test

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/world"
)

type span struct {
	From, To int32 `range:"-50..50"`
}

func (s *span) Validate() error {
	if s.From >= s.To {
		return errors.New("it is empty")
	}
	return nil
}

type nudge struct {
	By int8 `range:"-2..2"`
}

type walk struct {
	At int32 `range:"-99..99"`
}

type spanState struct {
	Players [3]struct {
		Nudge nudge
		Walk  walk
	}
	Round world.Round
}

func nudgeAlong(w *walk, n nudge) { w.At += int32(n.By) }

var spans = world.Game[spanState, span, nudge]{Name: "spans", MinPlayers: 1, Setups: []span{{0, 1}}, Tick: []world.Step{nudgeAlong}}

func TestRandomSetupsAreLegalAndReachTheEnds(t *testing.T) {
	seen := map[string]bool{}
	for seed := range uint64(300) {
		setup, err := spans.RandomSetup(seed)
		require.NoError(t, err)
		_, err = spans.Boot(setup, 1, 0)
		require.NoError(t, err)
		seen[string(setup)] = true
	}
	assert.Greater(t, len(seen), 30)
	assert.True(t, seen[`{"from":-50,"to":50}`])
}

func TestRecordUndoesLoadAndACloneGoesOnAlone(t *testing.T) {
	rows := [][]int64{{1, -1, -2}, {2, 0, -2}}
	transcript, err := spans.Record(nil, 2, 7, rows)
	require.NoError(t, err)
	m, loaded, err := spans.Load(transcript)
	require.NoError(t, err)
	assert.Equal(t, rows, loaded)

	clone, before := m.Clone(), m.Hash()
	m.Step(rows[0])
	assert.Equal(t, before, clone.Hash())
	clone.Step(rows[0])
	assert.Equal(t, m.Hash(), clone.Hash())

	_, err = spans.Record(nil, 2, 7, [][]int64{{1}})
	require.EqualError(t, err, "tick 0: want a row of 3 values, not 1")
}
