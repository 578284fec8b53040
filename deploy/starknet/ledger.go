package starknet

import (
	"context"
	"errors"
	"math/big"
	"sync/atomic"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/deploy/starknet/internal/node"
	"github.com/tickproof/tickproof/terms"
)

// ErrNoAccount refuses a write to a ledger that was dialled only to read.
var ErrNoAccount = errors.New("sending a transaction needs an account")

// Anyone can deploy a contract, so what is remembered of them is bounded.
const (
	gamesKept     = 128
	strangersKept = 4096
)

// An Account pays for transactions. Its contract must take one Stark-curve signature, as [r, s].
type Account struct {
	Address terms.Felt
	Key     terms.PrivateKey
}

// Options change how a ledger is used. The zero value reads, and writes only to a devnet.
type Options struct {
	// Account sends the transactions. On a devnet it is by default the first predeployed one.
	Account Account

	// FromBlock is where [Ledger.Events] starts from the empty cursor.
	FromBlock uint64

	// Sent is told of each transaction once it is accepted, by the goroutine that sent it.
	Sent func(Receipt)
}

// A Receipt is a transaction that is accepted on L2.
type Receipt struct {
	What        string     `json:"what"` // such as "settle" or "declare components.Position"
	Transaction terms.Felt `json:"transaction"`
	Block       uint64     `json:"block"`
	L2Gas       uint64     `json:"l2Gas"`
	Fee         *big.Int   `json:"fee"` // in FRI, of which 10^18 make a STRK
}

// A Ledger is a Starknet node and an account. It reads only accepted blocks, and a write returns
// once its transaction is in one. A message that the contract would refuse is not sent.
type Ledger struct {
	node    *node.Node
	sender  *node.Sender // nil without an account
	options Options
	// An address fixes all of a contract, so neither goes out of date.
	games     *lru.Cache[terms.Felt, *game]
	strangers *lru.Cache[terms.Felt, error]

	woken atomic.Int64
}

var _ deploy.Ledger = (*Ledger)(nil)

// Dial connects to the node at an HTTP or HTTPS URL.
func Dial(ctx context.Context, url string, options Options) (*Ledger, error) {
	n, err := node.Dial(ctx, url)
	if err != nil {
		return nil, err
	}
	if options.Account.Address.IsZero() && n.Devnet() {
		accounts, err := n.Predeployed(ctx)
		if err != nil {
			n.Close()
			return nil, err
		}
		if len(accounts) > 0 {
			options.Account = Account(accounts[0])
		}
	}
	l := &Ledger{node: n, options: options}
	l.games, _ = lru.New[terms.Felt, *game](gamesKept) // fails only for a size below 1
	l.strangers, _ = lru.New[terms.Felt, error](strangersKept)
	if !options.Account.Address.IsZero() {
		l.sender = n.Sender(node.Account(options.Account))
	}
	return l, nil
}

// Close drops the connection.
func (l *Ledger) Close() error {
	l.node.Close()
	return nil
}

// Chain returns the node's chain id.
func (l *Ledger) Chain() terms.Felt { return l.node.Chain() }

// Devnet reports whether the node is starknet-devnet.
func (l *Ledger) Devnet() bool { return l.node.Devnet() }

// Mainnet reports whether the node has mainnet's chain id.
func (l *Ledger) Mainnet() bool { return l.node.Mainnet() }

// Account returns the address that pays for transactions, or zero.
func (l *Ledger) Account() terms.Felt { return l.options.Account.Address }

// Now returns the latest block's time. A devnet makes no blocks while it is idle, so there it is
// never before the system's.
func (l *Ledger) Now(ctx context.Context) (int64, error) {
	head, err := l.node.Head(ctx)
	if err != nil || !l.Devnet() {
		return head.Time, err
	}
	return max(head.Time, time.Now().Unix()), nil
}

// wake brings a devnet's clock up to date: it runs each transaction at the time of its last block.
func (l *Ledger) wake(ctx context.Context) error {
	now := time.Now().Unix()
	if !l.Devnet() || l.sender == nil || l.woken.Swap(now) == now {
		return nil
	}
	return l.node.Mine(ctx)
}

// invoke sends one transaction, and reports it.
func (l *Ledger) invoke(ctx context.Context, what string, step node.Step) error {
	if l.sender == nil {
		return ErrNoAccount
	}
	receipt, err := l.sender.Send(ctx, step)
	if err == nil {
		l.report(what, receipt)
	}
	return err
}

func (l *Ledger) report(what string, r node.Receipt) {
	if l.options.Sent != nil && !r.Transaction.IsZero() {
		l.options.Sent(Receipt{what, r.Transaction, r.Block, r.L2Gas, r.Fee})
	}
}
