package contracts_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/circuits/generate"
	"github.com/tickproof/tickproof/components"
	"github.com/tickproof/tickproof/deploy/contracts"
	"github.com/tickproof/tickproof/world"
)

type (
	Fuel  struct{ Left int32 }
	Cargo struct{ Tons uint8 }

	state[Own any] struct {
		Players [1]struct {
			components.Command
			Own Own
		}
		Round world.Round
	}
)

func game[Own any]() world.Definition {
	return &world.Game[state[Own], struct{}, components.Command]{Name: "haul"}
}

func ExampleGenerate() {
	files := map[string][]byte{}
	if err := contracts.Generate(files, game[Fuel](), "cairo"); err != nil {
		panic(err)
	}
	for _, path := range slices.Sorted(maps.Keys(files)) {
		fmt.Println(filepath.ToSlash(path))
	}
	// Output:
	// cairo/Scarb.toml
	// cairo/cairo_project.toml
	// cairo/classes/README.md
	// cairo/src/contracts_test_fuel_8ef1af34984a.cairo
	// cairo/src/lib.cairo
	// cairo/src/storage.cairo
}

func TestGenerateRemovesOnlyWhatItWrote(t *testing.T) {
	t.Setenv("PATH", "")
	root := t.TempDir()
	dir := filepath.Join(root, "game", "cairo")
	write := func(game world.Definition) []contracts.Contract {
		files := generate.Files{}
		require.NoError(t, contracts.Generate(files, game, dir))
		require.NoError(t, files.Write())
		require.Empty(t, files.Stale())
		found, projects, err := contracts.Find(root)
		require.NoError(t, err)
		require.Equal(t, 1, projects)
		return found
	}
	fuel := write(game[Fuel]())
	require.Len(t, fuel, 1)
	require.True(t, fuel[0].Stale)
	require.ErrorContains(t, fuel[0].Compile(t.Context()), "starknet-compile is not on PATH")

	mine := filepath.Join(dir, "src", "mine.cairo")
	require.NoError(t, os.WriteFile(mine, []byte("// By hand.\n"), 0o600))
	require.NoError(t, os.WriteFile(fuel[0].Path, nil, 0o600))
	cargo := write(game[Cargo]())
	require.Len(t, cargo, 1)
	require.Contains(t, cargo[0].Name, "cargo")
	require.NoFileExists(t, fuel[0].Path)
	require.FileExists(t, mine)

	require.Empty(t, write(game[components.Health]()))
}
