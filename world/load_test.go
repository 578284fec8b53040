package world_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/world"
)

// Order has every shape that an input can have.
type (
	Order struct {
		Keys   struct{ A, B, C bool }
		Go     bool
		Gear   uint8 `range:"1..4"`
		Target struct{ XY [2]int16 }
	}
	Fleet struct {
		Ships [2]struct{ Order }
		Round world.Round
	}
)

func TestInputsAreNumbersInATranscriptAndLeavesInARow(t *testing.T) {
	game := world.Game[Fleet, struct{}, Order]{Name: "fleet", MinPlayers: 1}
	transcript := &sim.Transcript{Game: "FLEET", Inputs: [][][]int64{{nil}, {{6, 1, 4, -7, 8}}}}
	m, rows, err := game.Load(transcript)
	require.NoError(t, err)
	empty := []int64{0, 0, 0, 0, 1, -32768, -32768}
	require.Equal(t, [][]int64{append([]int64{0, 0, 0, 0, 1, 0, 0}, empty...), append([]int64{0, 1, 1, 1, 4, -7, 8}, empty...)}, rows)

	m.Step(rows[1])
	require.Subset(t, m.Trace(), map[string]any{"Ships[0].Order.Keys.B": true, "Ships[0].Order.Target.XY[0]": int64(-7)})
	require.Equal(t, empty, m.Values()[:7], "an input is no part of the state between ticks")

	transcript.Inputs[1][0] = []int64{0}
	_, _, err = game.Load(transcript)
	require.EqualError(t, err, "tick 1, player 0: want the 5 values [keys, go, gear, target.xy[0], target.xy[1]], not 1")
}

func TestSetupsRotateAndHaveDefaults(t *testing.T) {
	require.JSONEq(t, `{"length": 20}`, string(must(Race.Setup(3))))
	require.Error(t, errOf(Race.Setup(-1)))
	require.JSONEq(t, `{"length": 10}`, string(must(Race.Boot(json.RawMessage(`{}`), 2, 0)).Setup()))
	require.ErrorContains(t, errOf(Race.Boot(json.RawMessage(`{"length": 1} x`), 2, 0)), "setup: line 1, column 15")
	require.ErrorContains(t, errOf(yard().Boot(json.RawMessage(`{"a": 1}`), 2, 0)), `the key "a" is unknown; remove it`)
}

func TestSetupOfEveryShape(t *testing.T) {
	type setup struct {
		NPCCount uint16
		Night    bool
	}
	game := world.Game[Fleet, setup, Order]{Name: "fleet"}
	const text = `{"npcCount":65535,"night":true}`
	require.Equal(t, text, string(must(game.Boot(json.RawMessage(text), 2, 0)).Setup()))
	require.EqualError(t, errOf(game.Boot(json.RawMessage(`{"npccount":65536}`), 2, 0)), "npcCount: 65536 is outside 0..65535")
	require.EqualError(t, errOf(game.Boot(json.RawMessage(`{"night":1}`), 2, 0)), "night: want true or false, not 1")
}

func TestGamesPastATranscriptsLimitsAreRefused(t *testing.T) {
	type (
		wide  [sim.MaxInputValues + 1]int8
		crowd struct {
			Ships [sim.MaxPlayers + 1]struct{ Order }
			Round world.Round
		}
		console struct {
			Ships [1]struct{ wide }
			Round world.Round
		}
	)
	require.ErrorContains(t, errOf((&world.Game[crowd, struct{}, Order]{Name: "crowd"}).Describe()), "Ships has 65 seats; the limit is 64")
	require.ErrorContains(t, errOf((&world.Game[console, struct{}, wide]{Name: "console"}).Describe()), "more than 256 values")
}

func setupRefusal[U any]() error {
	return errOf((&world.Game[Fleet, U, Order]{Name: "fleet"}).Describe())
}

func TestRefusedSetupTypes(t *testing.T) {
	type misspelt struct {
		N int8 `setup:"upto"`
	}
	for want, err := range map[string]error{
		"setup: it is a int8; make it a struct":   setupRefusal[int8](),
		"setup: Seed is a key of the transcript":  setupRefusal[struct{ Seed int8 }](),
		"setup: Name: a string cannot be proved":  setupRefusal[struct{ Name string }](),
		".n cannot be a key; export it":           setupRefusal[struct{ n int8 }](),
		".AB cannot be a key":                     setupRefusal[struct{ Ab, AB int8 }](),
		`misspelt.N: the setup tag takes "requir`: setupRefusal[misspelt](),
	} {
		require.ErrorContains(t, err, want)
	}
}
