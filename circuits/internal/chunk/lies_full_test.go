//go:build full

package chunk

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/circuits/internal/program"
	"github.com/tickproof/tickproof/games/duel"
)

func TestEveryHintOfTheOrchardIsForced(t *testing.T) {
	require.Len(t, orchardLiar(t).everyHint(1), 14)
}

func TestHintsOfTheDuelAreForced(t *testing.T) {
	e := duelEvaluator()
	c, p := must(e.Chunk(17)), botRound(e, &duel.Game, 2, 1)
	busiest, most := 0, 0
	for from := 0; from < len(p.inputs)-8; from += 8 {
		ticks, rows, err := c.Fit(p.at[from], p.inputs[from:from+8])
		require.NoError(t, err)
		tables := 0
		for _, n := range rows {
			tables += min(n, 1)
		}
		if ticks == 8 && tables > most {
			busiest, most = from, tables
		}
	}
	require.Positive(t, newLiar(t, c, p, busiest, 8).everyHint(11)[program.Call])
}
