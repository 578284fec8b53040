package starknet

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/tickproof/tickproof/circuits"
	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/deploy/internal/class"
	"github.com/tickproof/tickproof/deploy/starknet/internal/abi"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

// OnChain describes a program whose systems are to run in transactions. It needs no keys and no node.
// If the game cannot run so, the error is [deploy.ErrInvalidGame], with a line for each cause.
func OnChain(program *circuits.Program) (deploy.Registration, error) {
	// A class is known to be of what `go generate` saw. This checks that the Go still does the same.
	if _, err := program.Costs(); err != nil {
		return deploy.Registration{}, err
	}
	return onChain(program.Game(), program.Classes())
}

func onChain(game world.Definition, classes fs.FS) (deploy.Registration, error) {
	description, err := game.Describe()
	if err != nil {
		return deploy.Registration{}, err
	}
	schedule, unsaid := game.Schedule()
	if schedule == nil {
		return deploy.Registration{}, unsaid
	} else if unsaid != nil {
		schedule.Missing = make([]*int64, len(description.Input)) // to find the other causes too
	}
	r := deploy.Registration{Description: description, Classes: classes, Schedule: schedule}
	if _, err := drawOnChain(r); err != nil || unsaid != nil {
		return deploy.Registration{}, offChain(r, errors.Join(unsaid, err))
	}
	return r, nil
}

func offChain(r deploy.Registration, causes error) error {
	return fmt.Errorf("%w: %s cannot run on chain:\n%w", deploy.ErrInvalidGame, r.Description.Name, causes)
}

// drawOnChain goes on past what it cannot draw, so that its error has every cause.
func drawOnChain(r deploy.Registration) (b blueprint, err error) {
	if b.deployer, b.helper, err = drawCommon(r); err != nil {
		return b, err
	}
	b.onChain = true
	var causes []error
	for _, t := range r.Description.Components {
		drawn := contract{Contract: Contract{Name: t.Name}}
		c, err := class.Component(t, r.Classes)
		if err == nil {
			drawn = newContract(t.Name, c, terms.Felt{}, nil)
		}
		b.components, causes = append(b.components, drawn), append(causes, err)
	}
	for _, system := range r.Description.Systems {
		var drawn contract
		c, err := class.System(system.Name, r.Classes)
		if err == nil {
			drawn, err = drawSystem(system, c, b.components)
		}
		b.systems, causes = append(b.systems, drawn), append(causes, err)
	}
	described, undescribed := abi.Describe(r)
	b.game, _, err = drawGame(r, addresses(b.components), addresses(b.systems), described)
	return b, errors.Join(err, undescribed, errors.Join(causes...))
}
