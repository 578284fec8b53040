package starknet

import (
	"maps"
	"os"
	"regexp"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/deploy/starknet/internal/abi"
	"github.com/tickproof/tickproof/terms"
)

func TestEveryRefusalOfTheContractHasItsError(t *testing.T) {
	source, err := os.ReadFile("../contracts/world/src/errors.cairo")
	require.NoError(t, err)
	onChain, err := os.ReadFile("../contracts/turns/src/errors.cairo")
	require.NoError(t, err)
	var reasons []string
	for _, found := range regexp.MustCompile(`= '(.*)';`).FindAllStringSubmatch(string(source)+string(onChain), -1) {
		reasons = append(reasons, found[1])
	}
	require.ElementsMatch(t, reasons, slices.Collect(maps.Keys(refusals)))
}

func TestEarlierChunks(t *testing.T) {
	light, heavy := abi.Layout{Words: lightWords}, abi.Layout{Words: lightWords + 1}
	for chunks, want := range map[int][2]int{
		0: {0, 0}, 4: {0, 0}, 5: {0, 4}, 8: {0, 7}, 9: {8, 8}, 12: {8, 8}, 13: {8, 12}, 16: {8, 15}, 17: {16, 16},
	} {
		require.Equal(t, want, [2]int{earlierChunks(chunks, light), earlierChunks(chunks, heavy)}, "%d chunks", chunks)
	}
}

func FuzzCursor(f *testing.F) {
	for _, seed := range []deploy.Cursor{position{7, 3, terms.NewFelt(9), terms.NewFelt(8)}.cursor(), "7-3-0x9-0x8", "-1-1-0x", "yesterday"} {
		f.Add(string(seed))
	}
	f.Fuzz(func(t *testing.T, text string) {
		if p, err := parseCursor(deploy.Cursor(text)); err != nil {
			require.ErrorIs(t, err, deploy.ErrBadCursor)
		} else {
			require.EqualValues(t, text, p.cursor())
		}
	})
}
