//go:build full && unix

package cli

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/cli/internal/manifest"
	"github.com/tickproof/tickproof/internal/devnet"
)

// bothWays needs the manifest to have the proved game.
func bothWays(t *testing.T, node *devnet.Devnet, path string) {
	deploying := func(flags ...string) []string {
		return append([]string{"deploy", "--rpc", node.URL, "--manifest", path}, flags...)
	}
	plan := runJSON[deployReport](t, deploying("--on-chain", "--dry-run")...)
	before := sentBy(t, node)
	played := runJSON[deployReport](t, deploying("--on-chain")...)
	assert.Equal(t, plan.Contracts, played.Contracts)
	assert.Equal(t, len(plan.Transactions), sentBy(t, node)-before)
	proved := runJSON[deployReport](t, deploying()...)
	assert.Empty(t, proved.Transactions)

	recorded, err := manifest.Read(path)
	require.NoError(t, err)
	assert.ElementsMatch(t, []manifest.Deployment{proved.Deployment, played.Deployment}, recorded.All(proved.Chain))
	for flag, want := range map[string]deployReport{"--on-chain=false": proved, "--on-chain": played} {
		opened := runJSON[matchReport](t, append(opening(filepath.Join(t.TempDir(), "game"), path), "--rpc", node.URL, flag)...)
		assert.Equal(t, []any{want.Address, want.OnChain}, []any{opened.Match.Game, opened.OnChain})
	}
}

func newGameOnChain(t *testing.T, node *devnet.Devnet) {
	dir := filepath.Join(t.TempDir(), "hills")
	runText(t, 0, "new", dir)
	command := func(name string, args ...string) *exec.Cmd {
		cmd := exec.CommandContext(t.Context(), name, args...)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "GOPROXY=off", "GOWORK=off")
		return cmd
	}
	succeeds := func(name string, args ...string) []byte {
		output, err := command(name, args...).Output()
		require.NoError(t, err, "%s", output)
		return output
	}
	succeeds("go", "generate", "./...")
	succeeds("go", "build", "-o", "hills", ".")
	demo := finishDemo(t, command("./hills", "demo", "--on-chain", "--json", "--seed", "1", "--rpc", node.URL))
	require.True(t, demo.OnChain)
	requireSettledOnNode(t, node, demo)
	for _, r := range demo.Rounds {
		assert.Len(t, r.Transactions, 1+r.Ticks)
		assert.Less(t, r.TurnGas*uint64(r.Ticks), r.L2Gas)
		succeeds("./hills", "replay", r.Transcript)
	}

	last := demo.Rounds[len(demo.Rounds)-1]
	succeeds("./hills", "prove", last.Transcript, "-o", "proof.json")
	var proved verifyReport
	require.NoError(t, json.Unmarshal(succeeds("./hills", "verify", "proof.json", "--transcript", last.Transcript, "--json"), &proved))
	assert.Equal(t, []any{last.Winner, last.Ticks, last.Seed, demo.Posted}, []any{proved.Winner, proved.Ticks, proved.Seed, proved.Posted})
}
