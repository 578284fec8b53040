package node_test

import (
	"context"
	"encoding/json"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/tickproof/tickproof/deploy/starknet/internal/node"
	"github.com/tickproof/tickproof/internal/devnet"
	"github.com/tickproof/tickproof/terms"
)

// copies counts how often each distinct transaction was sent.
type copies struct {
	sync.Mutex
	sent map[string]int
}

func (c *copies) hook(r *devnet.Request, next func() *devnet.Reply) *devnet.Reply {
	if r.Method == addInvoke {
		c.Lock()
		if c.sent == nil {
			c.sent = map[string]int{}
		}
		c.sent[string(must(json.Marshal(r.Params)))]++
		c.Unlock()
	}
	return next()
}

func (c *copies) distinct() int {
	c.Lock()
	defer c.Unlock()
	return len(c.sent)
}

// swallow takes a transaction and never runs it.
var swallow = devnet.Answer(devnet.Reply{Result: map[string]any{"transaction_hash": "0x1"}})

// actThen lets the node act, and gives another answer.
func actThen(answer devnet.Hook) devnet.Hook {
	return func(r *devnet.Request, next func() *devnet.Reply) *devnet.Reply {
		next()
		return answer(r, nil)
	}
}

func TestAFaultNeverSendsTwice(t *testing.T) {
	onSend := func(n int, hook devnet.Hook) devnet.Hook { return devnet.On(addInvoke, devnet.First(n, hook)) }
	lagging := func() devnet.Hook { return devnet.On(getReceipt, devnet.First(3, refuse(29, nil))) }
	// staleNonce is a replica that has not yet seen the transaction, and so draws a copy of it.
	staleNonce := func() devnet.Hook {
		var first *devnet.Reply
		return devnet.On("starknet_getNonce", devnet.First(4, func(_ *devnet.Request, next func() *devnet.Reply) *devnet.Reply {
			if first == nil {
				first = next()
			}
			return first
		}))
	}
	var requests atomic.Int64
	everyThird := func(r *devnet.Request, next func() *devnet.Reply) *devnet.Reply {
		if requests.Add(1)%3 == 0 {
			return devnet.LoseReply(r, next)
		}
		return next()
	}
	for name, hooks := range map[string][]devnet.Hook{
		"lost request":                   {onSend(2, devnet.Drop)},
		"lost reply":                     {onSend(2, devnet.LoseReply)},
		"lost reply on 0.9":              {devnet.RPC09, onSend(1, devnet.LoseReply)},
		"every third reply lost":         {everyThird},
		"rate limit":                     {onSend(2, devnet.RateLimit(0))},
		"rate limit in JSON":             {onSend(2, refuse(-32005, nil))},
		"5xx before":                     {onSend(2, devnet.Refuse(503))},
		"5xx after":                      {onSend(1, actThen(devnet.Refuse(504)))},
		"unexpected error before":        {onSend(1, refuse(63, "gateway"))},
		"unexpected error after":         {onSend(1, actThen(refuse(63, "gateway"))), lagging()},
		"empty reply":                    {onSend(1, actThen(devnet.Answer(devnet.Reply{})))},
		"dropped by the node":            {onSend(2, swallow)},
		"invalid nonce, receipt lagging": {onSend(1, actThen(refuse(52, nil))), lagging()},
		"duplicate, receipt lagging":     {onSend(1, actThen(refuse(59, nil))), lagging()},
		"lost reply, then no balance":    {onSend(1, devnet.LoseReply), onSend(1, refuse(54, nil)), lagging(), staleNonce()},
		"lost reply, lagging replica":    {onSend(1, devnet.LoseReply), lagging(), staleNonce()},
		"stale nonce":                    {devnet.On("starknet_getNonce", devnet.First(1, devnet.Answer(devnet.Reply{Result: "0x3e8"})))},
	} {
		t.Run(name, func(t *testing.T) {
			var c copies
			r := newRig(t, devnet.Shared(t), append([]devnet.Hook{c.hook}, hooks...)...)
			r.ResendAfter(0)
			receipt, err := r.pay(1)
			require.NoError(t, err)
			require.Equal(t, receipt, must(r.direct.Receipt(r.ctx, receipt.Transaction)))
			require.Equal(t, 1, c.distinct())
			r.requirePaid(1)
		})
	}
}

func TestATimeOutNeverSendsTwice(t *testing.T) {
	var c copies
	again := make(chan struct{})
	r := newRig(t, devnet.Shared(t), c.hook, devnet.On(addInvoke, devnet.First(1,
		func(_ *devnet.Request, next func() *devnet.Reply) *devnet.Reply {
			reply := next()
			<-again
			return reply
		})))
	defer close(again)
	r.LimitReply(time.Second)
	must(r.pay(1))
	require.Equal(t, 1, c.distinct())
	r.requirePaid(1)
}

func TestARivalTakesTheNonce(t *testing.T) {
	for name, then := range map[string]devnet.Hook{
		"refused":   func(_ *devnet.Request, next func() *devnet.Reply) *devnet.Reply { return next() },
		"lost":      devnet.Drop,
		"swallowed": swallow,
	} {
		t.Run(name, func(t *testing.T) {
			var r *rig
			var c copies
			r = newRig(t, devnet.Shared(t), devnet.RPC09, c.hook, devnet.On(addInvoke, devnet.First(1,
				func(request *devnet.Request, next func() *devnet.Reply) *devnet.Reply {
					must(r.direct.Sender(r.account).Invoke(r.ctx, transfer(r.payee, 1))) // the very same call
					must(0, r.direct.Mine(r.ctx))
					return then(request, next)
				})))
			must(r.pay(1))
			require.Equal(t, 2, c.distinct())
			r.requirePaid(2)
		})
	}
}

// payAtOnce sends the same call from many goroutines, and wants a transaction for each.
func payAtOnce(r *rig, n int, sender func() *node.Sender) {
	var group errgroup.Group
	var landed sync.Map
	for range n {
		group.Go(func() error {
			receipt, err := sender().Invoke(r.ctx, transfer(r.payee, 1))
			if _, twice := landed.LoadOrStore(receipt.Transaction, true); twice && err == nil {
				return fmt.Errorf("two senders claim %v", receipt.Transaction)
			}
			return err
		})
	}
	require.NoError(r.t, group.Wait())
	r.requirePaid(uint64(n))
}

func TestTwentyGoroutines(t *testing.T) {
	var c copies
	r := newRig(t, devnet.Shared(t), c.hook)
	payAtOnce(r, 20, func() *node.Sender { return r.Sender })
	require.Equal(t, 20, c.distinct(), "they never race for a nonce")
}

func TestSeparateSenders(t *testing.T) {
	r := newRig(t, devnet.Shared(t))
	payAtOnce(r, 4, func() *node.Sender { return r.Node.Sender(r.account) })
}

func TestPreConfirmedIsNoResult(t *testing.T) {
	net := devnet.Start(t, "--block-generation-on", "demand", "--accounts", "1")
	versions(t, func(t *testing.T, hooks ...devnet.Hook) {
		ran := make(chan node.Felt, 16)
		r := newRig(t, net, append(hooks, devnet.On(addInvoke, devnet.Rewrite(func(result map[string]any) {
			ran <- must(terms.ParseFelt(result["transaction_hash"].(string)))
		})))...)
		head := must(r.Head(r.ctx))
		var group errgroup.Group
		var returned atomic.Int64
		for range 3 {
			group.Go(func() error {
				defer returned.Add(1)
				_, err := r.pay(1)
				return err
			})
		}
		for range 3 { // none holds up the next
			select {
			case transaction := <-ran:
				_, err := r.Receipt(r.ctx, transaction)
				require.ErrorIs(t, err, node.ErrNoReceipt)
			case <-r.ctx.Done():
				t.Fatal(group.Wait())
			}
		}
		require.Equal(t, head, must(r.Head(r.ctx)))
		_, err := r.Block(r.ctx, head.Number+1)
		require.ErrorIs(t, err, node.ErrNoBlock)
		require.Empty(t, must(r.events(node.Filter{Keys: r.paidKeys(), To: head})))
		_, err = r.events(node.Filter{To: node.Block{Number: head.Number + 1}})
		require.ErrorIs(t, err, node.ErrNoBlock)
		r.requirePaid(0)
		require.Zero(t, returned.Load())

		require.NoError(t, r.Mine(r.ctx))
		require.NoError(t, group.Wait())
		r.requirePaid(3)
	})

	t.Run("dropped once pre-confirmed", func(t *testing.T) {
		var c copies
		var r *rig
		var sent atomic.Int64
		var abort sync.Once
		r = newRig(t, net, c.hook, devnet.On(addInvoke, count(&sent)), devnet.On(getReceipt, devnet.Rewrite(func(map[string]any) {
			abort.Do(func() { net.Do(t, "devnet_abortBlocks", map[string]any{"starting_block_id": "pre_confirmed"}) })
			if sent.Load() > 1 {
				must(0, r.direct.Mine(r.ctx))
			}
		})))
		must(r.pay(1))
		require.Equal(t, 1, c.distinct())
		r.requirePaid(1)
	})
}

func TestAWaitEndsAndNamesTheTransaction(t *testing.T) {
	const named = `^transaction 0x[0-9a-f]{64} may yet land`
	t.Run("limit", func(t *testing.T) {
		r := newRig(t, devnet.Shared(t), devnet.On(estimate, fixedQuote(1e7)), devnet.On(addInvoke, devnet.Refuse(502)))
		r.LimitSend(time.Second)
		_, err := r.pay(1)
		require.Regexp(t, named+".*not accepted within 1s.*HTTP 502", err.Error())
	})
	t.Run("context", func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		r := newRig(t, devnet.Shared(t), devnet.On(addInvoke, devnet.First(1, func(*devnet.Request, func() *devnet.Reply) *devnet.Reply {
			cancel()
			return nil
		})))
		_, err := r.Invoke(ctx, transfer(r.payee, 1))
		require.ErrorIs(t, err, context.Canceled)
		require.Regexp(t, named, err.Error())
		must(r.pay(2)) // the turn was passed on
		r.requirePaid(2)
	})
	t.Run("refused after a lost copy", func(t *testing.T) {
		r := newRig(t, devnet.Shared(t), devnet.On(addInvoke, devnet.First(1, devnet.Drop)), devnet.On(addInvoke, refuse(54, nil)))
		r.LimitDoubt(100 * time.Millisecond)
		_, err := r.pay(1)
		require.Regexp(t, named+".*too little STRK", err.Error())
	})
}

func TestAReorgUnderATransactionDoesNotHoldUpTheAccount(t *testing.T) {
	net := devnet.Shared(t)
	earlier := must(newRig(t, net).pay(1))
	r := newRig(t, net, devnet.On(addInvoke, devnet.First(1, func(request *devnet.Request, _ func() *devnet.Reply) *devnet.Reply {
		net.Do(t, "devnet_abortBlocks", map[string]any{"starting_block_id": map[string]any{"block_number": earlier.Block}})
		return swallow(request, nil)
	})))
	r.LimitDoubt(100 * time.Millisecond)
	_, err := r.pay(1)
	require.ErrorContains(t, err, "as after a reorg")
	must(r.pay(2))
	r.requirePaid(2)
}
