package subset_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/internal/subset"
)

func TestASeatNumberAsTheWinnerIsWarnedOf(t *testing.T) {
	const path = subset.Toolkit + "internal/subset/testdata/winner"
	source, err := subset.Load(t.Context(), "", path)
	require.NoError(t, err)
	warnings := source.NumberedWinners(path)
	require.Len(t, warnings, 2)
	require.Regexp(t, `winner.go:8:27: Round.Winner is a world.ID .* write world.Seat\(0\), and for a draw world.None$`, warnings[0])
	require.Regexp(t, `winner.go:9:27: .* write world.Seat\(1\)`, warnings[1])
}
