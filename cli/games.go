package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/tickproof/tickproof/circuits"
	"github.com/tickproof/tickproof/internal/guard"
	"github.com/tickproof/tickproof/world"
)

// A game is a program that has passed the safety check.
type game struct {
	*circuits.Program
	*world.Description
}

var (
	errUnknownGame = errors.New("unknown game")
	errChunkSize   = errors.New("the chunks are too small")
)

// versionNote is for whoever is told that a game has changed, and has not touched it.
const versionNote = "Another release of tickproof may compile the same rules into another version"

// game finds a game by its name in any letter case.
func (a *app) game(name string) (game, error) {
	var names []string
	for _, program := range a.programs {
		g, err := describe(program)
		if err != nil || strings.EqualFold(g.Name, name) {
			return g, err
		}
		names = append(names, g.Name)
	}
	return game{}, fmt.Errorf("%w %.40q; %s has %s", errUnknownGame, name, a.name, strings.Join(names, ", "))
}

// chosenGame returns the game of --game, or the default.
func (a *app) chosenGame() (game, error) {
	switch {
	case len(a.programs) == 0:
		return game{}, errors.New("this program has no game; pass a game's Program to cli.Main")
	case a.gameFlag == "":
		return describe(a.programs[0])
	}
	g, err := a.game(string(a.gameFlag))
	if errors.Is(err, errUnknownGame) {
		err = misuse("--game: %w", err)
	}
	return g, err
}

func describe(program *circuits.Program) (game, error) {
	description, err := program.Game().Describe()
	return game{program, description}, err
}

// circuit builds a game's circuit at the size that the user chose.
func (a *app) circuit(ctx context.Context, g game) (*circuits.Circuit, error) {
	bits, err := a.bits()
	if err != nil {
		return nil, err
	}
	return a.sizedCircuit(ctx, g, bits)
}

// sizedCircuit is circuitOfSize for a command that has --chunk-bits.
func (a *app) sizedCircuit(ctx context.Context, g game, bits int) (*circuits.Circuit, error) {
	circuit, err := a.circuitOfSize(ctx, g, bits)
	if errors.Is(err, errChunkSize) {
		return nil, fmt.Errorf("%w; give a larger --chunk-bits", err)
	}
	return circuit, err
}

func (a *app) circuitOfSize(ctx context.Context, g game, bits int) (*circuits.Circuit, error) {
	a.progress.Begin("building the circuit")
	return guard.Wait(ctx, func() (*circuits.Circuit, error) {
		if _, err := g.Costs(); err != nil { // finds stale generated code, which leaves only the size to blame
			return nil, err
		}
		circuit, err := g.Circuit(bits)
		if err != nil {
			return nil, fmt.Errorf("%w: %w", errChunkSize, err)
		}
		return circuit, nil
	})
}
