package deploy

import (
	"context"
	"fmt"

	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

// A TurnTable is a [Table] for a game on chain. For each round: [TurnTable.Begin], then
// [TurnTable.Step] until it says that the round is over; until [TurnTable.Match] is over.
type TurnTable struct {
	table  *Table
	ledger TurnLedger
	tick   int
}

// OpenTurnTable deploys a game on chain, opens a match, and joins a new player to each seat.
func OpenTurnTable(ctx context.Context, ledger TurnLedger, game world.Definition, r Registration, options TableOptions) (*TurnTable, error) {
	if !r.OnChain() {
		return nil, fmt.Errorf("%w: the registration is of a proved game", ErrWrongMode)
	}
	table, err := openTable(ctx, ledger, game, r, options)
	if err != nil {
		return nil, err
	}
	return &TurnTable{table: table, ledger: ledger}, nil
}

// Match returns the match as it stood when it opened or was last stepped.
func (t *TurnTable) Match() Match { return t.table.match }

// Begin sets up the current round, and returns what it starts from, or [ErrMatchOver].
func (t *TurnTable) Begin(ctx context.Context) (Deal, error) {
	deal, err := t.table.Next()
	if err != nil {
		return Deal{}, err
	}
	opening, err := NewOpening(t.table.game, t.Match().Terms, deal.Round, deal.Setup, t.table.unsigned().Secrets)
	if err != nil {
		return Deal{}, err
	}
	return deal, t.ledger.Begin(ctx, opening)
}

// Step signs each seat's values of [world.Description.Input], and runs the turn in one transaction.
// It reports whether the round is then over.
func (t *TurnTable) Step(ctx context.Context, values [][]int64) (over bool, err error) {
	match := t.Match()
	if len(values) != len(match.Seats) {
		return false, fmt.Errorf("tick %d: want an input for each of %d players, not %d", t.tick, len(match.Seats), len(values))
	}
	turn := terms.Turn{Match: match.Terms.ID(), Round: len(match.Rounds), Tick: t.tick}
	inputs := make([]terms.Input, len(values))
	for seat, player := range t.table.players {
		if inputs[seat], err = player.Input(t.ledger.Chain(), match.Terms, turn.Round, turn.Tick, values[seat]); err != nil {
			return false, err
		}
	}
	if err := t.ledger.Step(ctx, turn, inputs...); err != nil {
		return false, err
	}
	t.tick++
	if match, err = t.ledger.Match(ctx, turn.Match); err != nil {
		return false, err
	}
	if t.table.match, over = match, len(match.Rounds) > turn.Round; over {
		t.tick = 0
	}
	return over, nil
}
