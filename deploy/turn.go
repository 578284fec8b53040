package deploy

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

// A TurnLedger also plays games on chain, one tick to a turn. Only Starknet is one.
//
// Such a match is opened, joined, asked for secrets, forfeited and abandoned as a proved one is.
// In place of Post and Settle, each round is begun and then stepped until it is over.
// Either mode's messages get [ErrWrongMode] from a game of the other.
type TurnLedger interface {
	Ledger

	// Begin sets up the current round before its deadline. A second Begin does nothing.
	// It emits [Revealed] for each secret that is new, [Changed] for every component, then [Began].
	Begin(ctx context.Context, opening Opening) error

	// Submit gives a seat's input for the current turn, once, before that is due. It emits [Submitted].
	Submit(ctx context.Context, input terms.Input) error

	// Step runs the current turn, once every input is in or the turn is due. Any inputs given here are
	// submitted first, in the same transaction. It emits [Submitted] for each missing input, [Changed] for
	// each component that changes, and [Stepped]; and if that ends the round, what [Ledger.Settle] does from [Stored] on.
	Step(ctx context.Context, turn terms.Turn, inputs ...terms.Input) error

	// Turn returns the turn that a match is at.
	Turn(ctx context.Context, match terms.MatchID) (Turn, error)

	// State returns what the component contracts hold of a match, as [world.Machine.Values] would.
	// A round's last state stays until the next round begins. Before the first it is [ErrNotBegun].
	State(ctx context.Context, match terms.MatchID) ([]int64, error)

	// Transcript rebuilds a round so far from its events: see [Transcribe].
	Transcript(ctx context.Context, match terms.MatchID, round int, game world.Definition, setup json.RawMessage) (*sim.Transcript, error)
}

// A Turn is where a match on chain stands. Unless it is Begun, it has no Due and nobody is Waiting.
type Turn struct {
	terms.Turn
	Begun   bool   `json:"begun"` // the match is being played, and its current round has begun
	Seed    uint32 `json:"seed"`
	Due     int64  `json:"due"`     // from when it takes no input, and can be stepped without the missing ones
	Waiting []int  `json:"waiting"` // the seats whose input is not in
}

// An Opening is what begins a round on chain. It needs no signature, as only the agreed one fits the terms.
type Opening struct {
	Match   terms.MatchID   `json:"match"`
	Round   int             `json:"round"`
	Secrets []terms.Secret  `json:"secrets"` // by seat; nil if they are all on the ledger
	Values  []int64         `json:"values"`  // of [world.Description.Fields] at tick 0, under any seed
	Setup   json.RawMessage `json:"setup"`   // only passed on: see [Began]
}

// NewOpening starts a round of the terms from a setup. A nil setup is the game's own for that round.
func NewOpening(game world.Definition, t terms.Terms, round int, setup json.RawMessage, secrets []terms.Secret) (_ Opening, err error) {
	if setup == nil {
		if setup, err = game.Setup(round); err != nil {
			return Opening{}, err
		}
	}
	machine, err := boot(game, t, round, setup, 0)
	if err != nil {
		return Opening{}, err
	}
	return Opening{t.ID(), round, secrets, machine.Values(), machine.Setup()}, nil
}

// boot returns a round at tick 0, or [terms.ErrOtherStart] if the setup is not the agreed one.
func boot(game world.Definition, t terms.Terms, round int, setup json.RawMessage, seed uint32) (world.Machine, error) {
	if round < 0 || round >= len(t.Starts) {
		return nil, fmt.Errorf("round %d is outside 0..%d: %w", round, len(t.Starts)-1, ErrWrongRound)
	}
	description, err := game.Describe()
	if err != nil {
		return nil, err
	}
	machine, err := game.Boot(setup, len(t.Seats), seed)
	if err != nil {
		return nil, fmt.Errorf("round %d: %w", round, err)
	}
	if start, err := terms.StateHash(description, machine.Values()); err != nil || start != t.Starts[round] {
		return nil, fmt.Errorf("round %d: %w: give the setup that the players agreed on", round, terms.ErrOtherStart)
	}
	return machine, nil
}

// Changed is a component or a resource taking a value on chain. Copying each one's Values to its Field
// keeps the state as [world.Machine.Values] has it. That is whole at each [Began] and [Stepped].
type Changed struct {
	Round  int      `json:"round"`
	Ticks  int      `json:"ticks"`  // that have run once it has this value; 0 as the round begins
	Entity world.ID `json:"entity"` // None for a resource
	Name   string   `json:"name"`
	Field  int      `json:"field"`  // the index of its first in [world.Description.Fields]
	Values []int64  `json:"values"` // of all its fields, posted or not
}

// Began is a round being set up on chain, and its first turn starting.
type Began struct {
	Round    int    `json:"round"`
	Seed     uint32 `json:"seed"`
	Due      int64  `json:"due"`      // the first turn's
	Deadline int64  `json:"deadline"` // the match's new one

	// Setup is JSON that the sender said the round starts from, or empty. No contract can check it.
	Setup string `json:"setup,omitempty"`
}

// Submitted is a seat's input for a turn.
type Submitted struct {
	Round   int     `json:"round"`
	Tick    int     `json:"tick"` // as in [terms.Turn]
	Seat    int     `json:"seat"`
	Values  []int64 `json:"values"`            // of [world.Description.Input]
	Missing bool    `json:"missing,omitempty"` // the seat sent none, and this is what the game's rule gave it
}

// Stepped is a turn having run.
type Stepped struct {
	Round    int   `json:"round"`
	Tick     int   `json:"tick"`     // as in [terms.Turn]
	Due      int64 `json:"due"`      // the next turn's; 0 if the round is over
	Deadline int64 `json:"deadline"` // the match's
}

func (Changed) kind() string   { return "changed" }
func (Began) kind() string     { return "began" }
func (Submitted) kind() string { return "submitted" }
func (Stepped) kind() string   { return "stepped" }
