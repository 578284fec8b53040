package node_test

import (
	"encoding/json"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/deploy/starknet/internal/node"
	"github.com/tickproof/tickproof/internal/devnet"
	"github.com/tickproof/tickproof/internal/felts"
	"github.com/tickproof/tickproof/terms"
)

const getEvents = "starknet_getEvents"

func (r *rig) events(f node.Filter) (events []node.Event, err error) {
	for e, err := range r.Events(r.ctx, f) {
		if err != nil {
			return events, err
		}
		events = append(events, e)
	}
	return events, nil
}

// paidKeys picks transfers from anyone to the payee.
func (r *rig) paidKeys() [][]node.Felt {
	return [][]node.Felt{{felts.Selector("Transfer")}, nil, {r.payee}}
}

// smallPages is a node that takes no page larger than 2.
func smallPages(r *devnet.Request, next func() *devnet.Reply) *devnet.Reply {
	if filter, ok := r.Param("filter").(map[string]any); ok && must(filter["chunk_size"].(json.Number).Int64()) > 2 {
		return refuse(31, nil)(r, next)
	}
	return next()
}

// emptyPages puts an empty page before each real one.
func emptyPages() devnet.Hook {
	var pages atomic.Int64
	return devnet.On(getEvents, func(r *devnet.Request, next func() *devnet.Reply) *devnet.Reply {
		filter := r.Param("filter").(map[string]any)
		token, _ := filter["continuation_token"].(string)
		if pages.Add(1)%2 == 1 {
			return &devnet.Reply{Result: map[string]any{"events": []any{}, "continuation_token": "+" + token}}
		}
		if filter["continuation_token"] = token[1:]; token == "+" {
			delete(filter, "continuation_token")
		}
		return next()
	})
}

func TestEvents(t *testing.T) {
	r := newRig(t, devnet.Shared(t))
	var want []node.Event
	for _, amounts := range [][]uint64{{1, 2, 3}, {4, 5}} {
		var calls []node.Call
		for _, amount := range amounts {
			calls = append(calls, transfer(r.payee, amount))
		}
		receipt := must(r.Invoke(r.ctx, calls...))
		for _, amount := range amounts {
			want = append(want, node.Event{
				From: strk, Keys: []node.Felt{felts.Selector("Transfer"), r.account.Address, r.payee},
				Data:  []node.Felt{terms.NewFelt(amount), {}},
				Block: receipt.Block, BlockHash: must(r.Block(r.ctx, receipt.Block)).Hash, Transaction: receipt.Transaction,
			})
		}
	}
	head := must(r.Head(r.ctx))
	all := node.Filter{Keys: r.paidKeys(), From: want[0].Block, To: head}
	through := func(hooks ...devnet.Hook) ([]node.Event, error) { return newRig(t, r.net, hooks...).events(all) }
	edit := func(edit func(page map[string]any)) devnet.Hook { return devnet.On(getEvents, devnet.Rewrite(edit)) }

	require.Equal(t, want, must(through()))
	require.Equal(t, want, must(through(devnet.RPC09, smallPages)))
	require.Equal(t, want, must(through(smallPages, emptyPages())))
	require.Equal(t, want, must(through(smallPages, devnet.On(getEvents, devnet.First(2, devnet.LoseReply)))))
	require.Equal(t, want, must(through(edit(func(page map[string]any) {
		page["events"] = append(page["events"].([]any), map[string]any{"from_address": "0x1", "block_number": head.Number + 1})
	}))), "a pre-confirmed event is left out")

	require.Equal(t, want[:3], must(r.events(node.Filter{Address: strk, Keys: all.Keys, To: node.Block{Number: head.Number - 1}})))
	require.Equal(t, want[3:], must(r.events(node.Filter{Keys: all.Keys, From: head.Number, To: head})))
	require.Len(t, must(r.events(node.Filter{From: head.Number, To: head})), 3, "with the fee's transfer")
	require.Empty(t, must(r.events(node.Filter{Address: r.payee, To: head})))
	require.Empty(t, must(r.events(node.Filter{From: head.Number + 1, To: head})))
	for e, err := range r.Events(r.ctx, all) {
		require.NoError(t, err)
		require.Equal(t, want[0], e)
		break
	}

	_, err := through(devnet.On(getEvents, devnet.Answer(devnet.Reply{Result: map[string]any{"continuation_token": "again"}})))
	require.ErrorContains(t, err, "the same continuation token twice")
	_, err = through(edit(func(page map[string]any) {
		events := page["events"].([]any)
		events[0], events[4] = events[4], events[0]
	}))
	require.ErrorContains(t, err, "sent an event of block")

	got, err := through(smallPages, devnet.On(getEvents, devnet.First(1, devnet.Rewrite(func(map[string]any) {
		r.net.Do(t, "devnet_abortBlocks", map[string]any{"starting_block_id": map[string]any{"block_number": head.Number}})
		r.net.Do(t, "devnet_createBlock", nil)
	}))))
	require.ErrorIs(t, err, node.ErrNoBlock, "a reorg between two pages")
	require.Equal(t, want[:1], got)
}
