package deploy_test

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/deploy/embedded"
	starter "github.com/tickproof/tickproof/examples/starter/game"
	"github.com/tickproof/tickproof/terms"
)

func TestTranscribe(t *testing.T) {
	game, setup := &starter.Game, json.RawMessage(`{"turns":5}`)
	draft := terms.Terms{
		Game: terms.NewFelt(1), Deadlines: terms.DefaultDeadlines(1),
		Seats: []terms.Seat{{Key: terms.NewPrivateKey().Public()}, {Key: terms.NewPrivateKey().Public()}},
	}
	agreed := must(terms.New(game, []json.RawMessage{setup}, draft))
	machine := must(game.Boot(setup, 2, 7))
	start := machine.Values()
	machine.Step([]int64{starter.Raise, 0, 0, 0, 0, 0, 0, 0})
	changes := []deploy.Change{
		deploy.Changed{Values: start}, deploy.Began{Seed: 7, Setup: string(setup)},
		deploy.Submitted{Seat: 0, Values: []int64{starter.Raise, 0, 0, 0}}, deploy.Submitted{Seat: 1, Values: make([]int64, 4)},
		deploy.Changed{Ticks: 1, Values: machine.Values()}, deploy.Stepped{}, deploy.Changed{Round: 1, Values: start},
	}
	transcript := must(deploy.Transcribe(game, agreed, 0, nil, changes))
	require.Equal(t, [][][]int64{{{starter.Raise, 0, 0, 0}, {0, 0, 0, 0}}}, transcript.Inputs)
	require.Equal(t, machine.Hash(), transcript.Hashes[1].Hash)

	for _, c := range []struct {
		at     int
		change deploy.Change
		want   error
		says   string
	}{
		{1, deploy.Began{Seed: 7, Setup: `{"turns":6}`}, terms.ErrOtherStart, "give the setup"},
		{1, deploy.Ended{}, deploy.ErrDiverged, "out of place"},
		{3, deploy.Ended{}, deploy.ErrDiverged, "lacks an event"},
		{4, deploy.Ended{}, deploy.ErrDiverged, "tick 1: the round on chain differs from this game's: Players[0].Score.Points is 0 on chain, and 1 here"},
		{4, deploy.Changed{Field: len(start), Name: "a.B", Values: []int64{1}}, deploy.ErrDiverged, "no such a.B"},
	} {
		_, err := deploy.Transcribe(game, agreed, 0, nil, slices.Replace(slices.Clone(changes), c.at, c.at+1, c.change))
		require.ErrorIs(t, err, c.want)
		require.ErrorContains(t, err, c.says)
	}
}

func TestTheEmbeddedLedgerRefusesAGameOnChain(t *testing.T) {
	ledger := must(embedded.Open(t.Context(), t.TempDir()+"/ledger.db"))
	defer func() { require.NoError(t, ledger.Close()) }()
	_, err := ledger.Register(t.Context(), deploy.Registration{Description: must(starter.Game.Describe()), Schedule: must(starter.Game.Schedule())})
	require.ErrorIs(t, err, deploy.ErrInvalidGame)
	require.ErrorContains(t, err, "only Starknet runs systems")
}
