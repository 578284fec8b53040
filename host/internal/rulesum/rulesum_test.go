package rulesum

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/world"
)

type input struct {
	Push int32 `range:"0..3"`
}

type load struct {
	Weight int32 `range:"0..1000"`
}

type player struct {
	Input input
	Load  load
}

type state struct {
	Players [2]player
	Round   world.Round
}

// most stands for a constant in a system's source.
var most int32 = 100

func push(l *load, in input) { l.Weight = min(l.Weight+in.Push, most) }

func TestASumChangesWithWhatASystemDoes(t *testing.T) {
	games := []world.Definition{&world.Game[state, struct{}, input]{Name: "push", Tick: []world.Step{push}}}
	sum := func() Sum {
		sums, err := Of(games)
		require.NoError(t, err)
		return sums[0]
	}
	before := sum()
	require.Equal(t, before, sum())
	most++
	require.NotEqual(t, before.Digest, sum().Digest)
}
