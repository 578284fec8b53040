package class

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/NethermindEth/starknet.go/hash"
	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/internal/fixture"
)

func TestWriteFixtures(t *testing.T) {
	fixture.Write(t, "classes", func(dir string) {
		require.NoError(t, os.Mkdir(filepath.Join(dir, "systems"), 0o700))
		for _, name := range []string{"systems.json", "systems/game_time_up" + Extension} {
			data, err := os.ReadFile("../../../examples/starter/game/circuit/cairo/classes/" + name)
			require.NoError(t, err)
			require.NoError(t, os.WriteFile(filepath.Join(dir, name), data, 0o600))
		}
	})
}

func TestStoredClassesCanBeDeclared(t *testing.T) {
	fixture.Each(t, "classes", func(t *testing.T, dir string) {
		c, err := System("game.timeUp", os.DirFS(dir))
		require.NoError(t, err)
		sierra, err := c.Sierra()
		require.NoError(t, err)
		require.Equal(t, c.Hash.Bytes(), hash.ClassHash(sierra).Bytes())
	})
}
