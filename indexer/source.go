package indexer

import (
	"context"
	"errors"
	"fmt"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/deploy/embedded"
	"github.com/tickproof/tickproof/indexer/internal/follow"
)

// sourceOf returns what to follow of a ledger, and the name of its kind.
func sourceOf(ledger deploy.Ledger) (follow.Source, string) {
	if _, ok := ledger.(*embedded.Ledger); ok {
		return ledger, "embedded"
	}
	if node, ok := ledger.(interface{ Devnet() bool }); ok && node.Devnet() {
		return devnet{ledger}, "starknet"
	}
	return ledger, "starknet"
}

// A devnet is its own chain, so it cannot lag: the blocks that it lacks were aborted, or lost in a restart.
type devnet struct{ deploy.Ledger }

func (d devnet) Events(ctx context.Context, after deploy.Cursor, limit int) ([]deploy.Event, deploy.Cursor, error) {
	events, next, err := d.Ledger.Events(ctx, after, limit)
	if errors.Is(err, deploy.ErrBehind) {
		err = fmt.Errorf("the devnet was restarted, or has aborted blocks: %w", deploy.ErrReorged)
	}
	return events, next, err
}
