package host

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/internal/promise"
)

func TestPromisedRoutes(t *testing.T) {
	_, description, err := new(Host).api()
	require.NoError(t, err)
	lines, err := promise.OpenAPI(description)
	require.NoError(t, err)
	promise.Hold(t, "../api/host.txt", lines)
}
