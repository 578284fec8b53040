package groth

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestQuick(t *testing.T) {
	f := newFixture(t, 10)
	require.NoError(t, Verify(f.vk, f.proof, f.public))
	require.NoError(t, CheckKey(f.vk))
	require.NoError(t, f.pk.Check(t.Context(), f.vk))
}
