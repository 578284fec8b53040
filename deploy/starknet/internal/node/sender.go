package node

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/tickproof/tickproof/deploy/internal/class"
	"github.com/tickproof/tickproof/internal/felts"
	"github.com/tickproof/tickproof/terms"
)

// Why a transaction can never land, though another for the same purpose may.
var (
	errNonceTaken = errors.New("another transaction took the nonce")
	errDeclared   = errors.New("the class is already declared")
)

// An Account is a deployed account contract that takes one Stark-curve signature, and its key.
type Account struct {
	Address Felt
	Key     terms.PrivateKey
}

// A Sender sends an account's transactions, each exactly once, in the order that they reach it.
// It is safe for concurrent use, and other processes may use the account too.
type Sender struct {
	node    *Node
	account Account
	turn    chan struct{} // held from choosing a nonce until the node has run the transaction
}

// Sender returns a sender for the account. Keep one for each account: two work, but race for nonces.
func (n *Node) Sender(a Account) *Sender {
	return &Sender{node: n, account: a, turn: make(chan struct{}, 1)}
}

// Invoke makes the calls in one transaction, and waits until it is accepted on L2.
//
// If the estimate reverts, nothing is sent, and the error is a [*Revert] with no receipt. If the wait
// is cut short, the transaction may yet land, and the error names its hash.
func (s *Sender) Invoke(ctx context.Context, calls ...Call) (Receipt, error) {
	return s.Send(ctx, Step{Calls: calls})
}

// Declare is like [Sender.Invoke], for a class. The receipt is zero if the class is declared already.
func (s *Sender) Declare(ctx context.Context, c *class.Class) (Receipt, error) {
	if c == nil {
		return Receipt{}, errors.New("no class to declare")
	}
	for pauses, start := newPauses(5*time.Second), time.Now(); time.Since(start) < s.node.limits.send; {
		if declared, err := s.node.Declared(ctx, c.Hash); declared || err != nil {
			return Receipt{}, err
		}
		// Someone else's declaration counts only once it is accepted.
		coming, err := s.node.declared(ctx, c.Hash, preConfirmed)
		if err != nil {
			return Receipt{}, err
		}
		if !coming {
			if receipt, err := s.Send(ctx, Step{Declare: c}); !errors.Is(err, errDeclared) {
				return receipt, err
			}
		}
		if err := sleep(ctx, pauses.NextBackOff()); err != nil {
			return Receipt{}, fmt.Errorf("class %v awaits a block: %w", c.Hash, err)
		}
	}
	return Receipt{}, fmt.Errorf("class %v is declared, but in no accepted block after %v", c.Hash, s.node.limits.send)
}

// Send is [Sender.Invoke] for a step.
func (s *Sender) Send(ctx context.Context, step Step) (Receipt, error) {
	passTurn, err := s.takeTurn(ctx)
	if err != nil {
		return Receipt{}, err
	}
	defer func() { passTurn() }()
	ctx, cancel := context.WithTimeoutCause(ctx, s.node.limits.send, fmt.Errorf("not accepted within %v", s.node.limits.send))
	defer cancel()
	for pauses := newPauses(time.Second); ; {
		tx, err := s.prepare(ctx, step)
		if err != nil {
			return Receipt{}, err
		}
		passed := false
		receipt, err := s.deliver(ctx, tx, func() { passed = true; passTurn() })
		if !errors.Is(err, errNonceTaken) {
			return receipt, err
		}
		if err := sleep(ctx, pauses.NextBackOff()); err != nil {
			return Receipt{}, fmt.Errorf("transaction %v lost its nonce, and no other was sent: %w", tx.hash, err)
		}
		if passed {
			if passTurn, err = s.takeTurn(ctx); err != nil {
				return Receipt{}, err
			}
		}
	}
}

// takeTurn waits for the sends before this one. The function that it returns may be called many times.
func (s *Sender) takeTurn(ctx context.Context) (pass func(), err error) {
	select {
	case s.turn <- struct{}{}:
		return sync.OnceFunc(func() { <-s.turn }), nil
	case <-ctx.Done():
		return func() {}, fmt.Errorf("waiting for the earlier transactions of account %v: %w", s.account.Address, context.Cause(ctx))
	}
}

// prepare estimates a step, and signs it with the next nonce.
func (s *Sender) prepare(ctx context.Context, step Step) (*transaction, error) {
	tip, err := s.node.usualTip(ctx)
	if err != nil {
		return nil, err
	}
	nonce, quotes, err := s.quote(ctx, []Step{step})
	if err != nil {
		return nil, err
	}
	o, err := quotes[0].offer(tip, step)
	if err != nil {
		return nil, err
	}
	return s.sign(ctx, step, nonce, o)
}

// nonce returns the nonce of the account's next transaction after a block.
func (s *Sender) nonce(ctx context.Context, tag string) (uint64, error) {
	var nonce Felt
	err := s.node.request(ctx, &nonce, "starknet_getNonce", params{"block_id": tag, "contract_address": felts.Juno(s.account.Address)})
	if codeOf(err) == codeNoContract {
		return 0, fmt.Errorf("account %v is not deployed on the chain of node %s: deploy and fund it, or check the address",
			s.account.Address, s.node.name)
	}
	return felts.Big(nonce).Uint64(), err
}
