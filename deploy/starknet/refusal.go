package starknet

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/tickproof/tickproof/circuits"
	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/deploy/starknet/internal/node"
	"github.com/tickproof/tickproof/deploy/starknet/internal/verifier"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

// refusals has the errors of deploy/contracts/world/src/errors.cairo, and then those of turns/src.
var refusals = map[string]error{
	"a system lacks a component": deploy.ErrInvalidGame,
	"a contract is not deployed": deploy.ErrInvalidGame,
	"no such match":              deploy.ErrUnknownMatch,

	"terms: another verifying key":  deploy.ErrWrongKey,
	"terms: another game":           terms.ErrInvalid,
	"terms: wrong number of seats":  terms.ErrInvalid,
	"terms: wrong number of rounds": terms.ErrInvalid,
	"terms: key not on the curve":   terms.ErrInvalid,
	"terms: a key has two roles":    terms.ErrInvalid,
	"terms: start hash too large":   terms.ErrInvalid,
	"terms: deadline out of range":  terms.ErrInvalid,

	"no such seat":               terms.ErrNoSeat,
	"not one commitment a round": terms.ErrCommitments,
	"account has not vouched":    deploy.ErrNotVouched,
	"seat is taken":              deploy.ErrSeatTaken,

	"deadline has not passed":      deploy.ErrTooEarly,
	"deadline has passed":          deploy.ErrTooLate,
	"no secret is owed":            deploy.ErrNothingOwed,
	"a secret is owed":             deploy.ErrSecretOwed,
	"another transcript is posted": deploy.ErrTranscriptFixed,

	"chain has the wrong start": terms.ErrWrongStart,
	"chain is broken":           terms.ErrBrokenChain,
	"chain has the wrong end":   terms.ErrNotOver,
	"transcript is not proven":  terms.ErrWrongTranscript,
	"secret is not committed":   terms.ErrWrongSecret,
	"signature is false":        terms.ErrBadSignature,
	"too few signatures":        terms.ErrUnsigned,
	"layout is of another game": terms.ErrWrongResult,
	"result is not proven":      terms.ErrWrongResult,
	"round is settled":          deploy.ErrSettled,
	"match has ended":           deploy.ErrMatchOver,
	"match has an empty seat":   deploy.ErrNotStarted,
	"round is not the next":     deploy.ErrWrongRound,

	"rules are of another game":     deploy.ErrOtherGame,
	"caller is not the middleware":  deploy.ErrWrongAccount,
	"start is not the agreed one":   terms.ErrOtherStart,
	"round has not begun":           deploy.ErrNotBegun,
	"turn has run":                  deploy.ErrStepped,
	"turn is not the next":          deploy.ErrWrongTurn,
	"caller does not hold the seat": deploy.ErrWrongAccount,
	"input is out of range":         deploy.ErrInputRange,
	"input is already in":           deploy.ErrInputSent,

	"game is in a call":           deploy.ErrFault,
	"a contract answered wrongly": deploy.ErrFault,
	"round has too many ticks":    deploy.ErrFault,
	"range is left":               deploy.ErrFault,
	"constant has changed":        deploy.ErrFault,
}

// fieldMark comes between a refusal and the number of the field that it is about.
const fieldMark = " #"

// explain turns a contract's refusal into the error that every ledger gives for it.
func explain(err error) error {
	revert, reverted := errors.AsType[*node.Revert](err)
	if !reverted {
		return err
	}
	reason, _, _ := strings.Cut(revert.Reason, fieldMark)
	refusal := refusals[reason]
	if verifier.IsRefusal(revert.Reason) {
		refusal = circuits.ErrFalseProof
	}
	if refusal == nil {
		return err
	}
	return fmt.Errorf("%w (%w)", refusal, revert)
}

// blame adds to a step's error what the description tells: the field at fault, or that a system stopped.
func blame(err error, game *world.Description) error {
	revert, reverted := errors.AsType[*node.Revert](err)
	if !reverted {
		return err
	}
	reason, number, _ := strings.Cut(revert.Reason, fieldMark)
	if refusals[reason] == nil && revert.Receipt == nil { // one that was sent may just have lacked gas
		return fmt.Errorf("step: %w (%w)", deploy.ErrFault, revert)
	}
	if i, unread := strconv.Atoi(number); unread == nil && i >= 0 && i < len(game.Fields) {
		switch f := game.Fields[i]; f.Role {
		case world.RoleEvent:
			return fmt.Errorf("%w: %s: the event is raised and not handled", err, f.Path)
		case world.RoleConstant:
			return fmt.Errorf("%w: %s has no range, so no system may change it", err, f.Path)
		default:
			return fmt.Errorf("%w: %s would leave %d..%d", err, f.Path, f.Min, f.Max)
		}
	}
	return err
}
