package api

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/internal/promise"
)

func TestPromisedRoutes(t *testing.T) {
	s := newSite(t, filepath.Join(t.TempDir(), "index.db"))
	s.start()
	lines, err := promise.OpenAPI([]byte(s.get("/openapi.json").body))
	require.NoError(t, err)
	promise.Hold(t, "../../../api/indexer.txt", lines)
}
