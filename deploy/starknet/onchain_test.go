package starknet_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	c "github.com/tickproof/tickproof/components"
	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/deploy/starknet"
	"github.com/tickproof/tickproof/games/duel/circuit"
	"github.com/tickproof/tickproof/systems"
	"github.com/tickproof/tickproof/world"
)

type (
	grid      struct{ Cells [1500]int32 }
	hugeState struct {
		Players [2]struct {
			c.Size `range:"W=0..9 H=0..9"`
			c.Score
		}
		Ghosts [120]struct {
			c.Death
			c.Score
		}
		Grid  grid
		Round world.Round
	}
)

func untranslated(*world.Round) {}

func TestAGameThatCannotRunOnChainIsRefusedForEveryCause(t *testing.T) {
	_, err := starknet.OnChainGame(&world.Game[hugeState, length, c.Size]{
		Name: "huge", Setups: []length{{1}}, Tick: []world.Step{systems.Credit, untranslated},
		Missing: func(last c.Size) c.Size { return c.Size{W: last.W / 2} },
	}, nil)
	require.ErrorIs(t, err, deploy.ErrInvalidGame)
	require.ErrorIs(t, err, world.ErrMissingRule)
	for _, cause := range []string{
		"huge cannot run on chain:\n", "for W it does neither", "starknet_test.untranslated", "starknet_test.grid has no compiled contract",
		"its state has 246 components and resources", "its state has 1870 fields", "its state packs into",
		"starknet_test.grid has 1500 fields", "its ranges and schedule take", "a turn may call systems 14521 times", "a turn may hand its systems",
	} {
		require.ErrorContains(t, err, cause)
	}

	_, err = starknet.OnChain(circuit.Program)
	require.ErrorIs(t, err, deploy.ErrInvalidGame)
	for _, cause := range []string{"Shots is a pool", "systems.Fire"} {
		require.ErrorContains(t, err, cause)
	}
}
