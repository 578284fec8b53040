package starknet

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/deploy/starknet/internal/abi"
	"github.com/tickproof/tickproof/deploy/starknet/internal/node"
	"github.com/tickproof/tickproof/internal/digest"
	"github.com/tickproof/tickproof/terms"
)

var _ deploy.TurnLedger = (*Ledger)(nil)

// Begin implements [deploy.TurnLedger].
func (l *Ledger) Begin(ctx context.Context, opening deploy.Opening) error {
	g, err := l.turnGame(ctx, opening.Match)
	if err != nil {
		return err
	}
	if len(opening.Values) != len(g.Description.Fields) {
		return fmt.Errorf("begin: %d values for %d fields: %w", len(opening.Values), len(g.Description.Fields), terms.ErrOtherStart)
	}
	if opening.Secrets == nil {
		if opening.Secrets, err = l.secrets(ctx, opening); err != nil {
			return err
		}
	}
	return l.send(ctx, opening.Match, "begin", abi.Begin(opening, g.rules))
}

// secrets returns those that the ledger has. For any round but the current, the contract says what is wrong.
func (l *Ledger) secrets(ctx context.Context, opening deploy.Opening) (secrets []terms.Secret, err error) {
	view, err := l.view(ctx, opening.Match)
	if err != nil || view.match.Status != deploy.Playing || len(view.match.Rounds) != opening.Round {
		return nil, err
	}
	for seat, held := range view.match.Seats {
		if held.Secret == nil {
			return nil, fmt.Errorf("begin: round %d, seat %d: %w", opening.Round, seat, deploy.ErrNoSecret)
		}
		secrets = append(secrets, *held.Secret)
	}
	return secrets, nil
}

// Submit implements [deploy.TurnLedger]. An input with no signature is sent as that of this ledger's account.
func (l *Ledger) Submit(ctx context.Context, input terms.Input) error {
	call, err := l.submission(ctx, input)
	if err != nil {
		return err
	}
	return l.sendCalls(ctx, "input", call)
}

func (l *Ledger) submission(ctx context.Context, input terms.Input) (node.Call, error) {
	g, err := l.turnGame(ctx, input.Match)
	if err != nil {
		return node.Call{}, err
	}
	if err := digest.InRange(g.Description.Input, input.Values); err != nil { // this says more than a contract can
		return node.Call{}, fmt.Errorf("tick %d, player %d: %w: %w", input.Tick, input.Seat, deploy.ErrInputRange, err)
	}
	return node.Call{To: g.wiring.Helper, Function: "submit", Data: abi.Submit(input)}, nil
}

// Step implements [deploy.TurnLedger]. It names its turn, so the second of two that race gets
// [deploy.ErrStepped], or [deploy.ErrSettled] if the first ended the round, and runs nothing.
func (l *Ledger) Step(ctx context.Context, turn terms.Turn, inputs ...terms.Input) error {
	g, err := l.turnGame(ctx, turn.Match)
	if err != nil {
		return err
	}
	var calls []node.Call
	for _, input := range inputs {
		call, err := l.submission(ctx, input)
		if err != nil {
			return err
		}
		calls = append(calls, call)
	}
	calls = append(calls, node.Call{To: turn.Match.Game, Function: "step", Data: abi.Step(turn, g.rules)})
	return l.node.Await(ctx, func() (bool, error) {
		err := l.sendCalls(ctx, "step", calls...)
		stale := slices.ContainsFunc(inputs, func(input terms.Input) bool { return input.Turn != turn })
		if stale || !errors.Is(err, deploy.ErrStepped) && !errors.Is(err, deploy.ErrSettled) {
			return true, blame(err, g.Description)
		}
		// An estimate also sees another's step that is only pre-confirmed, and may yet be dropped.
		switch now, readErr := l.Turn(ctx, turn.Match); {
		case readErr != nil:
			return true, readErr
		case now.Round > turn.Round || now.Round == turn.Round && now.Tick > turn.Tick:
			return true, err
		}
		return false, nil
	})
}

// Turn implements [deploy.TurnLedger].
func (l *Ledger) Turn(ctx context.Context, id terms.MatchID) (deploy.Turn, error) {
	view, progress, err := l.progress(ctx, id)
	if err != nil {
		return deploy.Turn{}, err
	}
	match := view.match
	turn := deploy.Turn{Turn: terms.Turn{Match: id, Round: len(match.Rounds)}}
	if view.begun == nil {
		return turn, nil
	}
	if turn.Tick, turn.Seed = progress.Tick, view.begun.Seed; match.Over() {
		return turn, nil
	}
	turn.Begun, turn.Due = true, match.Deadline-match.Terms.Deadlines.Prove
	for seat := range match.Seats {
		if !slices.Contains(progress.Given, seat) {
			turn.Waiting = append(turn.Waiting, seat)
		}
	}
	return turn, nil
}

// progress reads a match on chain at one block.
func (l *Ledger) progress(ctx context.Context, id terms.MatchID) (v view, progress abi.Progress, err error) {
	if _, err := l.turnGame(ctx, id); err != nil {
		return v, progress, err
	}
	if v, err = l.view(ctx, id); err != nil {
		return v, progress, err
	}
	answer, err := l.node.Call(ctx, node.Call{To: id.Game, Function: "turn", Data: []terms.Felt{id.Instance}}, v.block)
	if err == nil {
		progress, err = abi.ReadProgress(answer)
	}
	return v, progress, err
}

func (l *Ledger) turnGame(ctx context.Context, match terms.MatchID) (*game, error) {
	g, err := l.gameOf(ctx, match)
	if err == nil && !g.OnChain() {
		return nil, fmt.Errorf("%w: the rounds of %s are proved, and it has no turns", deploy.ErrWrongMode, g.Description.Name)
	}
	return g, err
}

func (l *Ledger) provedGame(ctx context.Context, match terms.MatchID) (*game, error) {
	g, err := l.gameOf(ctx, match)
	if err != nil {
		return nil, err
	}
	return g, g.assertProved()
}

func (g *game) assertProved() error {
	if g.OnChain() {
		return fmt.Errorf("%w: %s is played on chain, and has no proofs or keys", deploy.ErrWrongMode, g.Description.Name)
	}
	return nil
}
