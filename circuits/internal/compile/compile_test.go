package compile

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/circuits/internal/front"
	"github.com/tickproof/tickproof/circuits/internal/program"
	"github.com/tickproof/tickproof/circuits/internal/testgames/orchard"
	"github.com/tickproof/tickproof/internal/subset"
)

func TestRecordedRoundsDecideTheBudgets(t *testing.T) {
	game, err := Describe(&orchard.Game)
	require.NoError(t, err)
	source, err := subset.Load(t.Context(), "", reflect.TypeFor[orchard.State]().PkgPath())
	require.NoError(t, err)
	circuit, err := front.Compile(source, game)
	require.NoError(t, err)
	folder := t.TempDir()
	tune := func() (*program.Program, error) {
		return Tune(circuit, &orchard.Game, folder, func(warning error) { t.Error(warning) })
	}
	apples := func() int {
		p, err := tune()
		require.NoError(t, err)
		i := slices.IndexFunc(p.Tables, func(table *program.Table) bool { return strings.HasPrefix(table.Row.Name, "Apples") })
		return slices.Max(p.Tables[i].Usage)
	}
	require.NoError(t, os.WriteFile(filepath.Join(folder, "README.md"), []byte("no round"), 0o600))
	require.Positive(t, apples(), "the bots shake the tree")

	setup, err := orchard.Game.Setup(0)
	require.NoError(t, err)
	still, err := orchard.Game.Record(setup, 3, 1, slices.Repeat([][]int64{make([]int64, 9)}, 50)) // past the round's end
	require.NoError(t, err)
	require.NoError(t, still.WriteFile(filepath.Join(folder, "still.JSON")))
	require.Zero(t, apples(), "nobody does in the recorded round")

	still.Game = "vineyard"
	require.NoError(t, still.WriteFile(filepath.Join(folder, "other.json")))
	_, err = tune()
	require.ErrorContains(t, err, "other.json")
}
