//go:build full

package node_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/deploy/internal/class"
	"github.com/tickproof/tickproof/deploy/starknet/internal/node"
	"github.com/tickproof/tickproof/internal/devnet"
	"github.com/tickproof/tickproof/terms"
)

func TestWhatAContractSeesAndSays(t *testing.T) {
	r := newRig(t, devnet.Shared(t)) // the compiler is installed with the node
	c, err := must(class.Project("probe", "probe::Probe", "testdata/probe")).Compile(r.ctx)
	require.NoError(t, err)
	must(r.Declare(r.ctx, c))
	probe, deploy := node.Deployment(c.Hash, terms.RandomFelt(), nil)
	must(r.Invoke(r.ctx, deploy))

	require.NoError(t, r.Advance(r.ctx, time.Hour))
	head := must(r.Head(r.ctx))
	time.Sleep(1100 * time.Millisecond)
	require.Equal(t, []node.Felt{terms.NewFelt(uint64(head.Time))}, must(r.Call(r.ctx, node.Call{To: probe, Function: "now"})),
		"an idle devnet's clock stands still")

	const reason = `a "long" text, of more than one word and more than one line`
	fail := node.Call{To: probe, Function: "fail", Data: []node.Felt{terms.NewFelt(3)}}
	_, err = r.Call(r.ctx, fail)
	require.Equal(t, &node.Revert{Reason: reason}, err)
	_, err = r.Invoke(r.ctx, fail)
	require.Equal(t, &node.Revert{Reason: reason}, err)
	receipt, err := newRig(t, r.net, devnet.On(estimate, fixedQuote(1e7))).Invoke(r.ctx, fail)
	require.Equal(t, &node.Revert{Reason: reason, Receipt: &receipt}, err)
}
