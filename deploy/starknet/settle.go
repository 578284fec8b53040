package starknet

import (
	"context"
	"errors"
	"fmt"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/deploy/starknet/internal/abi"
	"github.com/tickproof/tickproof/deploy/starknet/internal/node"
	"github.com/tickproof/tickproof/deploy/starknet/internal/verifier"
	"github.com/tickproof/tickproof/terms"
)

// Settle implements [deploy.Ledger]. A round of more than eight chunks takes a transaction for
// each eight. If it is cut short, a second call sends only those that are missing.
func (l *Ledger) Settle(ctx context.Context, s deploy.Settlement) error {
	return l.node.Await(ctx, func() (bool, error) {
		err := l.settle(ctx, s)
		if !errors.Is(err, deploy.ErrSettled) {
			return true, err
		}
		// An estimate also sees another's settlement that is only pre-confirmed, and may yet be dropped.
		switch match, readErr := l.Match(ctx, s.Match); {
		case readErr != nil:
			return true, readErr
		case len(match.Rounds) > s.Round:
			return true, err
		}
		return false, nil
	})
}

func (l *Ledger) settle(ctx context.Context, s deploy.Settlement) error {
	g, err := l.provedGame(ctx, s.Match)
	if err != nil {
		return err
	}
	earlier := earlierChunks(len(s.Chunks), g.layout)
	batch, err := verifier.Batch(g.key, s.Chunks[earlier:])
	if err != nil {
		return err
	}
	calldata := abi.Settle(s, g.layout, earlier, batch)

	// The contract checks the match and the signatures before the chain, so nothing is paid for a
	// round that they refuse.
	if err := l.send(ctx, s.Match, "settle", calldata); earlier == 0 || !errors.Is(err, terms.ErrBrokenChain) {
		return err
	}
	if err := l.advance(ctx, g, s, earlier); err != nil {
		return err
	}
	return l.send(ctx, s.Match, "settle", calldata)
}

// A game that posts more than this leaves room for only half a batch in a round's last transaction.
const (
	lightSlots = 32
	lightWords = 8
)

// earlierChunks returns how many of a round's chunks go before its last transaction.
func earlierChunks(chunks int, layout abi.Layout) int {
	room := verifier.MaxBatch
	if len(layout.Slots) > lightSlots || layout.Words > lightWords {
		room /= 2
	}
	earlier := 0
	for chunks-earlier > room {
		earlier = min(earlier+verifier.MaxBatch, chunks-1)
	}
	return earlier
}

// advance has the contract verify the first chunks of a round, once all of it has verified here.
func (l *Ledger) advance(ctx context.Context, g *game, s deploy.Settlement, chunks int) error {
	match, err := l.Match(ctx, s.Match)
	if err != nil {
		return err
	}
	at := abi.Waypoint{Instance: s.Match.Instance, Round: s.Round, Seed: s.Seed()}
	if match.Posting != nil {
		at.Seed = match.Posting.Seed
	}
	if err := s.Verify(g.Description, g.key, match.Terms.Starts[s.Round], at.Seed); err != nil {
		return err
	}
	for at.Chunks < chunks {
		next := at
		next.Chunks = min(at.Chunks+verifier.MaxBatch, chunks)
		if err := l.reach(ctx, g, s, at, next); err != nil {
			return fmt.Errorf("chunks %d to %d: %w", at.Chunks, next.Chunks-1, err)
		}
		at = next
	}
	return nil
}

func (l *Ledger) reach(ctx context.Context, g *game, s deploy.Settlement, from, to abi.Waypoint) error {
	question := to.HasReached(s.Chunks[to.Chunks-1].To)
	answer, err := l.node.Call(ctx, node.Call{To: s.Match.Game, Function: "has_reached", Data: question})
	if err != nil || len(answer) == 1 && !answer[0].IsZero() {
		return err
	}
	batch, err := verifier.Batch(g.key, s.Chunks[from.Chunks:to.Chunks])
	if err != nil {
		return err
	}
	return l.send(ctx, s.Match, "advance", from.Advance(batch))
}
