package tickproof

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/tools/go/packages"
)

const module = "github.com/tickproof/tickproof/"

// layers run from the top down. A folder may import only itself and those after it.
var layers = []string{
	"cmd", "examples", "cli", "host", "games", "prover", "indexer", "internal/matchdir", "internal/record", "deploy", "netplay", "circuits",
	"internal/translate", "internal/subset", "internal/cairosrc", "internal/felts", "terms", "internal/digest",
	"systems", "components", "world", "internal/plan", "sim", "internal/strict", "internal/dburl", "internal/migration", "internal/sqlitefile",
	"internal/httpserve", "internal/guard",
}

func layerOf(path string) int {
	return slices.IndexFunc(layers, func(layer string) bool { return strings.HasPrefix(path+"/", module+layer+"/") })
}

func isInternal(path string) bool { return strings.Contains(path+"/", "/internal/") }

func load(t *testing.T, patterns ...string) []*packages.Package {
	watchCheckout(t)
	loaded, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedImports | packages.NeedDeps}, patterns...)
	require.NoError(t, err)
	require.NotEmpty(t, loaded)
	return loaded
}

func TestImportsRunDownward(t *testing.T) {
	// What no importable package reaches serves only tests and generators.
	importable := slices.DeleteFunc(load(t, "./..."), func(p *packages.Package) bool { return isInternal(p.PkgPath) })
	for p := range packages.Postorder(importable) {
		if !strings.HasPrefix(p.PkgPath, module) {
			continue
		}
		own := layerOf(p.PkgPath)
		require.NotEqual(t, -1, own, "%s is in no layer", p.PkgPath)
		for path := range p.Imports {
			if !strings.HasPrefix(path, module) {
				continue
			}
			other := layerOf(path)
			require.GreaterOrEqual(t, other, own, "%s imports %s", p.PkgPath, path)
			if layers[own] == "games" {
				require.False(t, isInternal(path) && other != own, "%s imports %s, which no outsider can", p.PkgPath, path)
			} else if layers[own] != "cmd" {
				require.NotEqual(t, "games", layers[other], "%s knows a game", p.PkgPath)
			}
		}
	}
}

func TestAGameThatOnlySimulatesLinksNoProverAndNoDatabase(t *testing.T) {
	rules := slices.DeleteFunc(load(t, "./games/..."), func(p *packages.Package) bool { return p.Name == "circuit" })
	for p := range packages.Postorder(rules) {
		require.NotRegexp(t, "gnark|sqlite|database/sql", p.PkgPath)
	}
}
