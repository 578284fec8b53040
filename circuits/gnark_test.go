package circuits_test

import (
	"slices"
	"testing"

	"github.com/consensys/gnark-crypto/ecc"
	"github.com/consensys/gnark/test"
	"github.com/stretchr/testify/require"

	orchard "github.com/tickproof/tickproof/circuits/internal/testgames/orchard/circuit"
)

func TestTickCircuitTakesOnlyTheNativeNextState(t *testing.T) {
	tick, field := must(orchard.Program.TickCircuit()), ecc.BN254.ScalarField()
	machine, inputs, err := orchard.Program.Game().Load(orchardRound(1))
	require.NoError(t, err)
	for n, row := range inputs {
		assignment := must(tick.Assign(machine.Values(), row))
		machine.Step(row)
		if n%8 != 7 {
			continue
		}
		for i, value := range machine.Values() {
			assignment.After[i] = value
		}
		require.NoError(t, test.IsSolved(tick, assignment, field))

		forged := *assignment
		forged.After = slices.Clone(assignment.After)
		forged.After[3] = machine.Values()[3] + 1
		require.Error(t, test.IsSolved(tick, &forged, field))
		forged = *assignment
		forged.Inputs = slices.Clone(assignment.Inputs)
		forged.Inputs[2] = 1 - row[2]
		require.Error(t, test.IsSolved(tick, &forged, field))
	}
	_, err = tick.Assign(machine.Values(), inputs[0])
	require.ErrorContains(t, err, "the round is over")
}
