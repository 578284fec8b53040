package tickproof

import (
	"io/fs"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// The example is a module of its own, so `go test ./...` does not reach it.
func TestShieldExample(t *testing.T) {
	watchCheckout(t)
	for _, command := range []string{"-C examples/shield/game tool tickgen -check", "-C examples/shield test ./..."} {
		out, err := exec.CommandContext(t.Context(), "go", strings.Fields(command)...).CombinedOutput()
		require.NoError(t, err, "go %s\n%s", command, out)
	}
}

// watchCheckout lists every folder, so that the go command forgets a cached pass once any file changes.
func watchCheckout(t *testing.T) {
	require.NoError(t, filepath.WalkDir(".", func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == ".git" && entry.IsDir() {
			return filepath.SkipDir
		}
		return err
	}))
}
