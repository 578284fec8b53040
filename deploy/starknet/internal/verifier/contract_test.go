package verifier

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/deploy/internal/class"
	"github.com/tickproof/tickproof/deploy/starknet/internal/node"
	"github.com/tickproof/tickproof/internal/devnet"
	"github.com/tickproof/tickproof/internal/felts"
	"github.com/tickproof/tickproof/terms"
)

func TestMain(m *testing.M) { devnet.Main(m) }

const (
	accepted   = ""
	falseProof = "pairing check failed"
)

// A contract is a class deployed on the package's node.
type contract struct {
	node    *node.Node
	sender  *node.Sender
	address terms.Felt
}

func deployed(t *testing.T, c *class.Class) contract {
	n, err := node.Dial(t.Context(), devnet.Shared(t).URL)
	require.NoError(t, err)
	t.Cleanup(func() { n.Close() })
	accounts, err := n.Predeployed(t.Context())
	require.NoError(t, err)
	sender := n.Sender(accounts[0])
	address, call := node.Deployment(c.Hash, terms.Felt{}, nil)
	if _, err = n.ClassAt(t.Context(), address); errors.Is(err, node.ErrNoContract) {
		_, err = sender.Declare(t.Context(), c)
		require.NoError(t, err)
		_, err = sender.Invoke(t.Context(), call)
	}
	require.NoError(t, err)
	return contract{n, sender, address}
}

func verifier(t *testing.T) contract {
	c, err := class.Verifier()
	require.NoError(t, err)
	return deployed(t, c)
}

func (c contract) verify(keyHash terms.Felt, calldata []terms.Felt) node.Call {
	return node.Call{To: c.address, Function: "verify", Data: append([]terms.Felt{keyHash}, calldata...)}
}

// answers checks that the contract accepts a call, or refuses it with exactly this reason.
func (c contract) answers(t *testing.T, want string, call node.Call, what ...any) {
	t.Helper()
	_, err := c.node.Call(t.Context(), call)
	if want == accepted {
		require.NoError(t, err, what...)
		return
	}
	var revert *node.Revert
	require.ErrorAs(t, err, &revert, what...)
	require.Equal(t, want, revert.Reason, what...)
	require.True(t, IsRefusal(want))
}

// judges is like answers, for a batch under its own key's hash.
func (c contract) judges(t *testing.T, want string, b *batch, what ...any) {
	t.Helper()
	c.answers(t, want, c.verify(felts.FromJuno(hash(b.key)), b.calldata()), what...)
}
