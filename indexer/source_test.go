package indexer_test

import (
	"context"
	"log/slog"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/indexer"
	"github.com/tickproof/tickproof/indexer/internal/indextest"
	"github.com/tickproof/tickproof/terms"
)

// A node has only what an indexer asks of a ledger.
type node struct {
	deploy.Ledger
	chain  *indextest.Chain
	devnet bool
}

func (n node) Devnet() bool                           { return n.devnet }
func (n node) Chain() terms.Felt                      { return n.chain.Chain() }
func (n node) Now(ctx context.Context) (int64, error) { return n.chain.Now(ctx) }

func (n node) Events(ctx context.Context, after deploy.Cursor, limit int) ([]deploy.Event, deploy.Cursor, error) {
	return n.chain.Events(ctx, after, limit)
}

func TestAShorterChainIsAReorgOnlyOnADevnet(t *testing.T) {
	for _, devnet := range []bool{false, true} {
		chain := indextest.NewChain(indextest.Options{})
		index, err := indexer.Open(t.Context(), node{chain: chain, devnet: devnet},
			indexer.Options{DB: indextest.SQLite(t), Log: slog.New(slog.DiscardHandler)})
		require.NoError(t, err)
		chain.Mine(10)
		chain.Mine(10)
		require.NoError(t, index.Sync(t.Context()))
		events := len(chain.All())

		chain.Abort(2)
		if err := index.Sync(t.Context()); devnet {
			require.NoError(t, err)
			events = 0
		} else {
			require.ErrorIs(t, err, deploy.ErrBehind)
		}
		health := index.Health(t.Context())
		assert.EqualValues(t, events, health.Events)
		assert.Equal(t, devnet, health.OK)
		require.NoError(t, index.Close())
	}
}
