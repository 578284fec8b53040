package duel

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// WebAssembly reports inlined functions differently, which must not make the generated tick look stale.
func TestWebAssemblyReachesTheSameStates(t *testing.T) {
	if _, err := exec.LookPath("node"); err != nil {
		require.Empty(t, os.Getenv("CI"), "CI must have node, to run WebAssembly: %v", err)
		t.Skip("needs node, to run WebAssembly")
	}
	root, err := exec.CommandContext(t.Context(), "go", "env", "GOROOT").Output()
	require.NoError(t, err)
	binary := filepath.Join(t.TempDir(), "duel.wasm")
	build := exec.CommandContext(t.Context(), "go", "test", "-c", "-o", binary)
	build.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	out, err := build.CombinedOutput()
	require.NoError(t, err, "%s", out)

	const pinned = "TestBotRoundsEndInPinnedStates"
	runner := filepath.Join(strings.TrimSpace(string(root)), "lib", "wasm", "wasm_exec_node.js")
	run := exec.CommandContext(t.Context(), "node", runner, binary, "-test.v", "-test.run", pinned)
	run.Env = []string{} // the runner has room for only a few kilobytes of arguments and environment
	out, err = run.CombinedOutput()
	require.NoError(t, err, "%s", out)
	require.Contains(t, string(out), "--- PASS: "+pinned)
}
