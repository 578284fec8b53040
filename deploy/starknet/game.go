package starknet

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tickproof/tickproof/circuits"
	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/deploy/internal/class"
	"github.com/tickproof/tickproof/deploy/starknet/internal/abi"
	"github.com/tickproof/tickproof/deploy/starknet/internal/node"
	"github.com/tickproof/tickproof/terms"
)

// A game is a contract that has proved to be what its description says.
type game struct {
	deploy.Game
	key    *circuits.VerifyingKey // nil on chain
	wiring abi.Wiring
	layout abi.Layout
	rules  abi.Rules // only on chain
}

func (g *game) emitter() abi.Emitter {
	return abi.Emitter{Game: g.Game, Layout: g.layout, Rules: g.rules}
}

// Game implements [deploy.Ledger]. A contract is a game only if it has one of the two game classes,
// with our verifier or middleware, and was constructed as its description says.
func (l *Ledger) Game(ctx context.Context, address terms.Felt) (deploy.Game, error) {
	g, err := l.standingGame(ctx, address)
	if err != nil {
		return deploy.Game{}, err
	}
	return g.Game, nil
}

// VerifyingKey implements [deploy.Ledger].
func (l *Ledger) VerifyingKey(ctx context.Context, address terms.Felt) (*circuits.VerifyingKey, error) {
	g, err := l.standingGame(ctx, address)
	if err != nil {
		return nil, err
	}
	return g.key, g.assertProved()
}

// CheckGame implements [deploy.Ledger]. It compares the component contracts too, as a false one
// could refuse every write and so stop a round from settling; and those of the systems, which on chain are the rules.
func (l *Ledger) CheckGame(ctx context.Context, address terms.Felt, r deploy.Registration) error {
	if err := r.Validate(); err != nil {
		return err
	}
	g, err := l.standingGame(ctx, address)
	if err != nil {
		return err
	}
	if !g.Is(r.Game()) {
		return fmt.Errorf("game %v: %w", address, deploy.ErrOtherGame)
	}
	ours, err := draw(r)
	if err != nil {
		return err
	}
	if !slices.Equal(g.wiring.Components, addresses(ours.components)) || !slices.Equal(g.wiring.Systems, addresses(ours.systems)) {
		return fmt.Errorf("game %v has other component or system contracts: %w", address, deploy.ErrOtherGame)
	}
	return nil
}

func (l *Ledger) gameOf(ctx context.Context, match terms.MatchID) (*game, error) {
	g, err := l.game(ctx, match.Game)
	if errors.Is(err, deploy.ErrUnknownGame) {
		return nil, fmt.Errorf("%w: there is no game at %v", deploy.ErrUnknownMatch, match.Game)
	}
	return g, err
}

// standingGame asks the node even for a game that is known, which a reorg may have undone.
func (l *Ledger) standingGame(ctx context.Context, address terms.Felt) (*game, error) {
	if _, err := l.classOf(ctx, address); err != nil {
		return nil, err
	}
	return l.game(ctx, address)
}

func (l *Ledger) classOf(ctx context.Context, address terms.Felt) (terms.Felt, error) {
	hash, err := l.node.ClassAt(ctx, address)
	if errors.Is(err, node.ErrNoContract) {
		return hash, fmt.Errorf("game %v: %w: %w", address, deploy.ErrUnknownGame, node.ErrNoContract)
	}
	return hash, err
}

// A stranger is a contract that is no game, and never will be.
type stranger struct{ error }

func (l *Ledger) game(ctx context.Context, address terms.Felt) (*game, error) {
	if g, known := l.games.Get(address); known {
		return g, nil
	}
	if err, known := l.strangers.Get(address); known {
		return nil, err
	}
	g, err := l.examine(ctx, address)
	if why, ok := errors.AsType[stranger](err); ok {
		// The reason may quote a stranger's text.
		err = fmt.Errorf("game %v: %w: %.300q", address, deploy.ErrUnknownGame, why.Error())
		l.strangers.Add(address, err)
	} else if err == nil {
		l.games.Add(address, g)
	}
	return g, err
}

// examine trusts nothing that a contract says. Even one of the game class may have taken that
// class later, with storage and events of its own making.
func (l *Ledger) examine(ctx context.Context, address terms.Felt) (*game, error) {
	proved, provedErr := class.Game()
	onChain, onChainErr := class.TurnGame()
	if err := errors.Join(provedErr, onChainErr); err != nil {
		return nil, err
	}
	if hash, err := l.classOf(ctx, address); err != nil {
		return nil, err
	} else if hash != proved.Hash && hash != onChain.Hash {
		return nil, stranger{errors.New("the contract there has another class than this release's games")}
	}
	wiring, err := l.wiring(ctx, address)
	if err != nil {
		return nil, err
	}
	described, err := l.described(ctx, address, wiring.Block)
	if err != nil {
		return nil, err
	}
	g, err := authenticate(address, wiring, described)
	if err != nil {
		return nil, stranger{err}
	}
	return g, nil
}

func (l *Ledger) wiring(ctx context.Context, address terms.Felt) (abi.Wiring, error) {
	head, err := l.node.Head(ctx)
	if err != nil {
		return abi.Wiring{}, err
	}
	answer, err := l.node.Call(ctx, node.Call{To: address, Function: "wiring"}, head)
	if _, reverted := errors.AsType[*node.Revert](err); reverted {
		return abi.Wiring{}, stranger{err}
	} else if err != nil {
		return abi.Wiring{}, err
	}
	wiring, err := abi.ReadWiring(answer)
	if err != nil || wiring.Block > head.Number {
		return abi.Wiring{}, stranger{errors.New("the contract's wiring is false")}
	}
	return wiring, nil
}

// described joins the parts of the description that a game's constructor emitted.
func (l *Ledger) described(ctx context.Context, address terms.Felt, number uint64) (felts []terms.Felt, err error) {
	block, err := l.node.Block(ctx, number)
	if err != nil {
		return nil, err
	}
	keys := [][]terms.Felt{{abi.Tickproof}, {abi.Described, abi.Registered}}
	for event, err := range l.node.Events(ctx, node.Filter{Address: address, Keys: keys, From: number, To: block}) {
		if err != nil {
			return nil, err
		}
		if slices.Contains(event.Keys, abi.Registered) {
			return felts, nil
		}
		part, err := abi.Span(event.Data)
		if felts = append(felts, part...); err != nil || len(felts) > maxConstructor {
			return nil, stranger{errors.New("its description is malformed")}
		}
	}
	// It is no stranger: a node that lags, or a reorg since the wiring was read, may have it next time.
	return nil, fmt.Errorf("game %v: %w: the node has no description of it in block %d", address, deploy.ErrUnknownGame, number)
}

// authenticate works out the address that the description would be deployed at. Anyone can
// deploy the game class, with any arguments; only the right ones give that address.
func authenticate(address terms.Felt, wiring abi.Wiring, described []terms.Felt) (*game, error) {
	r, err := abi.ReadDescription(described)
	if err != nil {
		return nil, err
	}
	contract, g, err := drawGame(r, wiring.Components, wiring.Systems, described)
	if err != nil {
		return nil, err
	}
	if contract.Address != address && r.OnChain() {
		return nil, errors.New("the contract was constructed with another middleware, shape or rules")
	} else if contract.Address != address {
		return nil, errors.New("the contract was constructed with another verifier, key or shape")
	}
	return g, nil
}
