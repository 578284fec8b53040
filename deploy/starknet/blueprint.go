package starknet

import (
	"fmt"
	"slices"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/deploy/internal/class"
	"github.com/tickproof/tickproof/deploy/starknet/internal/abi"
	"github.com/tickproof/tickproof/deploy/starknet/internal/node"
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
	deployer, verifier, game contract
	components, systems      []contract
}

func newContract(name string, c *class.Class, salt terms.Felt, constructor []terms.Felt) contract {
	address, call := node.Deployment(c.Hash, salt, constructor)
	return contract{Contract{name, c.Hash, address}, c, call}
}

// draw works out the contracts of a valid registration.
func draw(r deploy.Registration) (b blueprint, err error) {
	if b.deployer, b.verifier, err = drawCommon(); err != nil {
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
		c, err := drawSystem(system, b.components)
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

// drawCommon returns the contracts that every game shares.
func drawCommon() (deployer, verifier contract, err error) {
	deployerClass, err := class.Deployer()
	if err != nil {
		return deployer, verifier, err
	}
	verifierClass, err := class.Verifier()
	if err != nil {
		return deployer, verifier, err
	}
	return newContract("deployer", deployerClass, terms.Felt{}, nil), newContract("verifier", verifierClass, terms.Felt{}, nil), nil
}

func drawSystem(system world.System, components []contract) (contract, error) {
	c, err := class.System()
	if err != nil {
		return contract{}, err
	}
	var needs []terms.Felt
	for _, name := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(system.Reads, system.Writes)))) {
		at := slices.IndexFunc(components, func(c contract) bool { return c.Name == name })
		if at < 0 {
			return contract{}, fmt.Errorf("%w: %s needs %s, which the game lacks", deploy.ErrInvalidGame, system.Name, name)
		}
		needs = append(needs, components[at].Address)
	}
	return newContract(system.Name, c, abi.Selector(system.Name), abi.System(needs)), nil
}

func drawGame(r deploy.Registration, components, systems, described []terms.Felt) (game contract, layout abi.Layout, err error) {
	c, err := class.Game()
	if err != nil {
		return game, layout, err
	}
	deployer, verifier, err := drawCommon()
	if err != nil {
		return game, layout, err
	}
	key, err := r.Key.Hash().Felt()
	if err != nil {
		return game, layout, err
	}
	if layout, err = abi.NewLayout(r.Description, components); err != nil {
		return game, layout, err
	}
	wiring := abi.Wiring{Components: components, Systems: systems, Key: key, Verifier: verifier.Address}
	constructor := abi.Game(wiring, r.Description, layout, described)
	if len(constructor) > maxConstructor {
		return game, layout, fmt.Errorf("its description takes %d felts, but a transaction holds %d; make its state smaller", len(constructor), maxConstructor)
	}
	game = newContract(r.Description.Name, c, terms.Felt{}, constructor)
	game.call = node.Call{To: deployer.Address, Function: "deploy", Data: abi.Deploy(c.Hash, constructor)}
	return game, layout, nil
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
	return Deployment{Game: b.game.Contract, Verifier: b.verifier.Contract, Components: list(b.components), Systems: list(b.systems)}
}
