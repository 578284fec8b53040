package msm

import (
	"context"
	"maps"
	"math/big"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/consensys/gnark-crypto/ecc"
	"github.com/consensys/gnark-crypto/ecc/bn254"
	"github.com/consensys/gnark-crypto/ecc/bn254/fp"
	"github.com/consensys/gnark-crypto/ecc/bn254/fr"
	"github.com/stretchr/testify/require"
)

func small(n int) (e fr.Element) { return *e.SetInt64(int64(n)) }

func full(random *rand.Rand) (e fr.Element) {
	return fr.Element{random.Uint64(), random.Uint64(), random.Uint64(), random.Uint64() >> 4}
}

func fullScalars(n int) []fr.Element {
	random, scalars := rand.New(rand.NewPCG(1, 2)), make([]fr.Element, n)
	for i := range scalars {
		scalars[i] = full(random)
	}
	return scalars
}

// edgeScalars are zero, and those on and beside each power of two, of both signs.
func edgeScalars() []fr.Element {
	scalars, one := []fr.Element{{}}, fr.One()
	for power, i := one, 0; i < fr.Bits; i++ {
		var below, opposite fr.Element
		scalars = append(scalars, power, *below.Sub(&power, &one), *opposite.Neg(&power))
		power.Double(&power)
	}
	return scalars
}

// inBoth runs a test for each group, giving it gnark-crypto's multiples of the generator.
func inBoth(t *testing.T,
	g1 func(*testing.T, *Group[bn254.G1Affine], func([]fr.Element) []bn254.G1Affine),
	g2 func(*testing.T, *Group[bn254.G2Affine], func([]fr.Element) []bn254.G2Affine),
) {
	t.Run("G1", func(t *testing.T) {
		g1(t, G1, func(s []fr.Element) []bn254.G1Affine { return bn254.BatchScalarMultiplicationG1(&generator1, s) })
	})
	t.Run("G2", func(t *testing.T) {
		g2(t, G2, func(s []fr.Element) []bn254.G2Affine { return bn254.BatchScalarMultiplicationG2(&generator2, s) })
	})
}

func TestSubtractIsTheFields(t *testing.T) {
	require.Equal(t, -1, big.Jacobi(big.NewInt(3), fp.Modulus()), "addAllG1 takes x = 0 for infinity")
	one := fp.One()
	edges := []fp.Element{{}, {1}, {0, 1}, {0, 0, 0, 1}, {p0 - 1, p1, p2, p3}, one, *new(fp.Element).Neg(&one)}
	for _, x := range edges {
		for _, y := range edges {
			var got, want fp.Element
			subtract(&got, &x, &y)
			require.Equal(t, *want.Sub(&x, &y), got)
		}
	}
}

func TestDigitsSpellTheScalar(t *testing.T) {
	for width := 1; width <= 17; width++ {
		for _, scalar := range append(edgeScalars(), fullScalars(20)...) {
			n, sum := scalar.Bits(), new(big.Int)
			for w := windows(width) - 1; w >= 0; w-- {
				d := digit(&n, w, width)
				if max(d, -d) > 1<<(width-1) {
					t.Fatalf("digit %d is too large for width %d", d, width)
				}
				sum.Lsh(sum, uint(width)).Add(sum, big.NewInt(int64(d)))
			}
			require.Zero(t, sum.Cmp(scalar.BigInt(new(big.Int))), "width %d", width)
		}
	}
}

func TestAddAllTakesEveryKindOfPair(t *testing.T) { inBoth(t, testAddAll, testAddAll) }

func testAddAll[P comparable](t *testing.T, g *Group[P], multiples func([]fr.Element) []P) {
	var left, right, want []fr.Element
	for a := -3; a <= 3; a++ {
		for b := -3; b <= 3; b++ {
			left, right, want = append(left, small(a)), append(right, small(b)), append(want, small(a+b))
		}
	}
	sums := multiples(left)
	g.addAll(sums, multiples(right))
	require.Equal(t, multiples(want), sums)
}

func TestMultiplesAreTheLibrarys(t *testing.T) { inBoth(t, testMultiples, testMultiples) }

func testMultiples[P comparable](t *testing.T, g *Group[P], multiples func([]fr.Element) []P) {
	scalars := append(edgeScalars(), fullScalars(2*batch)...)
	want := multiples(scalars)
	for count, n := range map[int]int{0: 0, 1: 1, 100: 800, 30000: len(scalars)} {
		table, err := g.Table(t.Context(), count)
		require.NoError(t, err)
		var done atomic.Int64
		got, err := table.Multiples(t.Context(), scalars[:n], func(n int) { done.Add(int64(n)) })
		require.NoError(t, err)
		require.True(t, slices.Equal(want[:n], got), "width %d", table.width)
		require.EqualValues(t, n, done.Load())
	}
}

func TestSumsAreTheLibrarys(t *testing.T) {
	eitherWay(t, func(t *testing.T) { inBoth(t, testSums, testSums) })
}

func testSums[P comparable](t *testing.T, g *Group[P], multiples func([]fr.Element) []P) {
	random := rand.New(rand.NewPCG(3, 4))
	few, edges := fullScalars(3), edgeScalars()
	pools := map[string][]P{
		"distinct":                        multiples(fullScalars(500)),
		"one point":                       multiples(few[:1]),
		"repeated, opposite and infinite": multiples([]fr.Element{small(0), small(1), small(-1), small(2), small(-2)}),
	}
	draws := map[string]func() fr.Element{
		"zero":     func() fr.Element { return small(0) },
		"one":      func() fr.Element { return small(1) },
		"tiny":     func() fr.Element { return small(random.IntN(5) - 2) },
		"skewed":   func() fr.Element { return small(random.IntN(1<<random.IntN(20)) - 3) },
		"repeated": func() fr.Element { return few[random.IntN(len(few))] },
		"edges":    func() fr.Element { return edges[random.IntN(len(edges))] },
		"full":     func() fr.Element { return full(random) },
	}
	for _, kind := range slices.Sorted(maps.Keys(pools)) {
		for _, name := range slices.Sorted(maps.Keys(draws)) {
			for _, n := range []int{0, 1, 2, 3, 16, 17, 200} {
				points, scalars, values, picks := make([]P, n), make([]fr.Element, n), make([]fr.Element, 2*n), make([]uint32, n)
				for i := range n {
					points[i], scalars[i], picks[i] = pools[kind][random.IntN(len(pools[kind]))], draws[name](), uint32(2*(n-i)-1)
					values[picks[i]] = scalars[i]
				}
				want := librarySum(t, points, scalars)
				got, err := g.SumOf(t.Context(), points, picks, valuesOf(values[:n], values[n:]))
				require.NoError(t, err)
				require.Equal(t, want, got, "%d points (%s), %s scalars", n, kind, name)
				got, err = g.Sum(t.Context(), points, scalars)
				require.NoError(t, err)
				require.Equal(t, want, got, "%d points (%s), %s scalars", n, kind, name)
			}
		}
	}
}

func valuesOf(parts ...[]fr.Element) *Values {
	var values Values
	for _, part := range parts {
		values.Append(part)
	}
	return &values
}

func librarySum[P any](t testing.TB, points []P, scalars []fr.Element) (sum P) {
	if len(points) > 0 {
		_, err := any(&sum).(interface {
			MultiExp([]P, []fr.Element, ecc.MultiExpConfig) (*P, error)
		}).MultiExp(points, scalars, ecc.MultiExpConfig{})
		require.NoError(t, err)
	}
	return sum
}

func TestCancelling(t *testing.T) {
	scalars := fullScalars(10)
	table, err := G1.Table(t.Context(), len(scalars))
	require.NoError(t, err)
	points, err := table.Multiples(t.Context(), scalars, func(int) {})
	require.NoError(t, err)

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = G1.Table(ctx, 10)
	require.ErrorIs(t, err, context.Canceled)
	_, err = table.Multiples(ctx, scalars, func(int) {})
	require.ErrorIs(t, err, context.Canceled)
	_, err = G1.Sum(ctx, points, scalars)
	require.ErrorIs(t, err, context.Canceled)
	_, err = G1.SumOf(ctx, points, make([]uint32, len(points)), valuesOf(scalars))
	require.ErrorIs(t, err, context.Canceled)
}

func BenchmarkMultiples(b *testing.B) {
	scalars := fullScalars(1 << 18)
	b.Run("table", func(b *testing.B) {
		for b.Loop() {
			table, err := G1.Table(b.Context(), len(scalars))
			require.NoError(b, err)
			_, err = table.Multiples(b.Context(), scalars, func(int) {})
			require.NoError(b, err)
		}
	})
	b.Run("gnark-crypto", func(b *testing.B) {
		for b.Loop() {
			bn254.BatchScalarMultiplicationG1(&generator1, scalars)
		}
	})
}
