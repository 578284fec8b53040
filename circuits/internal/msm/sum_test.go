package msm

import (
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/consensys/gnark-crypto/ecc/bn254/fr"
	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/circuits/internal/quad"
)

// eitherWay runs a test as this processor would, and as one without AVX2 would.
func eitherWay(t *testing.T, test func(*testing.T)) {
	t.Run("native", test)
	if quad.Available {
		defer func() { quad.Available = true }()
		quad.Available = false
		t.Run("portable", test)
	}
}

func TestRecodingSpellsTheScalar(t *testing.T) {
	scalars := append(edgeScalars(), fullScalars(20)...)
	scalars = append(scalars, *new(fr.Element).SetBigInt(new(big.Int).Rsh(fr.Modulus(), 1)))
	points := multiplesOf(t, G1, fullScalars(len(scalars)))
	for width := narrowest; width <= widest; width++ {
		digits, err := G1.recode(t.Context(), points, scalars, width)
		require.NoError(t, err)
		base := small(1 << width)
		for i, scalar := range scalars {
			var sum fr.Element
			for window := len(digits) - 1; window >= 0; window-- {
				d := small(int(digits[window][i]))
				sum.Mul(&sum, &base).Add(&sum, &d)
				require.LessOrEqual(t, max(int(digits[window][i]), -int(digits[window][i])), 1<<(width-1))
			}
			require.Equal(t, scalar, sum, "width %d", width)
		}
	}
}

func multiplesOf[P comparable](t testing.TB, g *Group[P], scalars []fr.Element) []P {
	table, err := g.Table(t.Context(), len(scalars))
	require.NoError(t, err)
	points, err := table.Multiples(t.Context(), scalars, func(int) {})
	require.NoError(t, err)
	return points
}

func TestLongSums(t *testing.T) {
	eitherWay(t, func(t *testing.T) { inBoth(t, testLongSums, testLongSums) })
}

// testLongSums has several batches, runs of every length, and points that meet themselves and their opposites.
func testLongSums[P comparable](t *testing.T, g *Group[P], multiples func([]fr.Element) []P) {
	const n = (longestRun + 1) * batch
	random := rand.New(rand.NewPCG(5, 6))
	logs := append(fullScalars(500), small(0), small(1), small(-1), small(2))
	pool, distinct := multiples(logs), fullScalars(2*batch)
	points, scalars, picks := make([]P, n), make([]fr.Element, n), make([]uint32, n)
	var want fr.Element
	for i := range points {
		at := random.IntN(len(pool))
		points[i], scalars[i], picks[i] = pool[at], distinct[random.IntN(1+random.IntN(len(distinct)))>>random.IntN(3)], uint32(i)
		want.Add(&want, new(fr.Element).Mul(&logs[at], &scalars[i]))
	}
	got, err := g.SumOf(t.Context(), points, picks, valuesOf(scalars))
	require.NoError(t, err)
	require.Equal(t, multiples([]fr.Element{want})[0], got)
}

func BenchmarkSum(b *testing.B) {
	scalars := fullScalars(1 << 18)
	points := multiplesOf(b, G1, scalars)
	b.Run("ours", func(b *testing.B) {
		for b.Loop() {
			_, err := G1.Sum(b.Context(), points, scalars)
			require.NoError(b, err)
		}
	})
	b.Run("gnark-crypto", func(b *testing.B) {
		for b.Loop() {
			librarySum(b, points, scalars)
		}
	})
}
