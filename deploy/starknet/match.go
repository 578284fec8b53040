package starknet

import (
	"context"
	"errors"
	"fmt"

	"golang.org/x/sync/errgroup"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/deploy/starknet/internal/abi"
	"github.com/tickproof/tickproof/deploy/starknet/internal/node"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

// Match implements [deploy.Ledger].
func (l *Ledger) Match(ctx context.Context, id terms.MatchID) (deploy.Match, error) {
	view, err := l.view(ctx, id)
	if err != nil {
		return deploy.Match{}, err
	}
	err = each(ctx, len(view.joined), func(ctx context.Context, i int) error {
		seat := view.joined[i]
		call := node.Call{To: id.Game, Function: "commitments", Data: []terms.Felt{id.Instance, terms.NewFelt(uint64(seat))}}
		answer, err := l.node.Call(ctx, call, view.block)
		if err == nil {
			view.match.Seats[seat].Commitments, err = abi.Span(answer)
		}
		return err
	})
	if err != nil {
		return deploy.Match{}, err
	}
	return view.match, nil
}

// Components implements [deploy.Ledger]. It reads the component contracts, or for a game on chain its events.
func (l *Ledger) Components(ctx context.Context, id terms.MatchID) ([]deploy.Component, error) {
	view, err := l.view(ctx, id)
	if err != nil || len(view.match.Rounds) == 0 {
		return nil, err
	}
	if view.game.OnChain() {
		return l.lastPosted(ctx, id)
	}
	var slots []abi.Slot
	for _, slot := range view.game.layout.Slots {
		if slot.Entity < world.Seat(len(view.match.Seats)) || slot.Entity >= world.Seat(view.game.Description.Seats) {
			slots = append(slots, slot)
		}
	}
	if slots == nil {
		return nil, nil
	}
	components := make([]deploy.Component, len(slots))
	err = each(ctx, len(slots), func(ctx context.Context, i int) error {
		answer, err := l.node.Call(ctx, node.Call{To: slots[i].Contract, Function: "get", Data: slots[i].Get(id)}, view.block)
		if err == nil {
			components[i], err = slots[i].Value(answer)
		}
		if err != nil {
			return fmt.Errorf("%s of entity %d: %w", slots[i].Name, slots[i].Entity, err)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return components, nil
}

// A view is a match without its commitments, and the block at which to read the rest.
type view struct {
	game   *game
	block  node.Block
	match  deploy.Match
	joined []int
	begun  *deploy.Posting // on chain, the current round's seed once it has begun
}

// hasBegun reports whether any round of a match on chain has.
func (v view) hasBegun() bool { return v.begun != nil || len(v.match.Rounds) > 0 }

func (l *Ledger) view(ctx context.Context, id terms.MatchID) (v view, err error) {
	if v.game, err = l.gameOf(ctx, id); err != nil {
		return v, err
	}
	if v.block, err = l.node.Head(ctx); err != nil {
		return v, err
	}
	answer, err := l.node.Call(ctx, node.Call{To: id.Game, Function: "snapshot", Data: []terms.Felt{id.Instance}}, v.block)
	if errors.Is(err, node.ErrNoContract) || errors.Is(explain(err), deploy.ErrUnknownMatch) {
		return v, fmt.Errorf("instance %v: %w", id.Instance, deploy.ErrUnknownMatch)
	} else if err != nil {
		return v, err
	}
	if v.match, v.joined, err = abi.ReadMatch(answer); err != nil {
		return v, fmt.Errorf("the node's answer for instance %v: %w", id.Instance, err)
	}
	if v.game.OnChain() {
		v.begun, v.match.Posting = v.match.Posting, nil
	}
	return v, nil
}

// each makes n requests, a few at a time.
func each(ctx context.Context, n int, request func(ctx context.Context, i int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(8)
	for i := range n {
		group.Go(func() error { return request(ctx, i) })
	}
	return group.Wait()
}
