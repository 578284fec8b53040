package node_test

import (
	"errors"
	"fmt"
	"math/big"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/deploy/starknet/internal/node"
	"github.com/tickproof/tickproof/internal/devnet"
	"github.com/tickproof/tickproof/terms"
)

func fixedQuote(l2Gas uint64) devnet.Hook {
	const price = "0x3b9aca00"
	return devnet.Answer(devnet.Reply{Result: []any{map[string]any{
		"l1_gas_consumed": "0x0", "l1_data_gas_consumed": "0x400", "l2_gas_consumed": fmt.Sprintf("%#x", l2Gas),
		"l1_gas_price": price, "l1_data_gas_price": price, "l2_gas_price": price, "overall_fee": "0x1",
	}}})
}

func TestARevertShowsItsReason(t *testing.T) {
	const reason = "ERC20: insufficient balance"
	var c copies
	r := newRig(t, devnet.Shared(t), c.hook)
	_, err := r.Invoke(r.ctx, transfer(r.payee, 1), overdraft(r.payee))
	require.Equal(t, &node.Revert{Reason: reason}, err)
	_, err = r.Invoke(r.ctx, node.Call{To: strk, Function: "missing"})
	require.Equal(t, &node.Revert{Reason: "ENTRYPOINT_NOT_FOUND"}, err)
	_, err = r.Invoke(r.ctx, node.Call{To: r.payee, Function: "missing"})
	require.ErrorContains(t, err, "is not deployed")
	require.Zero(t, c.distinct())

	r = newRig(t, devnet.Shared(t), devnet.On(estimate, fixedQuote(1e7)))
	receipt, err := r.Invoke(r.ctx, overdraft(r.payee))
	require.Equal(t, &node.Revert{Reason: reason, Receipt: &receipt}, err)
	require.EqualError(t, err, "transaction "+receipt.Transaction.String()+" reverted: "+reason)
	_, again := r.Receipt(r.ctx, receipt.Transaction)
	require.Equal(t, err, again)
}

func TestAnUnfitAccountIsToldSo(t *testing.T) {
	r := newRig(t, devnet.Shared(t))
	quoted := newRig(t, devnet.Shared(t), devnet.On(estimate, fixedQuote(1e7)))
	wrongKey := node.Account{Address: r.account.Address, Key: terms.NewPrivateKey()}
	poor := must(r.Predeployed(r.ctx))[9]
	balance := new(big.Int).SetBytes(new(must(r.Call(r.ctx, balanceOf(poor.Address)))[0].Bytes())[:])
	if balance.BitLen() > 60 { // leave it 0.1 STRK
		most := must(terms.ParseFelt(fmt.Sprintf("%#x", balance.Sub(balance, big.NewInt(1e17)))))
		must(r.Node.Sender(poor).Invoke(r.ctx, node.Call{To: strk, Function: "transfer", Data: []node.Felt{r.payee, most, {}}}))
	}
	dear := newRig(t, devnet.Shared(t), devnet.On(estimate, fixedQuote(1e8)))

	for _, c := range []struct {
		sender *node.Sender
		want   string
	}{
		{r.Node.Sender(node.Account{Address: r.payee, Key: wrongKey.Key}), "is not deployed on the chain"},
		{r.Node.Sender(node.Account{Address: r.account.Address}), "has no private key"},
		{r.Node.Sender(node.Account{Address: strk, Key: wrongKey.Key}), "is not an account"},
		{r.Node.Sender(wrongKey), "check that the private key is this account's"},
		{quoted.Node.Sender(wrongKey), "check that the private key is this account's"},
		{dear.Node.Sender(poor), "has too little STRK: it must hold 0.22"},
	} {
		_, err := c.sender.Invoke(r.ctx, transfer(r.payee, 0))
		require.ErrorContains(t, err, c.want)
		require.NotContains(t, err.Error(), "may yet land")
		require.NotContains(t, err.Error(), wrongKey.Key.Export()[10:])
		require.False(t, errors.As(err, new(*node.Revert)))
	}
}

func TestOffers(t *testing.T) {
	var sent atomic.Value
	keep := devnet.On(addInvoke, func(r *devnet.Request, next func() *devnet.Reply) *devnet.Reply {
		sent.Store(r.Param("invoke_transaction"))
		return next()
	})
	tips := func(tips ...string) devnet.Hook {
		return devnet.On("starknet_getBlockWithTxs", devnet.Rewrite(func(block map[string]any) {
			transactions := []any{map[string]any{"type": "L1_HANDLER"}}
			for _, tip := range tips {
				transactions = append(transactions, map[string]any{"tip": tip})
			}
			block["transactions"] = transactions
		}))
	}
	offered := func(hooks ...devnet.Hook) (tip, l2Gas, l2Price int64) {
		must(newRig(t, devnet.Shared(t), append(hooks, keep)...).pay(1))
		tx := sent.Load().(map[string]any)
		l2 := tx["resource_bounds"].(map[string]any)["l2_gas"].(map[string]any)
		return number(tx["tip"]).Int64(), number(l2["max_amount"]).Int64(), number(l2["max_price_per_unit"]).Int64()
	}
	tip, gas, price := offered(tips("0xffffffffffff", "0x0", "0x64"), devnet.On(estimate, fixedQuote(1e7)))
	require.Equal(t, []int64{100, 15e6, 15e8}, []int64{tip, gas, price})
	tip, gas, _ = offered(tips("0xffffffffffff"), devnet.On(estimate, fixedQuote(1e9)))
	require.Equal(t, []int64{1e9, 11e8}, []int64{tip, gas}, "both are capped")

	r := newRig(t, devnet.Shared(t), tips("0x5f5e100"))
	estimates := must(r.Estimate(r.ctx, []node.Step{{Calls: []node.Call{transfer(r.payee, 1)}}}))
	receipt := must(r.pay(1))
	require.InEpsilon(t, receipt.L2Gas, estimates[0].L2Gas, 0.05)
	require.InEpsilon(t, receipt.Fee.Uint64(), estimates[0].Fee.Uint64(), 0.05)
}

func TestWhatCannotBeSentIsRefused(t *testing.T) {
	r := newRig(t, devnet.Shared(t), devnet.On(estimate, devnet.First(1, fixedQuote(2e9))), devnet.On(estimate, fixedQuote(1<<63)))
	_, err := r.pay(1)
	require.ErrorContains(t, err, "needs 2000000000 L2 gas, over the limit of 1100000000")
	_, err = r.pay(1)
	require.ErrorContains(t, err, "an estimate that no transaction can offer")
	_, err = r.Invoke(r.ctx)
	require.ErrorContains(t, err, "needs a call or a class")
	_, err = r.Invoke(r.ctx, node.Call{To: strk, Data: make([]node.Felt, 4997)})
	require.ErrorContains(t, err, "5001 felts of calldata, over the limit of 5000")
}
