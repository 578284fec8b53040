package felts

import (
	"math/big"
	"slices"
	"testing"

	"github.com/NethermindEth/juno/core/felt"
	"github.com/consensys/gnark-crypto/ecc/bn254/fp"
	"github.com/stretchr/testify/require"
)

func TestEveryCoordinateHasATopBelowEight(t *testing.T) {
	var starts []*big.Int
	for top := range uint64(8) {
		start := fp.NewElement(top)
		starts = append(starts, start.Mul(&start, topUnit).BigInt(new(big.Int)))
	}
	slices.SortFunc(starts, (*big.Int).Cmp)
	for i, next := range append(starts[1:], fp.Modulus()) {
		require.LessOrEqual(t, new(big.Int).Sub(next, starts[i]).BitLen(), 251)
	}
}

func TestWordsPutTheLowHalfFirst(t *testing.T) {
	require.Equal(t, []*felt.Felt{Number(2), Number(1), Number(4), Number(3)}, Words([]byte{15: 1, 31: 2, 47: 3, 63: 4}))
}

func FuzzPack(f *testing.F) {
	f.Add([]byte{0})
	f.Add(slices.Repeat([]byte{0xff, 0x21, 0x80}, 100))
	f.Add(new(fp.Element).SetInt64(-1).Marshal())
	f.Add(new(big.Int).Lsh(big.NewInt(1), 251).Bytes())
	f.Fuzz(func(t *testing.T, data []byte) {
		var coordinates []fp.Element
		for word := range slices.Chunk(data, fp.Bytes) {
			coordinates = append(coordinates, *new(fp.Element).SetBytes(word))
		}
		packed := Pack(coordinates)
		for len(coordinates)%Group != 0 {
			coordinates = append(coordinates, fp.Element{})
		}
		require.Equal(t, coordinates, Unpack(packed))
	})
}
