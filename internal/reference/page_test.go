package reference

import (
	"flag"
	"go/types"
	"os"
	"strings"
	"testing"
	"text/template"

	"github.com/google/renameio/v2/maybe"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/go/packages"

	"github.com/tickproof/tickproof/games/duel"
	duelcircuit "github.com/tickproof/tickproof/games/duel/circuit"
	"github.com/tickproof/tickproof/games/rink"
	rinkcircuit "github.com/tickproof/tickproof/games/rink/circuit"
)

const (
	root = "../../"
	page = root + "docs/library.md"
)

var update = flag.Bool("update", false, "rewrite docs/library.md")

func TestThePageIsCurrent(t *testing.T) {
	games := []*game{readGame(t, &duel.Game, duelcircuit.Program), readGame(t, &rink.Game, rinkcircuit.Program)}
	layout, err := template.ParseFiles("library.md.tmpl")
	require.NoError(t, err)
	var want strings.Builder
	require.NoError(t, layout.Execute(&want, map[string]any{
		"Games":      games,
		"Components": readSource(t, "components").components(games),
		"Systems":    readSource(t, "systems").systems(),
		"Sim":        readSource(t, "sim").helpers("math.go", "rand.go", "box.go", "box_query.go"),
	}))
	if *update {
		require.NoError(t, maybe.WriteFile(page, []byte(want.String()), 0o644))
	}
	require.Equal(t, want.String(), readPage(t), "docs/library.md is stale; run go generate ./internal/reference")
}

// This asks the type checker, so that it notices whatever the page's own reading of the source passes over.
func TestThePageListsTheWholeLibrary(t *testing.T) {
	text := readPage(t)
	loaded, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedTypes, Dir: root}, "./components", "./systems")
	require.NoError(t, err)
	require.Len(t, loaded, 2)
	for _, pkg := range loaded {
		require.Empty(t, pkg.Errors)
		require.NotEmpty(t, pkg.Types.Scope().Names())
		for _, name := range pkg.Types.Scope().Names() {
			switch object := pkg.Types.Scope().Lookup(name); object.(type) {
			case *types.Func, *types.TypeName:
				listed := strings.Contains(text, "\n| `"+name+"` |") || strings.Contains(text, "\n| `"+name+"(")
				require.True(t, listed || !object.Exported(), "docs/library.md lacks %s.%s", pkg.Name, name)
			}
		}
	}
}

func readPage(t *testing.T) string {
	text, err := os.ReadFile(page)
	require.NoError(t, err)
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}
