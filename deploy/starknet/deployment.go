package starknet

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"slices"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/deploy/starknet/internal/node"
	"github.com/tickproof/tickproof/terms"
)

// ErrDevelopmentKey refuses to put on mainnet a key that one party made.
var ErrDevelopmentKey = errors.New("development keys are refused on mainnet, because whoever made them can forge proofs")

// A Contract is one of a game's contracts. Its address follows from its class, salt and constructor.
type Contract struct {
	Name    string     `json:"name"`
	Class   terms.Felt `json:"class"`
	Address terms.Felt `json:"address"`
}

// A Deployment is a game's contracts. All but the game's own may be shared with other games.
type Deployment struct {
	Game       Contract   `json:"game"`
	Verifier   Contract   `json:"verifier,omitzero"`   // of a proved game
	Middleware Contract   `json:"middleware,omitzero"` // of a game on chain
	Components []Contract `json:"components"`
	Systems    []Contract `json:"systems"`
	Block      uint64     `json:"block"` // in which the game was deployed; 0 in a plan
}

// A Step is one transaction of a plan, with the node's estimate for it.
type Step struct {
	What  string   `json:"what"`
	L2Gas uint64   `json:"l2Gas"`
	Fee   *big.Int `json:"fee"` // in FRI
}

// Register implements [deploy.Ledger], with [Ledger.Deploy].
func (l *Ledger) Register(ctx context.Context, r deploy.Registration) (terms.Felt, error) {
	deployment, err := l.Deploy(ctx, r)
	return deployment.Game.Address, err
}

// Plan returns what [Ledger.Deploy] would send now, and sends nothing.
func (l *Ledger) Plan(ctx context.Context, r deploy.Registration) (Deployment, []Step, error) {
	b, err := l.accept(r)
	if err != nil {
		return Deployment{}, nil, err
	}
	todo, err := l.missing(ctx, b)
	if err != nil || len(todo) == 0 {
		return b.deployment(), nil, err
	}
	transactions := make([]node.Step, len(todo))
	for i, s := range todo {
		transactions[i] = s.Step
	}
	estimates, err := l.sender.Estimate(ctx, transactions)
	if err != nil {
		return Deployment{}, nil, explain(err)
	}
	steps := make([]Step, len(todo))
	for i, estimate := range estimates {
		steps[i] = Step{todo[i].what, estimate.L2Gas, estimate.Fee}
	}
	return b.deployment(), steps, nil
}

// Deploy declares and deploys those of a game's contracts that are missing. It keeps no state:
// after an interruption, call it again. Several may deploy at once.
func (l *Ledger) Deploy(ctx context.Context, r deploy.Registration) (Deployment, error) {
	b, err := l.accept(r)
	if err != nil {
		return Deployment{}, err
	}
	todo, err := l.missing(ctx, b)
	for err == nil && len(todo) > 0 {
		if failure := l.take(ctx, todo[0]); failure == nil {
			todo = todo[1:]
		} else if !l.overtaken(ctx, todo[0]) {
			return Deployment{}, fmt.Errorf("%s: %w", todo[0].what, explain(failure))
		} else {
			todo, err = l.missing(ctx, b)
		}
	}
	if err != nil {
		return Deployment{}, err
	}
	deployment := b.deployment()
	wiring, err := l.wiring(ctx, b.game.Address)
	deployment.Block = wiring.Block
	return deployment, err
}

func (l *Ledger) accept(r deploy.Registration) (blueprint, error) {
	if err := r.Validate(); err != nil {
		return blueprint{}, err
	}
	if r.OnChain() {
		return draw(r)
	}
	if _, err := r.Key.MarshalBinary(); err != nil {
		return blueprint{}, fmt.Errorf("%w: %w", deploy.ErrInvalidGame, err)
	}
	if l.Mainnet() && r.Key.Development() {
		return blueprint{}, ErrDevelopmentKey
	}
	return draw(r)
}

// A step is one transaction of a deployment.
type step struct {
	node.Step
	what     string
	deployed []terms.Felt
}

// overtaken reports whether another transaction has deployed one of a step's contracts. If that is
// only pre-confirmed, it waits for its block.
func (l *Ledger) overtaken(ctx context.Context, s step) bool {
	for _, address := range s.deployed {
		if l.node.AwaitContract(ctx, address) == nil {
			return true
		}
	}
	return false
}

func (l *Ledger) take(ctx context.Context, s step) error {
	if s.Declare == nil {
		return l.invoke(ctx, s.what, s.Step)
	}
	receipt, err := l.sender.Declare(ctx, s.Declare)
	if err == nil {
		l.report(s.what, receipt)
	}
	return err
}

// contractsPerStep keeps a transaction well within its gas and calldata.
const contractsPerStep = 50

// missing returns the transactions that a game still needs: declarations, shared contracts, then its own.
func (l *Ledger) missing(ctx context.Context, b blueprint) (steps []step, err error) {
	// A game's constructor requires all the others.
	if absent, err := l.absent(ctx, b.game); err != nil || len(absent) == 0 {
		return nil, err
	}
	if l.sender == nil {
		return nil, ErrNoAccount
	}
	shared, err := l.absent(ctx, slices.Concat([]contract{b.helper, b.deployer}, b.components, b.systems)...)
	if err != nil {
		return nil, err
	}
	seen := map[terms.Felt]bool{}
	for _, c := range append(shared, b.game) {
		if seen[c.Class] {
			continue
		}
		seen[c.Class] = true
		if declared, err := l.node.Declared(ctx, c.Class); err != nil {
			return nil, err
		} else if !declared {
			steps = append(steps, step{Step: node.Step{Declare: c.class}, what: "declare " + c.class.Name})
		}
	}
	for group := range slices.Chunk(shared, contractsPerStep) {
		steps = append(steps, deploying(group...))
	}
	return append(steps, deploying(b.game)), nil
}

func deploying(contracts ...contract) step {
	s := step{what: "deploy " + contracts[0].Name, deployed: addresses(contracts)}
	if len(contracts) > 1 {
		s.what += fmt.Sprintf(" and %d more", len(contracts)-1)
	}
	for _, c := range contracts {
		s.Calls = append(s.Calls, c.call)
	}
	return s
}

// absent returns the contracts that are not deployed, each once.
func (l *Ledger) absent(ctx context.Context, contracts ...contract) (absent []contract, err error) {
	lacking := make([]bool, len(contracts))
	err = each(ctx, len(contracts), func(ctx context.Context, i int) error {
		_, err := l.node.ClassAt(ctx, contracts[i].Address)
		if lacking[i] = errors.Is(err, node.ErrNoContract); lacking[i] {
			return nil
		}
		return err
	})
	for i, c := range contracts {
		if lacking[i] && !slices.Contains(addresses(absent), c.Address) {
			absent = append(absent, c)
		}
	}
	return absent, err
}
