package starknet

import (
	"errors"
	"fmt"

	"github.com/tickproof/tickproof/circuits"
	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/deploy/starknet/internal/node"
	"github.com/tickproof/tickproof/deploy/starknet/internal/verifier"
	"github.com/tickproof/tickproof/terms"
)

// refusals has the errors of deploy/contracts/world/src/errors.cairo.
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
}

// explain turns a contract's refusal into the error that every ledger gives for it.
func explain(err error) error {
	revert, reverted := errors.AsType[*node.Revert](err)
	if !reverted {
		return err
	}
	refusal := refusals[revert.Reason]
	if verifier.IsRefusal(revert.Reason) {
		refusal = circuits.ErrFalseProof
	}
	if refusal == nil {
		return err
	}
	return fmt.Errorf("%w (%w)", refusal, revert)
}
