package msm

import (
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/consensys/gnark-crypto/ecc/bn254"
	"github.com/consensys/gnark-crypto/ecc/bn254/fr"
	"github.com/consensys/gnark-crypto/ecc/bn254/fr/fft"
	"github.com/consensys/gnark-crypto/utils"
	"github.com/stretchr/testify/require"
)

// everyLength returns seeded scalars of every length and both signs, and those that the split treats specially.
func everyLength() []fr.Element {
	random := rand.New(rand.NewPCG(3, 4))
	scalars := []fr.Element{{}, fr.One(), minusOne, *lambda, *new(fr.Element).Square(lambda), *new(fr.Element).Neg(lambda)}
	for n := big.NewInt(1); n.BitLen() < 300; n.Lsh(n, 1).Add(n, big.NewInt(random.Int64N(2))) {
		k := *new(fr.Element).SetBigInt(n)
		scalars = append(scalars, k, *new(fr.Element).Neg(&k))
	}
	return scalars
}

func TestSplitIsExactAndShort(t *testing.T) {
	for _, k := range everyLength() {
		var parts [2]fr.Element
		for i, h := range split(&k) {
			require.LessOrEqual(t, h.length, 128, k.String())
			for _, limb := range slices.Backward(h.size[:]) {
				parts[i].Mul(&parts[i], new(fr.Element).SetBigInt(new(big.Int).Lsh(big.NewInt(1), 64))).Add(&parts[i], new(fr.Element).SetUint64(limb))
			}
			if h.negative {
				parts[i].Neg(&parts[i])
			}
		}
		require.Equal(t, k, *parts[1].Mul(&parts[1], lambda).Add(&parts[1], &parts[0]))
	}
}

// Each map of points is checked against the same map of their logarithms.
func TestMapsOfPoints(t *testing.T) {
	t.Run("G1", func(t *testing.T) { testMaps(t, G1) })
	t.Run("G2", func(t *testing.T) { testMaps(t, G2) })
}

func testMaps[P comparable](t *testing.T, g *Group[P]) {
	table, err := g.Table(t.Context(), 2000)
	require.NoError(t, err)
	points := func(logs []fr.Element) []P {
		p, err := table.Multiples(t.Context(), logs, func(int) {})
		require.NoError(t, err)
		return p
	}
	scalars := everyLength()

	logs := slices.Concat(scalars, scalars)
	scaled, first, ratio := points(logs), scalars[500], scalars[501]
	require.NoError(t, g.Scale(t.Context(), scaled, &first, &ratio, func(int) {}))
	for i := range logs {
		logs[i].Mul(&logs[i], &first)
		first.Mul(&first, &ratio)
	}
	require.Equal(t, points(logs), scaled)

	logs, domain := slices.Clone(scalars[:64]), fft.NewDomain(64)
	transformed, done := points(logs), 0
	require.NoError(t, g.Transform(t.Context(), transformed, domain.GeneratorInv, domain.CardinalityInv, func(n int) { done += n }))
	domain.FFTInverse(logs, fft.DIF)
	utils.BitReverse(logs)
	require.Equal(t, points(logs), transformed)
	require.Equal(t, Butterflies(64), done)

	var entries []Entry
	logs = slices.Clone(scalars[:40])
	sums := points(logs)
	for i := range 9000 { // more than a block, with sums that are skipped, and terms that cancel
		e := Entry{Sum: uint32(i / 500 * 2), Point: uint32(i / 2 % len(scalars)), Coeff: uint32(1 + i%2)}
		if i%14 == 0 {
			e.Coeff = uint32(i / 14 % len(scalars))
		}
		entries = append(entries, e)
		logs[e.Sum].Add(&logs[e.Sum], new(fr.Element).Mul(&scalars[e.Point], &scalars[e.Coeff]))
	}
	require.NoError(t, g.Combine(t.Context(), sums, points(scalars), entries, scalars))
	require.Equal(t, points(logs), sums)
}

func BenchmarkScale(b *testing.B) {
	b.Run("G1", func(b *testing.B) { benchmarkScale(b, G1, (*bn254.G1Affine).ScalarMultiplication) })
	b.Run("G2", func(b *testing.B) { benchmarkScale(b, G2, (*bn254.G2Affine).ScalarMultiplication) })
}

func benchmarkScale[P comparable](b *testing.B, g *Group[P], theirs func(product, p *P, k *big.Int) *P) {
	points, k := slices.Repeat([]P{g.generator}, 4096), everyLength()[600]
	b.Run("ours", func(b *testing.B) {
		for b.Loop() {
			require.NoError(b, g.Scale(b.Context(), points, &k, &k, func(int) {}))
		}
	})
	b.Run("gnark", func(b *testing.B) {
		for b.Loop() {
			for i := range points {
				theirs(&points[i], &points[i], k.BigInt(new(big.Int)))
			}
		}
	})
}
