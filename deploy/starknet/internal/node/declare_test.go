package node_test

import (
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/components"
	"github.com/tickproof/tickproof/deploy/internal/class"
	"github.com/tickproof/tickproof/deploy/starknet/internal/node"
	"github.com/tickproof/tickproof/internal/devnet"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

const addDeclare = "starknet_addDeclareTransaction"

// smallClass is any class whose constructor takes nothing.
func smallClass() *class.Class { return must(class.Component(world.TypeFor[components.Score](), nil)) }

func TestDeclareAndDeploy(t *testing.T) {
	net := devnet.Start(t, "--accounts", "2")
	var sent atomic.Int64
	r := newRig(t, net, devnet.RPC09, devnet.On(addDeclare, count(&sent)), devnet.On(addDeclare, devnet.First(1, devnet.LoseReply)))
	other := r.direct.Sender(must(r.Predeployed(r.ctx))[1])
	c := smallClass()
	address, deploy := node.Deployment(c.Hash, terms.NewFelt(7), nil)

	estimates := must(r.Estimate(r.ctx, []node.Step{{Declare: c}, {Calls: []node.Call{deploy}}}))
	require.Len(t, estimates, 2)
	require.False(t, must(r.Declared(r.ctx, c.Hash)))

	require.InEpsilon(t, estimates[0].L2Gas, must(r.Declare(r.ctx, c)).L2Gas, 0.05)
	require.True(t, must(r.Declared(r.ctx, c.Hash)))
	require.Zero(t, must(r.Declare(r.ctx, c)))
	require.EqualValues(t, 1, sent.Load(), "a lost reply does not upload the class again")

	must(other.Invoke(r.ctx, deploy))
	require.Equal(t, c.Hash, must(r.ClassAt(r.ctx, address)))
	_, err := r.Invoke(r.ctx, deploy)
	require.ErrorContains(t, err, "already deployed")

	t.Run("declared since we looked", func(t *testing.T) {
		late := newRig(t, net, devnet.On("starknet_getClass", devnet.First(2, refuse(28, nil))))
		require.Zero(t, must(late.Declare(r.ctx, c)))
	})
	t.Run("declared since we estimated", func(t *testing.T) {
		late := newRig(t, net, devnet.On("starknet_getClass", devnet.First(2, refuse(28, nil))), devnet.On(estimate, fixedQuote(1e9)))
		require.Zero(t, must(late.Declare(r.ctx, c)))
	})
}

func TestCompiledHashFollowsTheVersion(t *testing.T) {
	c := smallClass()
	for version, want := range map[string]node.Felt{
		"0.13.2.1": c.CompiledPoseidon, "0.14.0": c.CompiledPoseidon, "0.14.1": c.CompiledBlake, "0.14.10": c.CompiledBlake, "0.15.0": c.CompiledBlake,
	} {
		var got atomic.Value
		r := newRig(t, devnet.Shared(t),
			devnet.On("starknet_getBlockWithTxHashes", devnet.Rewrite(func(block map[string]any) { block["starknet_version"] = version })),
			devnet.On(estimate, func(r *devnet.Request, next func() *devnet.Reply) *devnet.Reply {
				got.Store(r.Param("request").([]any)[0].(map[string]any)["compiled_class_hash"])
				return fixedQuote(1)(r, next)
			}))
		must(r.Estimate(r.ctx, []node.Step{{Declare: c}}))
		require.Equal(t, want, must(terms.ParseFelt(got.Load().(string))), version)
	}
}
