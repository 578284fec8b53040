//go:build full && unix

package tickproof

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestStaleFilesInANewModule(t *testing.T) {
	reader := newTerminal(t)
	reader.run("go install ./cmd/tickproof\ntickproof new 'a game' --module my.test/hills/v2\ncd a game")
	require.Contains(t, reader.run("go run . demo # fails"), "hills: its circuit is not generated yet; run `go generate ./...`")

	// Neither comments, layout, a bot nor the list of setups is in the circuit.
	reader.run("go generate ./...")
	reader.replace("game/systems.go", "func raise(order Order, board *Board) {", "// A note.\nfunc raise(\n\torder Order, // why\n\tboard *Board,\n) {")
	reader.replace("game/game.go", "{{Turns: 24}},", "{{Turns: 9}},\nBot: func(int, uint64) func(*State) c.Command { return func(*State) (_ c.Command) { return } },")
	elsewhere := filepath.Join(t.TempDir(), "moved")
	reader.run(fmt.Sprintf("go build -o hills .\n./hills demo\ncp hills '%s'", elsewhere))

	// A change that no probe reaches does not touch a binary that is built already.
	reader.replace("game/systems.go", "	if p.owns(owner) {\n", "	if p.owns(owner) && p.Command.Position != 0xC0FFEE {\n")
	reader.run(fmt.Sprintf("./hills demo\n'%s' demo", elsewhere))
	require.Contains(t, reader.run("go build -o hills .\n./hills demo # fails"), "stale, since game.earn has changed; run go generate")

	// One that the probes do reach is noticed with no source.
	reader.replace("game/systems.go", "min(*height+1,", "min(*height+2,")
	require.Contains(t, reader.run(fmt.Sprintf("go build -o '%s' .\n'%[1]s' demo # fails", elsewhere)), "stale, since a system or Start has changed")

	reader.replace("game/systems.go", "func move(at *c.Position,", "func move(_ Clock, at *c.Position,")
	require.Contains(t, reader.run("go run . demo # fails"), "the generated tick is stale, so run go generate")
	reader.run("go generate ./...\ngo run . demo")
}
