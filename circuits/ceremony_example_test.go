package circuits_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/tickproof/tickproof/circuits"
)

// The first phase, at a toy's size. [circuits.Ceremony.Begin] then starts a game's second, which takes the same steps.
func ExampleStartCeremony() {
	ctx, dir := context.Background(), must(os.MkdirTemp("", "ceremony"))
	defer func() { _ = os.RemoveAll(dir) }()

	c := must(circuits.StartCeremony(ctx, filepath.Join(dir, "start"), 4, "drand quicknet round 40000000", nil))
	for _, name := range []string{"the operator", "a player"} {
		received := must(circuits.ReadCeremony(ctx, c.Path()))
		c = must(received.Contribute(ctx, filepath.Join(dir, name), nil, name, nil))
	}
	c = must(c.Seal(ctx, filepath.Join(dir, "sealed"), nil, []byte("what the beacon then gave"), nil))

	_, err := c.Verify(ctx, nil, nil)
	phase := c.Phases()[0]
	fmt.Println(err, phase.Sealed(), phase.Contributions[1].Name)
	// Output: <nil> true a player
}
