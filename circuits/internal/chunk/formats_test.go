package chunk

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/circuits/internal/program"
	"github.com/tickproof/tickproof/games/duel"
	"github.com/tickproof/tickproof/internal/fixture"
	"github.com/tickproof/tickproof/world"
)

// systemHashes assembles the program in a folder at a small size, and at its own.
func systemHashes(t *testing.T, dir string) map[int]string {
	compiled := must(program.Parse(must(os.ReadFile(filepath.Join(dir, "program.json")))))
	e, hashes := NewEvaluator(compiled, fixture.Load[*world.Description](t, filepath.Join(dir, "description.json"))), map[int]string{}
	for _, bits := range []int{17, compiled.Bits} {
		hashes[bits] = fmt.Sprintf("%x", must(e.Chunk(bits)).System.Hash())
	}
	return hashes
}

// TestWriteFixtures keeps the duel, which has pools, cells and sets.
func TestWriteFixtures(t *testing.T) {
	fixture.Write(t, "circuit", func(dir string) {
		require.NoError(t, os.WriteFile(filepath.Join(dir, "program.json"), must(os.ReadFile("../../../games/duel/circuit/program.json")), 0o600))
		fixture.Save(t, filepath.Join(dir, "description.json"), must(duel.Game.Describe()))
		fixture.Save(t, filepath.Join(dir, "hashes.json"), systemHashes(t, dir))
	})
}

func TestAStoredProgramGivesTheSameConstraints(t *testing.T) {
	fixture.Each(t, "circuit", func(t *testing.T, dir string) {
		require.Equal(t, fixture.Load[map[int]string](t, filepath.Join(dir, "hashes.json")), systemHashes(t, dir),
			"deployed keys fit no other constraints, so a new way to assemble them needs a new program.Format, beside the old way")
	})
}
