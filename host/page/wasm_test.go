//go:build !js

package page_test

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	starter "github.com/tickproof/tickproof/examples/starter/game"
	"github.com/tickproof/tickproof/games/duel"
	"github.com/tickproof/tickproof/games/rink"
	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/world"
)

var recorded = flag.String("duels", "", "a folder of recorded duel rounds, to compare as well")

func output(t *testing.T, command *exec.Cmd) string {
	t.Helper()
	var complaints strings.Builder
	command.Stderr = &complaints
	out, err := command.Output()
	require.NoError(t, err, complaints.String())
	return string(out)
}

func goForBrowsers(t *testing.T, args ...string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), "go", args...)
	command.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	return output(t, command)
}

func TestThePageLinksNothingThatOnlyAServerNeeds(t *testing.T) {
	imports := goForBrowsers(t, "list", "-deps", ".")
	require.Contains(t, imports, "host/client")
	for path := range strings.Lines(imports) {
		require.NotRegexp(t, `^net/http|crypto/tls|consensys/gnark(/|\s)|pion|huma|sql|starknet\.go|testify`, path)
	}
}

func TestWebAssemblyHasTheSameHashesOnEveryTick(t *testing.T) {
	if _, err := exec.LookPath("node"); err != nil {
		require.Empty(t, os.Getenv("CI"), "CI must have node, to run WebAssembly: %v", err)
		t.Skip("needs node, to run WebAssembly")
	}
	dir := t.TempDir()
	goForBrowsers(t, "build", "-o", filepath.Join(dir, "hashes.wasm"), "./testdata/hashes")
	runner := filepath.Join(strings.TrimSpace(goForBrowsers(t, "env", "GOROOT")), "lib", "wasm", "wasm_exec_node.js")
	node := exec.CommandContext(t.Context(), "node", runner, "hashes.wasm")
	node.Dir, node.Env = dir, []string{} // the runner has room for only a few kilobytes of arguments and environment

	var want []string
	add := func(game world.Definition, name string, transcript *sim.Transcript) {
		require.NoError(t, transcript.WriteFile(filepath.Join(dir, name)))
		node.Args = append(node.Args, name)
		_, err := world.Replay(game, transcript, func(m world.Machine) error {
			want = append(want, fmt.Sprint(name, " ", m.Round().Tick, " ", m.Hash(), " ", m.Checksum()))
			return nil
		})
		require.NoError(t, err)
	}
	require.Len(t, duel.Game.Setups, len(duel.Map{}.Presets()), "a setup for each map")
	for game, setups := range map[world.Definition]int{
		&duel.Game: len(duel.Game.Setups), &rink.Game: len(rink.Game.Setups), &starter.Game: len(starter.Game.Setups),
	} {
		description, err := game.Describe()
		require.NoError(t, err)
		for round := range setups + 1 {
			setup, err := game.Setup(round)
			if round == setups {
				setup, err = game.RandomSetup(1)
			}
			require.NoError(t, err)
			transcript, err := game.PlayBots(setup, description.Seats, 7+uint32(round), uint64(round))
			require.NoError(t, err)
			add(game, fmt.Sprintf("%s-%d.json", description.Name, round), transcript)
		}
	}
	if *recorded != "" {
		paths, _ := filepath.Glob(filepath.Join(*recorded, "*.json"))
		require.NotEmpty(t, paths)
		for _, path := range paths {
			transcript, err := sim.ReadTranscript(path)
			require.NoError(t, err)
			add(&duel.Game, filepath.Base(path), transcript)
		}
	}

	got := strings.Split(strings.TrimSpace(output(t, node)), "\n")
	require.Equal(t, len(want), len(got), "ticks")
	for i := range want {
		require.Equal(t, want[i], got[i], "transcript, tick, hash and checksum")
	}
	t.Log(len(want), "ticks")
}
