package node_test

import (
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/deploy/starknet/internal/node"
	"github.com/tickproof/tickproof/internal/devnet"
)

// These tests have devnet answer as a public network does, by the source of Juno, Pathfinder and the sequencer.

// unsealed gives a receipt as from the block after the latest: it is called accepted, but has no hash yet.
var unsealed = devnet.Rewrite(func(receipt map[string]any) { delete(receipt, "block_hash") })

func TestAWriteWaitsUntilItsBlockCanBeRead(t *testing.T) {
	const early = 3
	var asked atomic.Int64
	r := newRig(t, devnet.Shared(t), devnet.On(getReceipt, count(&asked)), devnet.On(getReceipt, devnet.First(early, unsealed)))
	receipt := must(r.pay(1))
	require.Greater(t, asked.Load(), int64(early))
	r.requirePaid(1)

	_, err := newRig(t, r.net, devnet.On(getReceipt, unsealed)).Receipt(r.ctx, receipt.Transaction)
	require.ErrorIs(t, err, node.ErrNoReceipt)
}

func TestTheGatewaysFailedValidationsAreToldApart(t *testing.T) {
	for message, want := range map[string]string{
		"Resources bounds ({ l2_gas: { max_amount: 9, max_price_per_unit: 9 } }) exceed balance (0).":                "has too little STRK",
		"Resource bounds were not satisfied: Max L1Gas price (2) is lower than the actual gas price: 3.":             "lower than the actual gas price",
		"The `validate` entry point panicked with:\nError in contract (contract address: 0x1):\n0x6e6f ('no').\n":    "refused the signature (no)",
		"The `validate` entry point panicked with:\nError in contract (contract address: 0x1):\n\"exceed balance\".": "refused the signature (exceed balance)",
	} {
		_, err := newRig(t, devnet.Shared(t), devnet.On(addInvoke, refuse(55, message))).pay(1)
		require.ErrorContains(t, err, want)
		require.NotContains(t, err.Error(), "may yet land")
		if want == "lower than the actual gas price" {
			require.NotContains(t, err.Error(), "signature")
		}
	}
}

func TestABusyNodeIsAskedAgain(t *testing.T) {
	r := newRig(t, devnet.Shared(t), devnet.On("starknet_call", devnet.First(6, refuse(-32603, "VM throughput limit reached"))))
	_, err := r.Call(r.ctx, balanceOf(r.payee))
	require.NoError(t, err)
}
