package circuits

import (
	"errors"
	"fmt"

	"github.com/consensys/gnark-crypto/ecc"
	"github.com/consensys/gnark-crypto/ecc/bn254/fr"
	"github.com/consensys/gnark/frontend"

	"github.com/tickproof/tickproof/circuits/internal/chunk"
	"github.com/tickproof/tickproof/circuits/internal/r1cs"
	"github.com/tickproof/tickproof/internal/digest"
	"github.com/tickproof/tickproof/world"
)

// A TickCircuit is one tick of a game as a plain gnark circuit on BN254, to use alone or as a
// field of a circuit of your own. It says that the inputs lead from a state in which the round is
// not over to the next state. It hashes nothing; to prove a whole round, a [Circuit] is far cheaper.
type TickCircuit struct {
	// Before and After are as [world.Machine.Values] gives them, and Inputs as its Step takes them.
	Before []frontend.Variable `gnark:",public"`
	Inputs []frontend.Variable `gnark:",public"`
	After  []frontend.Variable `gnark:",public"`
	Wires  []frontend.Variable `gnark:",secret"`

	tick *chunk.Tick
}

// TickCircuit returns the circuit with nothing assigned, ready for frontend.Compile.
func (p *Program) TickCircuit() (*TickCircuit, error) {
	e, err := p.evaluator()
	if err != nil {
		return nil, err
	}
	tick := e.Tick()
	return &TickCircuit{
		Before: make([]frontend.Variable, len(tick.Before)), Inputs: make([]frontend.Variable, len(tick.Inputs)),
		After: make([]frontend.Variable, len(tick.After)), Wires: make([]frontend.Variable, tick.System.Challenge-1),
		tick: tick,
	}, nil
}

// Define adds the tick's constraints.
func (c *TickCircuit) Define(api frontend.API) error {
	if c.tick == nil || api.Compiler().Field().Cmp(ecc.BN254.ScalarField()) != 0 {
		return errors.New("a TickCircuit comes from Program.TickCircuit, and is for BN254")
	}
	wires := append([]frontend.Variable{1}, c.Wires...)
	bind := func(variables []frontend.Variable, exprs []r1cs.Expr) {
		for i, e := range exprs {
			api.AssertIsEqual(variables[i], e.Variable(api, wires))
		}
	}
	bind(c.Before, c.tick.Before)
	bind(c.Inputs, c.tick.Inputs)
	bind(c.After, c.tick.After)
	c.tick.System.Define(api, wires)
	return nil
}

// Assign returns the assignment for one tick, with After as the circuit computes it.
func (c *TickCircuit) Assign(before, inputs []int64) (*TickCircuit, error) {
	game := c.tick.Game
	if err := digest.InRange(game.Fields, before); err != nil {
		return nil, fmt.Errorf("state: %w", err)
	}
	if err := digest.InRange(digest.LayInputs(game).Fields, inputs); err != nil {
		return nil, fmt.Errorf("inputs: %w", err)
	}
	if before[c.tick.Program.Over] != 0 {
		return nil, errors.New("the round is over, so it has no further tick to prove")
	}
	wires, err := c.tick.Witness(chunk.Boundary{Values: before, Random: randomStream(game, before, 0)}, [][]int64{inputs})
	if err != nil {
		return nil, err
	}
	assignment := &TickCircuit{
		Before: assigned(before), Inputs: assigned(inputs), Wires: assigned(wires[1:c.tick.System.Challenge]), tick: c.tick,
	}
	for _, e := range c.tick.After {
		assignment.After = append(assignment.After, e.Value(wires))
	}
	return assignment, nil
}

func assigned[T int64 | fr.Element](values []T) []frontend.Variable {
	variables := make([]frontend.Variable, len(values))
	for i, v := range values {
		variables[i] = v
	}
	return variables
}

// randomStream returns the state of a game's random stream. A game with none keeps its seed.
func randomStream(game *world.Description, values []int64, seed uint32) uint32 {
	for i, field := range game.Fields {
		if field.Role == world.RoleRandom {
			return uint32(values[i])
		}
	}
	return seed
}
