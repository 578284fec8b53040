//go:build full

package follow_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/deploy/starknet"
	"github.com/tickproof/tickproof/examples/starter/game/circuit"
	"github.com/tickproof/tickproof/indexer/internal/indextest"
	"github.com/tickproof/tickproof/indexer/internal/transcripts"
	"github.com/tickproof/tickproof/indexer/model"
	"github.com/tickproof/tickproof/internal/devnet"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

func TestTurnsOnDevnetWithAReorgInMidRound(t *testing.T) {
	d, ctx := devnet.Start(t), t.Context()
	s, dsns := site{d, dial(t, d.URL)}, databases(t)
	registration, err := starknet.OnChain(circuit.Program)
	require.NoError(t, err)
	table, err := deploy.OpenTurnTable(ctx, s.ledger, indextest.Starter, registration, deploy.TableOptions{Setups: []json.RawMessage{[]byte(`{"turns": 3}`)}})
	require.NoError(t, err)
	_, err = table.Begin(ctx)
	require.NoError(t, err)
	id, raise := table.Match().Terms.ID(), [][]int64{{2, 0, 0, 0}, {2, 0, 1, 0}}
	step := func() {
		_, err := table.Step(ctx, raise)
		require.NoError(t, err)
	}
	step()
	fork := s.head(t)
	step()
	s.syncAll(t, dsns, 0)

	// On the other branch, nobody sends an input in time.
	s.abortAfter(t, fork)
	s.ledger = dial(t, s.URL)
	for tick := 1; tick < 3; tick++ {
		s.Do(t, "devnet_increaseTime", map[string]any{"time": table.Match().Terms.Deadlines.Play})
		require.NoError(t, s.ledger.Step(ctx, terms.Turn{Match: id, Tick: tick}))
		s.syncAll(t, dsns, 1)
	}

	want, err := s.ledger.Transcript(ctx, id, 0, indextest.Starter, nil)
	require.NoError(t, err)
	for _, dsn := range dsns {
		index := openStore(t, dsn, s.ledger)
		turns, err := index.Turns(ctx, id.Instance, 0, model.Paging{})
		require.NoError(t, err)
		require.Len(t, turns.Items, 3)
		for _, turn := range turns.Items {
			require.Equal(t, turn.Tick > 0, turn.Inputs[1].Missing)
			require.Positive(t, turn.Step.L2Gas)
		}
		keeper, err := transcripts.New(index, []world.Definition{indextest.Starter})
		require.NoError(t, err)
		_, got, err := keeper.Load(ctx, id.Instance, 0)
		require.NoError(t, err)
		require.Equal(t, want, got)
	}
}
