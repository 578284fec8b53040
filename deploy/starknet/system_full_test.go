//go:build full

package starknet_test

import (
	"maps"
	"os"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/deploy/internal/class"
	"github.com/tickproof/tickproof/deploy/internal/torture"
	"github.com/tickproof/tickproof/internal/subset"
	"github.com/tickproof/tickproof/internal/translate"
)

func TestEveryLibrarySystemGivesGosResults(t *testing.T) { compareLibrary(t, translatedLibrary, 60) }

func TestTortureGivesGosResults(t *testing.T) {
	if err := class.FindTools(); err != nil && os.Getenv("CI") == "" {
		t.Skip(err)
	}
	const path = subset.Toolkit + "deploy/internal/torture"
	source, err := subset.Load(t.Context(), "", path)
	require.NoError(t, err)
	require.Len(t, source.Exported(path), len(torture.Systems))
	n, reasons := componentStart(t), map[string]int{}
	var account sync.Mutex
	t.Run("systems", func(t *testing.T) {
		for _, f := range source.Exported(path) {
			translated := translate.System(source, f)
			t.Run(f.Object.Name(), func(t *testing.T) {
				t.Parallel()
				require.Empty(t, translated.Refused)
				c, err := class.SystemSource("torture_system", translated.Text).Compile(t.Context())
				require.NoError(t, err)
				account.Lock()
				defer account.Unlock()
				maps.Copy(reasons, n.twin(t, torture.Systems[f.Object.Name()], c).compare(t, 480))
			})
		}
	})
	require.Equal(t, []string{
		"", "index out of range", "integer divide by zero", "it?s both, and this is far too", "negative shift amount", "slice bounds out of range",
	}, slices.Sorted(maps.Keys(reasons)))
}
