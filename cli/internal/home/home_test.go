package home

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/terms"
)

func claim(t *testing.T, h Home, match terms.MatchID) *Folder {
	t.Helper()
	folder, err := h.Claim(t.Context(), match)
	require.NoError(t, err)
	return folder
}

func TestAMatchIsClaimedOnce(t *testing.T) {
	h, match := Home{t.TempDir()}, terms.MatchID{Instance: terms.RandomFelt()}
	folder := claim(t, h, match)
	_, err := h.Claim(t.Context(), match)
	require.ErrorIs(t, err, os.ErrExist)

	folder.Release()
	require.Equal(t, folder, claim(t, h, match), "an empty folder is given up")

	path, err := folder.SaveTranscript(t.Context(), 0, &sim.Transcript{Game: "any"})
	require.NoError(t, err)
	folder.Release()
	assert.FileExists(t, path)
}

func TestAClaimDeletesOnlyTemporaryFiles(t *testing.T) {
	h := Home{filepath.Join(t.TempDir(), "[odd")}
	folder := claim(t, h, terms.MatchID{Instance: terms.RandomFelt()})
	kept := map[string]bool{".round-0.json4711": false, ".round-1.proof.json4711": false, "round-0.json": true, ".round-0.json.swp": true}
	for name := range kept {
		require.NoError(t, os.WriteFile(filepath.Join(folder.Dir, name), nil, 0o644))
	}
	claim(t, h, terms.MatchID{Instance: terms.RandomFelt()})
	for name, want := range kept {
		_, err := os.Stat(filepath.Join(folder.Dir, name))
		assert.Equal(t, want, err == nil, name)
	}
}
