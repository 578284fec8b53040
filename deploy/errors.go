package deploy

import "errors"

// A ledger's refusals, to be matched with [errors.Is]. It also refuses with the errors of package
// terms, for terms, signatures, secrets and chains of chunks, and with circuits.ErrFalseProof.
var (
	ErrInvalidGame  = errors.New("the game cannot be registered")
	ErrUnknownGame  = errors.New("the ledger has no such game")
	ErrUnknownMatch = errors.New("the ledger has no such match")
	ErrWrongKey     = errors.New("the terms name another verifying key than the game's")
	ErrBadCursor    = errors.New("the cursor is not one that this ledger gave")

	ErrSeatTaken  = errors.New("the seat was taken with other commitments")
	ErrNotVouched = errors.New("the seat's account has not vouched for its key")

	ErrNotStarted = errors.New("the match still has an empty seat")
	ErrSettled    = errors.New("the round is already settled")
	ErrWrongRound = errors.New("the round is not the match's next")
	ErrMatchOver  = errors.New("the match has ended")

	ErrTranscriptFixed = errors.New("another transcript hash is posted for the round")

	ErrTooEarly    = errors.New("the deadline has not passed")
	ErrTooLate     = errors.New("the deadline has passed")
	ErrNothingOwed = errors.New("no secret is owed")
	ErrSecretOwed  = errors.New("a secret is owed, so the match can be forfeited but not abandoned")
)

// The refusals of a [TurnLedger]. It shares those above that speak of a match, a round or a deadline.
var (
	ErrWrongMode = errors.New("the message is for the other mode of game, proved or on chain")

	ErrNoSecret  = errors.New("the secret is not on the ledger: give every secret, or ask for them")
	ErrNotBegun  = errors.New("the round has not begun")
	ErrStepped   = errors.New("the turn has already run")
	ErrWrongTurn = errors.New("the turn has not come yet")

	ErrWrongAccount = errors.New("an input needs the signature of the seat's key, or must come from the seat's account")
	ErrInputRange   = errors.New("the input is outside its ranges")
	ErrInputSent    = errors.New("the seat has already sent its input for the turn")

	// ErrFault is a bug in the game, such as a range that play leaves. The match can then only be abandoned.
	ErrFault = errors.New("the game cannot run the turn")
)

// ErrDiverged says that a round's events are not what this game makes of its inputs.
var ErrDiverged = errors.New("the round on chain differs from this game's")

// A cursor on Starknet names a block. These say that the node does not have it.
var (
	ErrReorged = errors.New("the cursor's block has left the chain: go on from an earlier cursor")
	ErrBehind  = errors.New("the node's chain is shorter than the cursor: it lags, or is being reorganised")
)

// ErrOtherGame tells a player that the game at the terms' address is not the one that the player runs.
var ErrOtherGame = errors.New("the terms are for another game or verifying key")
