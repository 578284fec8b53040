//go:build full && unix

package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/internal/devnet"
)

// TestACeremonyOfThree runs testdata/ceremony. $NODE is a devnet with mainnet's id, and $ACCOUNT and $ACCOUNT_KEY pay on it.
func TestACeremonyOfThree(t *testing.T) {
	node := devnet.Start(t, "--chain-id", "MAINNET")
	address, key := predeployed(t, node, 0)
	params := scripts(t, "testdata/ceremony")
	setup := params.Setup
	params.Setup = func(env *testscript.Env) error {
		env.Setenv("NODE", node.URL)
		env.Setenv("ACCOUNT", address)
		env.Setenv("ACCOUNT_KEY", key)
		return setup(env)
	}
	testscript.Run(t, params)
}

func TestASignalStopsAContribution(t *testing.T) {
	dir := t.TempDir()
	start := filepath.Join(dir, "start")
	runText(t, 0, "ceremony", "init", "--beacon", "round 1", "--chunk-bits", "14", "-o", start)
	cmd := exec.CommandContext(t.Context(), "games", "ceremony", "contribute", start, "--name", "one", "-o", filepath.Join(dir, "next"))
	wait := startUntil(t, cmd, "contributing")
	require.NoError(t, cmd.Process.Signal(syscall.SIGTERM))
	code, stderr := wait()
	assert.Equal(t, exitInterrupted, code)
	assert.Contains(t, stderr, "games: interrupted\n")
	files, err := os.ReadDir(dir)
	require.NoError(t, err)
	assert.Len(t, files, 1)
}
