package starknet

import (
	"context"
	"encoding/json"
	"fmt"
	"reflect"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/deploy/starknet/internal/abi"
	"github.com/tickproof/tickproof/deploy/starknet/internal/node"
	"github.com/tickproof/tickproof/internal/felts"
	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

// State implements [deploy.TurnLedger]. It reads each component's contract, all at one block.
func (l *Ledger) State(ctx context.Context, id terms.MatchID) ([]int64, error) {
	g, err := l.turnGame(ctx, id)
	if err != nil {
		return nil, err
	}
	view, err := l.view(ctx, id)
	if err != nil {
		return nil, err
	}
	if !view.hasBegun() {
		return nil, fmt.Errorf("round 0: %w", deploy.ErrNotBegun)
	}
	state := make([]int64, len(g.Description.Fields))
	for i, f := range g.Description.Fields {
		state[i] = f.Min // which is how an input reads
	}
	err = each(ctx, len(g.rules.Cells), func(ctx context.Context, i int) error {
		cell := g.rules.Cells[i]
		if cell.IsInput() {
			return nil
		}
		answer, err := l.node.Call(ctx, node.Call{To: cell.Contract, Function: "get", Data: cell.Get(id)}, view.block)
		if err == nil {
			err = cell.Values(answer, state)
		}
		if err != nil {
			return fmt.Errorf("%s of entity %d: %w", cell.Name, cell.Entity, err)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return state, nil
}

// Transcript implements [deploy.TurnLedger]. It needs a node that has kept the match's events.
func (l *Ledger) Transcript(ctx context.Context, id terms.MatchID, round int, game world.Definition, setup json.RawMessage) (*sim.Transcript, error) {
	view, changes, err := l.history(ctx, id, "Changed", "Began", "Submitted", "Stepped")
	if err != nil {
		return nil, err
	}
	if ours, err := game.Describe(); err != nil {
		return nil, err
	} else if theirs := view.game.Description; ours.Name != theirs.Name || !reflect.DeepEqual(ours.Fields, theirs.Fields) {
		return nil, fmt.Errorf("game %v: %w", id.Game, deploy.ErrOtherGame)
	}
	return deploy.Transcribe(game, view.match.Terms, round, setup, changes)
}

// lastPosted is [Ledger.Components] on chain, where the next round overwrites the contracts' values.
func (l *Ledger) lastPosted(ctx context.Context, id terms.MatchID) (components []deploy.Component, err error) {
	view, changes, err := l.history(ctx, id, "Stored")
	for _, change := range changes {
		if stored, ok := change.(deploy.Stored); ok && stored.Round == len(view.match.Rounds)-1 {
			components = append(components, stored.Component)
		}
	}
	return components, err
}

// history returns a match on chain, and its events of these names since its first round began.
func (l *Ledger) history(ctx context.Context, id terms.MatchID, names ...string) (v view, changes []deploy.Change, err error) {
	v, progress, err := l.progress(ctx, id)
	if err != nil || !v.hasBegun() {
		return v, nil, err
	}
	keys := [][]terms.Felt{{abi.Tickproof}, nil, {id.Instance}}
	for _, name := range names {
		keys[1] = append(keys[1], felts.Selector(name))
	}
	for raw, err := range l.node.Events(ctx, node.Filter{Address: id.Game, Keys: keys, From: progress.Block, To: v.block}) {
		if err != nil {
			return v, nil, err
		}
		event, err := v.game.emitter().Read(raw.Keys, raw.Data)
		if err != nil {
			return v, nil, fmt.Errorf("an event of transaction %v: %w", raw.Transaction, err)
		}
		changes = append(changes, event.Change)
	}
	return v, changes, nil
}
