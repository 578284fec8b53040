package deploy_test

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/deploy/embedded"
	"github.com/tickproof/tickproof/deploy/ledgertest"
	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

func TestTable(t *testing.T) {
	ctx := t.Context()
	ledger := must(embedded.Open(ctx, filepath.Join(t.TempDir(), "ledger.db")))
	t.Cleanup(func() { require.NoError(t, ledger.Close()) })
	program, keys, err := ledgertest.Game()
	require.NoError(t, err)

	_, err = deploy.OpenTable(ctx, ledger, program, keys.VerifyingKey(), deploy.TableOptions{Players: 4})
	require.ErrorContains(t, err, "4 players: dash takes 2 to 3")

	setup := json.RawMessage(`{"length": 4}`)
	table := must(deploy.OpenTable(ctx, ledger, program, keys.VerifyingKey(), deploy.TableOptions{Players: 2, Setups: []json.RawMessage{setup}}))
	deal := must(table.Next())
	// Seat 1 wins at tick 2, and the recording goes on.
	played := sim.Transcript{Game: "dash", Setup: deal.Setup, Seed: deal.Seed, Inputs: slices.Repeat([][][]int64{{{1, 0}, {2, 0}}}, 5)}

	for _, c := range []struct {
		want   error
		change func(*sim.Transcript)
	}{
		{terms.ErrWrongStart, func(t *sim.Transcript) { t.Seed++ }},
		{terms.ErrWrongStart, func(t *sim.Transcript) { t.Setup = []byte(`{"length": 2}`) }},
		{terms.ErrNotOver, func(t *sim.Transcript) { t.Inputs = t.Inputs[:1] }},
	} {
		other := played
		c.change(&other)
		require.ErrorIs(t, table.Post(ctx, &other), c.want)
		require.Nil(t, must(ledger.Match(ctx, table.Match().Terms.ID())).Posting, "it could never settle, so it is not posted")
	}

	require.NoError(t, table.Post(ctx, &played))
	proof := must(keys.Prove(ctx, &played, nil))
	require.NoError(t, table.Settle(ctx, proof))
	require.Equal(t, world.Winner(1), table.Match().Winner)
	require.Equal(t, 2, table.Match().Rounds[0].Ticks)

	_, err = table.Next()
	require.ErrorIs(t, err, deploy.ErrMatchOver)
	require.ErrorIs(t, table.Settle(ctx, proof), deploy.ErrMatchOver)
}
