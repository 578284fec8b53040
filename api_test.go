package tickproof

import (
	"go/types"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/tools/go/packages"

	"github.com/tickproof/tickproof/internal/promise"
)

func TestPromisedGoAPI(t *testing.T) {
	var paths []string
	for _, p := range load(t, "./...") {
		if p.Name != "main" && !isInternal(p.PkgPath) && !strings.HasPrefix(p.PkgPath, module+"examples/") {
			paths = append(paths, p.PkgPath)
		}
	}
	loaded, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedTypes}, paths...)
	require.NoError(t, err)
	var public []*types.Package
	for _, p := range loaded {
		require.Empty(t, p.Errors)
		public = append(public, p.Types)
	}
	promise.Hold(t, "api/go.txt", promise.Go(strings.TrimSuffix(module, "/"), public))
}
