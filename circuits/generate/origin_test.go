package generate

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestOnlyANewerProgramIsNotReplaced(t *testing.T) {
	path := filepath.Join(t.TempDir(), "program.json")
	require.NoError(t, checkReplaceable(path))
	for _, text := range []string{"", "<<<<<<< HEAD", `{"format": 1}`} {
		require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
		require.NoError(t, checkReplaceable(path), text)
	}
	require.NoError(t, os.WriteFile(path, []byte(`{"format": 99, "tick": []}`), 0o600))
	require.ErrorContains(t, checkReplaceable(path), path+": it has format 99, and this release reads up to 1")
}
