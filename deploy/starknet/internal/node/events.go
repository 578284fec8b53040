package node

import (
	"context"
	"fmt"
	"iter"

	"github.com/tickproof/tickproof/internal/felts"
)

const pageSize = 1000

// An Event is one that a contract emitted in an accepted block.
type Event struct {
	From        Felt   `json:"from_address"`
	Keys        []Felt `json:"keys"`
	Data        []Felt `json:"data"`
	Block       uint64 `json:"block_number"`
	BlockHash   Felt   `json:"block_hash"`
	Transaction Felt   `json:"transaction_hash"`
}

// A Filter picks events.
type Filter struct {
	Address Felt     // zero for any
	Keys    [][]Felt // for each position, the keys allowed there; none for any
	From    uint64   // the first block
	To      Block    // the last block; if it has a hash, no other block of that number will do
}

// Events yields the events that pass a filter, in order, and stops after an error.
//
// A range is never cut short in silence. If the node lacks block To, or loses it in a reorg between
// two pages, the error is [ErrNoBlock].
func (n *Node) Events(ctx context.Context, f Filter) iter.Seq2[Event, error] {
	return func(yield func(Event, error) bool) {
		if err := n.eachEvent(ctx, f, func(e Event) bool { return yield(e, nil) }); err != nil {
			yield(Event{}, fmt.Errorf("events from block %d: %w", f.From, err))
		}
	}
}

func (n *Node) eachEvent(ctx context.Context, f Filter, yield func(Event) bool) error {
	last := f.To
	if f.From > last.Number {
		return nil
	}
	if last.Hash.IsZero() {
		var err error
		if last, err = n.Block(ctx, last.Number); err != nil {
			return err
		}
	}
	query, size, reached := f.query(last), pageSize, f.From
	tokens := map[string]bool{}
	for {
		var page struct {
			Events []Event `json:"events"`
			Token  string  `json:"continuation_token"`
		}
		query["chunk_size"] = size
		switch err := n.request(ctx, &page, "starknet_getEvents", params{"filter": query}); {
		case codeOf(err) == codePageTooBig && size > 1:
			size /= 2
			continue
		case codeOf(err) == codeNoBlock:
			return fmt.Errorf("block %d: %w", last.Number, ErrNoBlock)
		case err != nil:
			return err
		}
		for _, e := range page.Events {
			if e.BlockHash.IsZero() {
				continue // pre-confirmed
			}
			if e.Block < reached || e.Block > last.Number {
				return fmt.Errorf("node %s sent an event of block %d, where %d to %d was due", n.name, e.Block, reached, last.Number)
			}
			reached = e.Block
			if !yield(e) {
				return nil
			}
		}
		if page.Token == "" {
			return nil
		}
		if tokens[page.Token] {
			return fmt.Errorf("node %s sent the same continuation token twice", n.name)
		}
		tokens[page.Token], query["continuation_token"] = true, page.Token
	}
}

func (f Filter) query(last Block) params {
	query := params{"from_block": Block{Number: f.From}.id(), "to_block": last.id()}
	if !f.Address.IsZero() {
		query["address"] = felts.Juno(f.Address)
	}
	var keys []any
	for _, allowed := range f.Keys {
		keys = append(keys, felts.AllJuno(allowed))
	}
	if keys != nil {
		query["keys"] = keys
	}
	return query
}
