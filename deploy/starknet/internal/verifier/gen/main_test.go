package main

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestTheCommittedCairoIsFresh(t *testing.T) {
	for path, want := range crates() {
		got, err := os.ReadFile(filepath.Join("../../../../contracts", path))
		require.NoError(t, err)
		require.True(t, bytes.Equal(want, got), "%s is stale: run go generate ./deploy/starknet/internal/verifier", path)
	}
}
