// Package ledgers opens either ledger, and gives the two one way to plan and to deploy a game.
package ledgers

import (
	"context"
	"errors"
	"math/big"

	"github.com/tickproof/tickproof/cli/internal/manifest"
	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/deploy/embedded"
	"github.com/tickproof/tickproof/terms"
)

// A Ledger is an open ledger of either kind.
type Ledger struct {
	backend

	Place   string     // the file's path, or the node's scheme and host
	Name    string     // of the chain, in manifests and invitations
	Node    bool       // it is Starknet
	Mainnet bool       // its results are worth money
	Account terms.Felt // that pays; zero if there is none
}

type backend interface {
	deploy.Ledger
	Close() error

	// Unwrap returns the ledger as its own package made it.
	Unwrap() deploy.Ledger

	// Plan changes nothing. It has no steps if nothing is missing.
	Plan(ctx context.Context, r deploy.Registration) (manifest.Deployment, []Transaction, error)

	// Deploy, like Plan, fills in only the deployment's address, block and contracts.
	Deploy(ctx context.Context, r deploy.Registration) (manifest.Deployment, error)
}

// A Transaction is one that was sent, or a step of a plan.
type Transaction struct {
	What  string     `json:"what"`
	Hash  terms.Felt `json:"hash,omitzero"`
	L2Gas uint64     `json:"l2Gas"`
	Fee   Fee        `json:"fee"`
}

// A Fee is an amount of FRI, of which 10^18 are a STRK. In JSON it is text, as it overflows a float.
type Fee struct{ fri *big.Int }

func (f Fee) amount() *big.Int {
	if f.fri == nil {
		return new(big.Int)
	}
	return f.fri
}

// MarshalText writes the FRI in decimal.
func (f Fee) MarshalText() ([]byte, error) { return f.amount().MarshalText() }

// UnmarshalText reads what MarshalText writes.
func (f *Fee) UnmarshalText(text []byte) error {
	f.fri = new(big.Int)
	return f.fri.UnmarshalText(text)
}

func (f Fee) String() string {
	return new(big.Rat).SetFrac(f.amount(), big.NewInt(1e18)).FloatString(6) + " STRK"
}

// Total adds up transactions.
func Total(transactions []Transaction) (l2Gas uint64, fee Fee) {
	fee.fri = new(big.Int)
	for _, t := range transactions {
		l2Gas += t.L2Gas
		fee.fri.Add(fee.fri, t.Fee.amount())
	}
	return l2Gas, fee
}

// OpenFile opens an embedded ledger, or makes one. It tells sent of a game that it registers.
func OpenFile(ctx context.Context, path string, sent func(Transaction)) (*Ledger, error) {
	ledger, err := embedded.Open(ctx, path)
	if err != nil {
		return nil, err
	}
	const digits = 16 // of a random id
	chain := ledger.Chain().String()
	return &Ledger{backend: file{ledger, sent}, Place: path, Name: "embedded " + chain[len(chain)-digits:]}, nil
}

type file struct {
	*embedded.Ledger
	sent func(Transaction)
}

func (f file) Unwrap() deploy.Ledger { return f.Ledger }

func registering(r deploy.Registration) Transaction {
	return Transaction{What: "register " + r.Description.Name}
}

// Plan looks for the game among the events, as only registering it would give its address.
func (f file) Plan(ctx context.Context, r deploy.Registration) (manifest.Deployment, []Transaction, error) {
	for cursor := deploy.Cursor(""); ; {
		events, next, err := f.Events(ctx, cursor, 0)
		if err != nil || len(events) == 0 {
			return manifest.Deployment{}, []Transaction{registering(r)}, err
		}
		for _, event := range events {
			if _, registered := event.Change.(deploy.Registered); !registered {
				continue
			}
			if err := f.CheckGame(ctx, event.Match.Game, r); !errors.Is(err, deploy.ErrOtherGame) {
				return manifest.Deployment{Address: event.Match.Game}, nil, err
			}
		}
		cursor = next
	}
}

func (f file) Deploy(ctx context.Context, r deploy.Registration) (manifest.Deployment, error) {
	d, steps, err := f.Plan(ctx, r)
	if err != nil || len(steps) == 0 {
		return d, err
	}
	if d.Address, err = f.Register(ctx, r); err == nil {
		f.sent(registering(r))
	}
	return d, err
}
