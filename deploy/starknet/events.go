package starknet

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/deploy/starknet/internal/abi"
	"github.com/tickproof/tickproof/deploy/starknet/internal/node"
	"github.com/tickproof/tickproof/terms"
)

// Events implements [deploy.Ledger], for every game on the chain. A page is of one chain, even
// if that is reorganised while it is read.
func (l *Ledger) Events(ctx context.Context, after deploy.Cursor, limit int) ([]deploy.Event, deploy.Cursor, error) {
	if limit <= 0 || limit > deploy.MaxEvents {
		limit = deploy.MaxEvents
	}
	from := position{block: l.options.FromBlock}
	if after != "" {
		var err error
		if from, err = parseCursor(after); err != nil {
			return nil, after, err
		}
	}
	head, err := l.node.Head(ctx)
	if err != nil || after == "" && head.Number < from.block {
		return nil, after, err
	}
	if after != "" {
		if err := l.stands(ctx, from, head); err != nil {
			return nil, after, err
		}
	}
	events, next, err := l.scan(ctx, from, head, limit)
	if err == nil {
		err = l.addGas(ctx, events)
	}
	if errors.Is(err, node.ErrNoBlock) || errors.Is(err, node.ErrNoReceipt) {
		return nil, after, fmt.Errorf("%w: %w", deploy.ErrBehind, err)
	} else if err != nil {
		return nil, after, err
	}
	if next == (position{}) {
		return nil, after, nil
	}
	return events, next.cursor(), nil
}

// stands returns nil if a position's block is still on the chain.
func (l *Ledger) stands(ctx context.Context, p position, head node.Block) (err error) {
	block := head
	if head.Number > p.block {
		block, err = l.node.Block(ctx, p.block)
	}
	switch {
	case head.Number < p.block || errors.Is(err, node.ErrNoBlock):
		return fmt.Errorf("block %d: %w", p.block, deploy.ErrBehind)
	case err == nil && block.Hash != p.hash:
		return fmt.Errorf("block %d: %w", p.block, deploy.ErrReorged)
	}
	return err
}

func (l *Ledger) scan(ctx context.Context, from position, head node.Block, limit int) (events []deploy.Event, at position, err error) {
	resumed, seen := from.read == 0, page{unknown: map[terms.Felt]error{}}
	for raw, err := range l.node.Events(ctx, node.Filter{Keys: [][]terms.Felt{{abi.Tickproof}}, From: from.block, To: head}) {
		if err != nil {
			return nil, at, err
		}
		if raw.BlockHash != at.hash {
			at = position{block: raw.Block, hash: raw.BlockHash}
		}
		at.read, at.transaction = at.read+1, raw.Transaction
		if !resumed {
			if resumed = at == from; at.block != from.block {
				break
			}
			continue
		}
		event, err := l.read(ctx, raw, &seen)
		if err != nil {
			return nil, at, err
		}
		if event.Cursor = at.cursor(); event.Change != nil {
			events = append(events, event)
		}
		if len(events) == limit {
			return events, at, nil
		}
	}
	switch {
	case !resumed && l.Devnet():
		return nil, at, fmt.Errorf("block %d: %w", from.block, deploy.ErrReorged)
	case !resumed:
		return nil, at, fmt.Errorf("the node lacks events of block %d: %w", from.block, deploy.ErrBehind)
	case at.hash != head.Hash && !l.Devnet(): // there a block with no event could be replaced unseen
		at = position{block: head.Number, hash: head.Hash}
	}
	return events, at, nil
}

// A page keeps what reading its earlier events has found out.
type page struct {
	unknown map[terms.Felt]error // why each contract is no game
	stamped node.Block           // that of the last unreadable event, which takes its time
}

// read decodes an event. It returns an error only if asking again could help.
func (l *Ledger) read(ctx context.Context, raw node.Event, seen *page) (event deploy.Event, err error) {
	var g *game
	problem := seen.unknown[raw.From]
	if problem == nil {
		g, problem = l.game(ctx, raw.From)
		seen.unknown[raw.From] = problem
	}
	switch {
	case problem == nil:
		event, problem = g.emitter().Read(raw.Keys, raw.Data)
	case errors.Is(problem, node.ErrNoContract):
		return event, fmt.Errorf("the node lacks contract %v, which emitted an event: %w", raw.From, deploy.ErrBehind)
	case !errors.Is(problem, deploy.ErrUnknownGame):
		return event, problem
	}
	event.Match.Game, event.Transaction = raw.From, deploy.Transaction{Hash: raw.Transaction, Block: raw.Block}
	if problem == nil {
		return event, nil
	}
	if seen.stamped.Hash != raw.BlockHash {
		seen.stamped, err = l.node.Block(ctx, raw.Block)
	}
	event.Time, event.Change = seen.stamped.Time, deploy.Unreadable{Reason: problem.Error(), Keys: raw.Keys, Data: raw.Data}
	return event, err
}

func (l *Ledger) addGas(ctx context.Context, events []deploy.Event) error {
	byHash := map[terms.Felt][]*deploy.Transaction{}
	for i := range events {
		transaction := &events[i].Transaction
		byHash[transaction.Hash] = append(byHash[transaction.Hash], transaction)
	}
	hashes := slices.Collect(maps.Keys(byHash))
	return each(ctx, len(hashes), func(ctx context.Context, i int) error {
		receipt, err := l.node.Receipt(ctx, hashes[i])
		for _, transaction := range byHash[hashes[i]] {
			transaction.L2Gas = receipt.L2Gas
		}
		return err
	})
}
