package indextest

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/terms"
)

// A Chain is a ledger's events in blocks, with cursors that behave as Starknet's do. It is safe for concurrent use.
type Chain struct {
	mu        sync.Mutex
	generator *Generator
	blocks    []block
	made      uint64 // blocks, those that are gone included
	hidden    int
}

type block struct {
	hash   uint64
	events []deploy.Event
	before *Generator
}

// NewChain returns one with only an empty first block. Its events have transactions.
func NewChain(options Options) *Chain {
	options.Transactions = true
	return &Chain{generator: NewGenerator(options), blocks: []block{{}}}
}

// Mine adds a block of so many transactions, which may be none, and then any further events.
func (c *Chain) Mine(transactions int, further ...deploy.Event) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.made++
	b := block{hash: c.made, before: c.generator.Fork(0)}
	for range transactions {
		b.events = append(b.events, c.generator.Next()...)
	}
	for _, e := range further {
		e.Transaction.Hash = terms.NewFelt(c.made)
		b.events = append(b.events, e)
	}
	for i := range b.events {
		b.events[i].Cursor, b.events[i].Transaction.Block = cursor(len(c.blocks), i+1, b.hash), uint64(len(c.blocks))
	}
	c.blocks = append(c.blocks, b)
}

// MineUntil adds blocks of one transaction until one has an event of a kind, and returns that.
func (c *Chain) MineUntil(kind string) deploy.Event {
	for {
		before := len(c.All())
		c.Mine(1)
		for _, e := range c.All()[before:] {
			if e.Kind() == kind {
				return e
			}
		}
	}
}

// Abort removes up to so many of the last blocks. Those that are mined next have other events.
func (c *Chain) Abort(blocks int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if keep := max(1, len(c.blocks)-blocks); keep < len(c.blocks) {
		c.generator, c.blocks = c.blocks[keep].before.Fork(c.made), c.blocks[:keep]
	}
}

// Lag hides so many of the last blocks, as a node does that has not got them yet.
func (c *Chain) Lag(blocks int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.hidden = blocks
}

// All returns every event, the hidden ones included.
func (c *Chain) All() (events []deploy.Event) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, b := range c.blocks {
		events = append(events, b.events...)
	}
	return events
}

// Chain returns [ChainID].
func (c *Chain) Chain() terms.Felt { return ChainID }

// Now is as [deploy.Ledger]'s.
func (c *Chain) Now(context.Context) (int64, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.generator.time, nil
}

// Events is as [deploy.Ledger]'s.
func (c *Chain) Events(_ context.Context, after deploy.Cursor, limit int) (events []deploy.Event, next deploy.Cursor, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if limit <= 0 || limit > deploy.MaxEvents {
		limit = deploy.MaxEvents
	}
	var number, read int
	var hash uint64
	if after != "" {
		if _, err := fmt.Sscanf(string(after), "%d-%d-%d", &number, &read, &hash); err != nil {
			return nil, after, deploy.ErrBadCursor
		}
	}
	blocks := c.blocks[:max(1, len(c.blocks)-c.hidden)]
	switch {
	case number >= len(blocks):
		return nil, after, deploy.ErrBehind
	case blocks[number].hash != hash:
		return nil, after, deploy.ErrReorged
	}
	for _, b := range blocks[number:] {
		if events, read = append(events, b.events[read:]...), 0; len(events) >= limit {
			return slices.Clip(events[:limit]), events[limit-1].Cursor, nil
		}
	}
	head := blocks[len(blocks)-1]
	return events, cursor(len(blocks)-1, len(head.events), head.hash), nil
}

func cursor(block, read int, hash uint64) deploy.Cursor {
	return deploy.Cursor(fmt.Sprintf("%d-%d-%d", block, read, hash))
}
