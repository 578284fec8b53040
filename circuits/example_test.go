package circuits_test

import (
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/consensys/gnark-crypto/ecc"
	"github.com/consensys/gnark/backend/groth16"
	"github.com/consensys/gnark/frontend"
	"github.com/consensys/gnark/frontend/cs/r1cs"

	"github.com/tickproof/tickproof/circuits"
	orchard "github.com/tickproof/tickproof/circuits/internal/testgames/orchard/circuit"
	"github.com/tickproof/tickproof/world"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func Example() {
	ctx, program := context.Background(), orchard.Program // as `go generate` wrote it
	store := circuits.KeyStore{Dir: must(os.MkdirTemp("", "keys"))}
	defer func() { _ = os.RemoveAll(store.Dir) }()

	transcript := must(program.Game().PlayBots(nil, 3, 7, 1))
	keys := must(store.Keys(ctx, must(program.Circuit(0)), nil))
	proof := must(keys.Prove(ctx, transcript, nil))

	fmt.Println(program.Verify(store, proof), proof.Covers(program.Game(), transcript))
	proof.Outcome.Ticks++
	fmt.Println(program.Verify(store, proof))
	// Output:
	// <nil> <nil>
	// the result is not the proven one
}

func ExampleCircuit_Profile() {
	transcript := must(orchard.Program.Game().PlayBots(nil, 3, 7, 1))
	profile := must(must(orchard.Program.Circuit(0)).Profile(context.Background(), transcript, nil))
	fmt.Println(profile.Ticks, "ticks in", profile.Chunks, "chunk")
	// Output: 40 ticks in 1 chunk
}

// stepsRight is a circuit of one's own: a legal tick in which one field grows by one.
type stepsRight struct {
	Tick  circuits.TickCircuit
	field int
}

func (c *stepsRight) Define(api frontend.API) error {
	api.AssertIsEqual(c.Tick.After[c.field], api.Add(c.Tick.Before[c.field], 1))
	return c.Tick.Define(api)
}

func ExampleProgram_TickCircuit() {
	game, curve := orchard.Program.Game(), ecc.BN254.ScalarField()
	x := slices.IndexFunc(must(game.Describe()).Fields, func(f world.Field) bool { return f.Path == "Pickers[0].Spot.X" })
	tick := must(orchard.Program.TickCircuit())
	system := must(frontend.Compile(curve, r1cs.NewBuilder, &stepsRight{*tick, x}))
	provingKey, verifyingKey, err := groth16.Setup(system)
	if err != nil {
		panic(err)
	}

	before := must(game.Boot(nil, 3, 7)).Values()
	assignment := must(tick.Assign(before, []int64{1, 0, 0, 0, 0, 0, 0, 0, 0}))
	witness := must(frontend.NewWitness(&stepsRight{Tick: *assignment}, curve))
	proof := must(groth16.Prove(system, provingKey, witness))
	fmt.Println(groth16.Verify(proof, verifyingKey, must(witness.Public())))
	// Output: <nil>
}
