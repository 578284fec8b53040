package starknet

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/deploy/internal/class"
	"github.com/tickproof/tickproof/deploy/starknet/internal/abi"
	"github.com/tickproof/tickproof/deploy/starknet/internal/node"
	"github.com/tickproof/tickproof/internal/felts"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

// maxConstructor leaves room, in a transaction's 5,000 felts, for the call that deploys.
const maxConstructor = 4900

// A contract is one that a game needs, with the call that deploys it.
type contract struct {
	Contract
	class *class.Class
	call  node.Call
}

// A blueprint is all of a game's contracts. It follows from the registration alone, so it is the
// same for every account and on every chain.
type blueprint struct {
	deployer, game      contract
	helper              contract // the verifier, or on chain the middleware
	components, systems []contract
	onChain             bool
}

func newContract(name string, c *class.Class, salt terms.Felt, constructor []terms.Felt) contract {
	address, call := node.Deployment(c.Hash, salt, constructor)
	return contract{Contract{name, c.Hash, address}, c, call}
}

// draw works out the contracts of a valid registration.
func draw(r deploy.Registration) (b blueprint, err error) {
	if r.OnChain() {
		if b, err = drawOnChain(r); err != nil {
			return b, offChain(r, err)
		}
		return b, nil
	}
	if b.deployer, b.helper, err = drawCommon(r); err != nil {
		return b, err
	}
	standIn, err := class.ProvedSystem()
	if err != nil {
		return b, err
	}
	for _, t := range r.Description.Components {
		c, err := class.Component(t, r.Classes)
		if err != nil {
			return b, err
		}
		b.components = append(b.components, newContract(t.Name, c, terms.Felt{}, nil))
	}
	for _, system := range r.Description.Systems {
		c, err := drawSystem(system, standIn, b.components)
		if err != nil {
			return b, err
		}
		b.systems = append(b.systems, c)
	}
	described, err := abi.Describe(r)
	if err == nil {
		b.game, _, err = drawGame(r, addresses(b.components), addresses(b.systems), described)
	}
	if err != nil {
		return b, fmt.Errorf("%w: %s: %w", deploy.ErrInvalidGame, r.Description.Name, err)
	}
	return b, nil
}

// drawCommon returns the contracts that every game of a registration's mode shares.
func drawCommon(r deploy.Registration) (deployer, helper contract, err error) {
	name, helperClass := "verifier", class.Verifier
	if r.OnChain() {
		name, helperClass = "middleware", class.Middleware
	}
	d, err := class.Deployer()
	if err != nil {
		return deployer, helper, err
	}
	h, err := helperClass()
	if err != nil {
		return deployer, helper, err
	}
	return newContract("deployer", d, terms.Felt{}, nil), newContract(name, h, terms.Felt{}, nil), nil
}

func drawSystem(system world.System, c *class.Class, components []contract) (contract, error) {
	var needs []terms.Felt
	for _, name := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(system.Reads, system.Writes)))) {
		at := slices.IndexFunc(components, func(c contract) bool { return c.Name == name })
		if at < 0 {
			return contract{}, fmt.Errorf("%w: %s needs %s, which the game lacks", deploy.ErrInvalidGame, system.Name, name)
		}
		needs = append(needs, components[at].Address)
	}
	return newContract(system.Name, c, felts.Selector(system.Name), abi.System(needs)), nil
}

// drawGame returns a game's own contract, and what a client must know of it.
func drawGame(r deploy.Registration, components, systems, described []terms.Felt) (contract, *game, error) {
	deployer, helper, err := drawCommon(r)
	if err != nil {
		return contract{}, nil, err
	}
	g := &game{Game: r.Game(), key: r.Key, wiring: abi.Wiring{Components: components, Systems: systems, Helper: helper.Address}}
	if g.wiring.Key, err = g.Key.Felt(); err != nil {
		return contract{}, nil, err
	}
	c, constructor, err := g.construct(described)
	if len(constructor) > maxConstructor {
		err = errors.Join(err, fmt.Errorf("its description takes %d felts, but a transaction holds %d; make its state smaller", len(constructor), maxConstructor))
	}
	if err != nil {
		return contract{}, nil, err
	}
	drawn := newContract(r.Description.Name, c, terms.Felt{}, constructor)
	drawn.call = node.Call{To: deployer.Address, Function: "deploy", Data: abi.Deploy(c.Hash, constructor)}
	return drawn, g, nil
}

// construct lays a game out, and returns its class and its constructor's arguments.
func (g *game) construct(described []terms.Felt) (*class.Class, []terms.Felt, error) {
	var layoutErr, rulesErr error
	g.layout, layoutErr = abi.NewLayout(g.Description, g.wiring.Components)
	if !g.OnChain() {
		c, err := class.Game()
		return c, abi.Game(g.wiring, g.Description, g.layout, described), errors.Join(err, layoutErr)
	}
	g.rules, rulesErr = abi.NewRules(g.Description, g.Schedule, g.wiring)
	c, err := class.TurnGame()
	return c, abi.TurnGame(g.wiring, g.Description, g.rules, described), errors.Join(err, rulesErr, layoutErr)
}

func addresses(contracts []contract) (list []terms.Felt) {
	for _, c := range contracts {
		list = append(list, c.Address)
	}
	return list
}

func (b blueprint) deployment() Deployment {
	list := func(contracts []contract) []Contract {
		listed := make([]Contract, len(contracts))
		for i, c := range contracts {
			listed[i] = c.Contract
		}
		return listed
	}
	d := Deployment{Game: b.game.Contract, Components: list(b.components), Systems: list(b.systems)}
	if b.onChain {
		d.Middleware = b.helper.Contract
	} else {
		d.Verifier = b.helper.Contract
	}
	return d
}
