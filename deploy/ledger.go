package deploy

import (
	"context"

	"github.com/tickproof/tickproof/circuits"
	"github.com/tickproof/tickproof/terms"
)

// A Ledger keeps games and their matches. It is safe for concurrent use.
//
// Anyone may send any message, so the sender counts for nothing. A refused message changes
// nothing. One that says only what the ledger already holds succeeds and emits no event, so that
// it does not matter who relays it first; but a round settles, and a match ends, only once.
type Ledger interface {
	// Chain returns the chain id that signatures must name.
	Chain() terms.Felt

	// Now returns the ledger's time in Unix seconds. It is never before that of an event.
	// A deadline has passed once it is no later than now.
	Now(ctx context.Context) (int64, error)

	// Register returns a game's address. A change to any part of the registration gives another.
	// It emits [Registered].
	Register(ctx context.Context, game Registration) (terms.Felt, error)

	// Open makes the instance that the terms describe, before their JoinBy.
	// It emits [Opened], then [Spawned] for each array of entities.
	Open(ctx context.Context, t terms.Terms) error

	// Join takes a seat, before the terms' JoinBy. It emits [Joined], and [Started] if the seat was the last.
	Join(ctx context.Context, join terms.Join) error

	// Ask gives one player's secret for the current round and demands all the others. A round's first
	// Ask must come before its deadline, and moves that to leave time to answer and then to play.
	// A later one counts as a Give. It emits [Asked] and [Revealed].
	Ask(ctx context.Context, ask terms.Ask) error

	// Give answers an Ask before the secrets are due. It emits [Revealed].
	Give(ctx context.Context, reveal terms.Reveal) error

	// Post fixes the current round's transcript hash before its deadline, and extends that by the
	// proving period. It emits [Revealed] for each secret that is new, then [Posted].
	Post(ctx context.Context, signed terms.SignedTranscript) error

	// Settle records the current round's result, at any time until the match ends. It emits [Revealed]
	// for each secret that is new, [Stored] for each posted component, [Settled], then [Started] or [Ended].
	Settle(ctx context.Context, settlement Settlement) error

	// Forfeit ends a match in which secrets are overdue. It emits [Ended].
	Forfeit(ctx context.Context, match terms.MatchID) error

	// Abandon ends a match that is past its deadline with no winner, unless a secret is owed. It emits [Ended].
	Abandon(ctx context.Context, match terms.MatchID) error

	// Game returns a registered game.
	Game(ctx context.Context, address terms.Felt) (Game, error)

	// CheckGame returns [ErrOtherGame] unless the game at the address has the registration's
	// description and its key or schedule, and on Starknet its contracts.
	CheckGame(ctx context.Context, address terms.Felt, game Registration) error

	// VerifyingKey returns the key that a game was registered with. Whoever made it may be able to forge proofs.
	VerifyingKey(ctx context.Context, address terms.Felt) (*circuits.VerifyingKey, error)

	// Match returns a match, with its settled rounds.
	Match(ctx context.Context, match terms.MatchID) (Match, error)

	// Components returns the posted components as a match's last settled round left them.
	Components(ctx context.Context, match terms.MatchID) ([]Component, error)

	// Events returns the events after a cursor, oldest first, and the cursor to go on from.
	// It returns at most limit of them, or [MaxEvents] if limit is 0 or more than that.
	// On Starknet it may return [ErrReorged] or [ErrBehind].
	Events(ctx context.Context, after Cursor, limit int) ([]Event, Cursor, error)
}
