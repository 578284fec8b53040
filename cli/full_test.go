//go:build full && unix

package cli

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/circuits"
	"github.com/tickproof/tickproof/sim"
)

func finishDemo(t *testing.T, cmd *exec.Cmd) (demo demoReport) {
	t.Helper()
	stdout, err := cmd.Output()
	require.NoError(t, err, "%s", stdout)
	require.NoError(t, json.Unmarshal(stdout, &demo))
	return demo
}

func TestFullSizeDemo(t *testing.T) {
	t.Setenv(bitsVariable, "")
	home := t.TempDir()
	cmd := exec.CommandContext(t.Context(), "tickproof", "demo", "--json", "--home", home)
	start := time.Now()
	demo := finishDemo(t, cmd)
	t.Logf("%v for %+v", time.Since(start), demo.Rounds)
	if runtime.GOOS == "linux" {
		t.Logf("peak memory: %d MiB", cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss>>10)
	}
	requireSettled(t, home, demo)
	rounds := transcripts(t, demo)
	assert.NotEqual(t, rounds[0].Setup, rounds[1].Setup, "the maps rotate")
	assert.Empty(t, leftovers(t, home))

	t.Run("on a devnet", func(t *testing.T) { builtInGamesOnADevnet(t, home) })
}

// TestKilledDemoRunsAgain stops one demo after another in one home, some time after each line of progress.
func TestKilledDemoRunsAgain(t *testing.T) {
	// These chunks are large enough for each stage to last a while.
	const bits = "15"
	for _, signal := range []syscall.Signal{syscall.SIGKILL, syscall.SIGINT} {
		t.Run(signal.String(), func(t *testing.T) {
			home := t.TempDir()
			t.Setenv("TMPDIR", filepath.Join(home, "none")) // so that temporary files are made where the test sees them
			demo := func() *exec.Cmd {
				return exec.CommandContext(t.Context(), "games", "demo", "--json", "--seed", "1", "--chunk-bits", bits, "--home", home)
			}
			stop := func(stage string, delay time.Duration) {
				cmd, where := demo(), fmt.Sprint(delay, " after ", stage)
				wait := startUntil(t, cmd, stage)
				time.Sleep(delay)
				require.NoError(t, cmd.Process.Signal(signal))
				code, stderr := wait()
				if signal == syscall.SIGINT {
					assert.Contains(t, []int{exitInterrupted, 0}, code, "%s: %s", where, stderr)
					assert.Empty(t, leftovers(t, home), where)
				}
				requireWholeFiles(t, home)
			}
			for _, stage := range []string{"building", "making keys", "saving keys"} {
				for _, delay := range []time.Duration{0, 3 * time.Millisecond, 20 * time.Millisecond, 80 * time.Millisecond} {
					for _, keys := range runJSON[keyList](t, "keys", "list", "--home", home).Keys { // made before the signal came
						runJSON[removedKeys](t, "keys", "remove", keys.Circuit.String(), "--home", home)
					}
					stop(stage, delay)
				}
			}
			// From one proof's start, a proof's time leads through saving and settling into the next round.
			proving := time.Duration(finishDemo(t, demo()).Rounds[0].Seconds * float64(time.Second))
			for step := range 16 {
				stop("loading keys", time.Duration(step)*4*time.Millisecond)
				stop("joined", time.Duration(step)*time.Millisecond/2)
				stop("proving", proving*time.Duration(step)/12)
			}
			requireSettled(t, home, finishDemo(t, demo()))
			assert.Empty(t, leftovers(t, home))
			runJSON[keyList](t, "keys", "check", "--home", home)
		})
	}
}

func requireWholeFiles(t *testing.T, home string) {
	t.Helper()
	runJSON[keyList](t, "keys", "list", "--home", home)
	folders, _ := os.ReadDir(filepath.Join(home, "matches")) // there may be none yet
	for _, folder := range folders {
		for round := range 3 {
			name := filepath.Join(home, "matches", folder.Name(), fmt.Sprint("round-", round))
			_, transcriptErr := sim.ReadTranscript(name + ".json")
			_, proofErr := circuits.ReadProof(name + ".proof.json")
			for _, err := range []error{transcriptErr, proofErr} {
				require.True(t, err == nil || os.IsNotExist(err), err)
			}
		}
	}
}
