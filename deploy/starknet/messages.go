package starknet

import (
	"cmp"
	"context"
	"fmt"

	"github.com/tickproof/tickproof/deploy/starknet/internal/abi"
	"github.com/tickproof/tickproof/deploy/starknet/internal/node"
	"github.com/tickproof/tickproof/terms"
)

// mostGas limits what a stranger's code can spend of a relayer's money: a join calls the seat's account.
var mostGas = map[string]uint64{"join": 200_000_000}

// Open implements [deploy.Ledger].
func (l *Ledger) Open(ctx context.Context, t terms.Terms) error {
	g, err := l.game(ctx, t.Game)
	if err != nil {
		return cmp.Or(t.Validate(), err)
	}
	calldata, err := abi.Open(t)
	if err == nil {
		err = l.send(ctx, t.ID(), "open", calldata)
	}
	if err != nil {
		return cmp.Or(t.Validate(), t.Fit(g.Description), err) // these say more than a contract can
	}
	return nil
}

// Join implements [deploy.Ledger]. The seat's account judges its voucher, with SNIP-6's is_valid_signature.
func (l *Ledger) Join(ctx context.Context, join terms.Join) error {
	return l.send(ctx, join.Match, "join", abi.Join(join))
}

// Ask implements [deploy.Ledger].
func (l *Ledger) Ask(ctx context.Context, ask terms.Ask) error {
	return l.send(ctx, ask.Match, "ask", abi.Ask(ask))
}

// Give implements [deploy.Ledger].
func (l *Ledger) Give(ctx context.Context, reveal terms.Reveal) error {
	return l.send(ctx, reveal.Match, "give", abi.Give(reveal))
}

// Post implements [deploy.Ledger].
func (l *Ledger) Post(ctx context.Context, signed terms.SignedTranscript) error {
	if _, err := l.provedGame(ctx, signed.Match); err != nil {
		return err
	}
	return l.send(ctx, signed.Match, "post", abi.Post(signed))
}

// Forfeit implements [deploy.Ledger].
func (l *Ledger) Forfeit(ctx context.Context, match terms.MatchID) error {
	return l.send(ctx, match, "forfeit", []terms.Felt{match.Instance})
}

// Abandon implements [deploy.Ledger].
func (l *Ledger) Abandon(ctx context.Context, match terms.MatchID) error {
	return l.send(ctx, match, "abandon", []terms.Felt{match.Instance})
}

// send calls a match's game. The account signs the call, so the address must first prove to be a game's.
func (l *Ledger) send(ctx context.Context, match terms.MatchID, function string, calldata []terms.Felt) error {
	if _, err := l.gameOf(ctx, match); err != nil {
		return err
	}
	return l.sendCalls(ctx, function, node.Call{To: match.Game, Function: function, Data: calldata})
}

// sendCalls makes calls of a game or of the middleware in one transaction.
func (l *Ledger) sendCalls(ctx context.Context, what string, calls ...node.Call) error {
	if err := l.wake(ctx); err != nil {
		return err
	}
	if err := l.invoke(ctx, what, node.Step{Calls: calls, MostGas: mostGas[what]}); err != nil {
		return fmt.Errorf("%s: %w", what, explain(err))
	}
	return nil
}
