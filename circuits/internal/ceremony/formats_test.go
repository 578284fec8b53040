package ceremony

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/circuits/internal/keyfile"
	"github.com/tickproof/tickproof/internal/fixture"
)

func labelOf(f *File) keyfile.Label {
	record := keyfile.Ceremony{Hash: f.Hash(), Contributions: [2]int{len(f.Phases[0].Contributions), len(f.Phases[1].Contributions)}}
	return keyfile.Label{Game: tiny.Game, Bits: tiny.Bits, Circuit: tiny.Hash, Ceremony: record}
}

// sealPhase gives a phase the contributions that it lacks, and seals it at a path.
func sealPhase(t *testing.T, f *File, path string) *File {
	for len(f.Phases[len(f.Phases)-1].Contributions) < MinContributions {
		f = must(f.Contribute(t.Context(), newPath(t), tiny, "someone", nil))
	}
	return must(f.Seal(t.Context(), path, tiny, beaconValue, nil))
}

// TestWriteFixtures keeps a ceremony of [tiny], which therefore must not change.
func TestWriteFixtures(t *testing.T) {
	fixture.Write(t, "ceremony", func(dir string) {
		ctx := t.Context()
		must(must(Start(ctx, newPath(t), minBits, "a beacon", nil)).Contribute(ctx, filepath.Join(dir, "begun.ceremony"), tiny, "one", nil))

		first := sealPhase(t, must(Start(ctx, newPath(t), tiny.Bits, "the first beacon", nil)), newPath(t))
		last := sealPhase(t, must(first.Begin(ctx, newPath(t), tiny, "the second beacon", nil)), filepath.Join(dir, "sealed.ceremony"))
		_, key, err := last.Verify(ctx, tiny, nil)
		require.NoError(t, err)
		require.NoError(t, os.WriteFile(filepath.Join(dir, "verifying.key"), must(keyfile.NewVerifying(labelOf(last), key)).Encode(), 0o600))
	})
}

func TestAStoredCeremonyGoesOn(t *testing.T) {
	fixture.Each(t, "ceremony", func(t *testing.T, dir string) {
		done := sealPhase(t, must(Read(t.Context(), filepath.Join(dir, "begun.ceremony"))), newPath(t))
		_, _, err := done.Verify(t.Context(), tiny, nil)
		require.NoError(t, err)
		require.Equal(t, "one", done.Phases[0].Contributions[0].Name)
	})
}

func TestAStoredCeremonyGivesTheSameKey(t *testing.T) {
	fixture.Each(t, "ceremony", func(t *testing.T, dir string) {
		last := must(Read(t.Context(), filepath.Join(dir, "sealed.ceremony")))
		requireProves(t, last, tiny)
		_, key, err := last.Verify(t.Context(), tiny, nil)
		require.NoError(t, err)
		stored := must(keyfile.ReadVerifying(bytes.NewReader(must(os.ReadFile(filepath.Join(dir, "verifying.key"))))))
		require.Equal(t, labelOf(last), stored.Label)
		require.Equal(t, stored.Hash, must(keyfile.NewVerifying(stored.Label, key)).Hash)
	})
}
