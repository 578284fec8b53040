package node

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"regexp"
	"time"

	"github.com/tickproof/tickproof/internal/felts"
)

// An Estimate is what a transaction would cost now. Its fee is in FRI, and includes the tip.
type Estimate struct {
	L2Gas uint64
	Fee   *big.Int
}

// Estimate prices each step on the state that the earlier ones leave, and sends nothing.
// If a step would revert, the error is a [*Revert].
func (s *Sender) Estimate(ctx context.Context, steps []Step) ([]Estimate, error) {
	if len(steps) == 0 {
		return nil, nil
	}
	ctx, cancel := context.WithTimeoutCause(ctx, s.node.limits.request, fmt.Errorf("no estimate within %v", s.node.limits.request))
	defer cancel()
	tip, err := s.node.usualTip(ctx)
	if err != nil {
		return nil, err
	}
	_, quotes, err := s.quote(ctx, steps)
	if err != nil {
		return nil, err
	}
	estimates := make([]Estimate, len(quotes))
	for i, q := range quotes {
		estimates[i] = q.estimate(tip)
	}
	return estimates, nil
}

// quote returns the account's next nonce, and the node's estimates for steps that start with it.
func (s *Sender) quote(ctx context.Context, steps []Step) (uint64, []quote, error) {
	for pauses := newPauses(time.Second); ; {
		nonce, err := s.nonce(ctx, preConfirmed)
		if err != nil {
			return 0, nil, err
		}
		quotes, err := s.quoteAt(ctx, steps, nonce)
		if !errors.Is(err, errNonceTaken) {
			return nonce, quotes, err
		}
		if cause := sleep(ctx, pauses.NextBackOff()); cause != nil {
			return 0, nil, fmt.Errorf("account %v: %w, after: %s", s.account.Address, cause, err.Error())
		}
	}
}

func (s *Sender) quoteAt(ctx context.Context, steps []Step, nonce uint64) ([]quote, error) {
	queries := make([]any, len(steps))
	for i, step := range steps {
		tx, err := s.sign(ctx, step, nonce+uint64(i), offer{})
		if err != nil {
			return nil, err
		}
		queries[i] = tx.body
	}
	var quotes []quote
	err := s.node.request(ctx, &quotes, "starknet_estimateFee",
		params{"request": queries, "simulation_flags": []string{}, "block_id": preConfirmed})
	if err != nil {
		return nil, s.explain(err)
	}
	if len(quotes) != len(steps) {
		return nil, fmt.Errorf("node %s sent %d estimates for %d transactions", s.node.name, len(quotes), len(steps))
	}
	for _, q := range quotes {
		if !q.sane() {
			return nil, fmt.Errorf("node %s sent an estimate that no transaction can offer", s.node.name)
		}
	}
	return quotes, nil
}

// One code covers every failure of an estimate, and another every failed check of the gateway's,
// so the sequencer's wording tells them apart.
// It is looked for only before the first quote, where no contract's words can be.
var (
	saysNonce      = regexp.MustCompile(`(?i)^[^"']*(invalid transaction nonce|transaction nonce is invalid)`)
	saysDeclared   = regexp.MustCompile(`(?i)^[^"']*already declared`)
	saysBalance    = regexp.MustCompile(`(?i)^[^"']*exceeds? balance`)
	saysBounds     = regexp.MustCompile(`(?i)^[^"']*resource bounds were not satisfied`)
	saysValidation = regexp.MustCompile("(?i)^[^\"']*(validation (has )?failed|`validate` entry point)")
)

// lacksFunds reports whether a transaction was refused for offering more than its account holds.
func lacksFunds(err error) bool {
	code, data := refused(err)
	return code == codeLowBalance || code == codeValidation && saysBalance.MatchString(innermost(data))
}

// explain turns a node's refusal of an estimate or a transaction into what the user can act on.
func (s *Sender) explain(err error) error {
	code, data := refused(err)
	message := innermost(data)
	says := func(words *regexp.Regexp) bool {
		return (code == codeExecutionError || code == codeValidation) && words.MatchString(message)
	}
	invalid := code == codeValidation || says(saysValidation) || inValidation(data)
	switch {
	case code == codeInvalidNonce || says(saysNonce):
		return errNonceTaken
	case code == codeAlreadyDeclared || says(saysDeclared):
		return errDeclared
	case says(saysBounds):
		return fmt.Errorf("the network wants more than the estimate allowed for, so try again: %w", err)
	case code == codeNotAccount || invalid && reason(message) == noFunction:
		return fmt.Errorf("%v is not an account: check the address", s.account.Address)
	case invalid:
		return fmt.Errorf("account %v refused the signature (%s): check that the private key is this account's",
			s.account.Address, reason(message))
	case code == codeExecutionError:
		return &Revert{Reason: reason(message)}
	}
	return err
}

// inValidation reports whether the outermost call of a failure is the account's check of the signature.
func inValidation(data any) bool {
	fields, _ := data.(map[string]any)
	call, _ := fields["execution_error"].(map[string]any)
	text, _ := call["selector"].(string)
	var selector Felt
	return selector.UnmarshalText([]byte(text)) == nil &&
		(selector == felts.Selector("__validate__") || selector == felts.Selector("__validate_declare__"))
}
