//go:build full

package circuits

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

const keyTestStoreVariable = "TICKPROOF_TEST_KEY_STORE"

func keyTestLarger() *Circuit { return keyTestCircuit("powers", 12) }

// keyTestChild returns this test in another process, where it asks for keys and prints its progress.
func keyTestChild(t *testing.T, store KeyStore) *exec.Cmd {
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), keyTestStoreVariable+"="+store.Dir)
	return child
}

func keyTestActAsChild(t *testing.T) bool {
	dir := os.Getenv(keyTestStoreVariable)
	if dir != "" {
		keys, err := KeyStore{dir}.Keys(t.Context(), keyTestLarger(), func(stage string, _, _ int) { fmt.Println(stage) })
		require.NoError(t, err)
		fmt.Println(keys.VerifyingKey().Hash())
	}
	return dir != ""
}

func TestKeysSurviveAKillAtEveryStep(t *testing.T) {
	if keyTestActAsChild(t) {
		return
	}
	c, interrupted := keyTestLarger(), 0
	for steps, more := 1, true; more; steps++ {
		store := KeyStore{t.TempDir()}
		child := keyTestChild(t, store)
		out, err := child.StdoutPipe()
		require.NoError(t, err)
		require.NoError(t, child.Start())
		lines := bufio.NewScanner(out)
		for range steps {
			more = lines.Scan() && lines.Text() != "PASS"
		}
		require.NoError(t, child.Process.Kill())
		_ = child.Wait() // it was killed, unless it had just finished

		if _, err := os.Stat(entry{store.Dir, c.hash, 0}.scratch()); err == nil {
			interrupted++
		}
		keyTestProve(t, keyTestKeys(t, store, c), 1000)
		leftovers, err := filepath.Glob(filepath.Join(store.Dir, "*"+scratchSuffix))
		require.NoError(t, err)
		require.Empty(t, leftovers)
	}
	require.Positive(t, interrupted)
}

func TestProcessesGetTheSameKeys(t *testing.T) {
	if keyTestActAsChild(t) {
		return
	}
	store := KeyStore{t.TempDir()}
	outputs, children := make([]strings.Builder, 3), make([]*exec.Cmd, 3)
	for i := range children {
		children[i] = keyTestChild(t, store)
		children[i].Stdout = &outputs[i]
		require.NoError(t, children[i].Start())
	}
	for _, child := range children {
		require.NoError(t, child.Wait())
	}
	key, err := store.VerifyingKey(keyTestLarger())
	require.NoError(t, err)
	makers := 0
	for i := range outputs {
		require.Contains(t, outputs[i].String(), key.Hash().String())
		if strings.Contains(outputs[i].String(), "making keys") {
			makers++
		}
	}
	require.Equal(t, 1, makers)
}
