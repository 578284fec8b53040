package starknet_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/deploy/starknet"
	"github.com/tickproof/tickproof/deploy/starknet/internal/node"
	"github.com/tickproof/tickproof/internal/devnet"
)

func TestMain(m *testing.M) { devnet.Main(m) }

func dial(t *testing.T, url string, options starknet.Options) *starknet.Ledger {
	t.Helper()
	ledger, err := starknet.Dial(t.Context(), url, options)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, ledger.Close()) })
	return ledger
}

func dialNode(t *testing.T, url string) *node.Node {
	t.Helper()
	n, err := node.Dial(t.Context(), url)
	require.NoError(t, err)
	t.Cleanup(n.Close)
	return n
}
