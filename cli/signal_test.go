//go:build unix

package cli

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// startUntil starts a command, and returns once it has written a text to stderr. wait returns the rest of that.
func startUntil(t *testing.T, cmd *exec.Cmd, text string) (wait func() (code int, stderr string)) {
	t.Helper()
	pipe, err := cmd.StderrPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	lines := bufio.NewReader(pipe)
	for seen := ""; !strings.Contains(seen, text); {
		line, err := lines.ReadString('\n')
		require.NoError(t, err, "want %q after:\n%s", text, seen)
		seen += line
	}
	return func() (int, string) {
		rest, _ := io.ReadAll(lines)
		_ = cmd.Wait() // the exit code says it all
		return cmd.ProcessState.ExitCode(), string(rest)
	}
}

func TestASignalStopsACommand(t *testing.T) {
	t.Parallel()
	for _, signal := range []os.Signal{syscall.SIGINT, syscall.SIGTERM} {
		home := t.TempDir()
		cmd := exec.CommandContext(t.Context(), "tickproof", "keys", "--chunk-bits", "17", "--home", home)
		wait := startUntil(t, cmd, "making keys")
		require.NoError(t, cmd.Process.Signal(signal))
		code, stderr := wait()
		assert.Equal(t, exitInterrupted, code)
		assert.Contains(t, stderr, "tickproof: interrupted\n")
		assert.Empty(t, leftovers(t, home))
		assert.Empty(t, runJSON[keyList](t, "keys", "list", "--home", home).Keys)
	}
}

func TestASecondSignalEndsWhatTheFirstCannot(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "hang.json")
	require.NoError(t, os.WriteFile(path, []byte(`{"format": 1, "game": "faulty", "seed": 0, "inputs": [[[2]]]}`), 0o644))
	cmd := exec.CommandContext(t.Context(), "games", "replay", path)
	wait := startUntil(t, cmd, "stuck")
	go func() { // the system may merge two signals that come close together
		for cmd.Process.Signal(syscall.SIGINT) == nil {
			time.Sleep(20 * time.Millisecond)
		}
	}()
	code, stderr := wait()
	assert.Equal(t, exitInterrupted, code)
	assert.Empty(t, stderr)
}
