package formulas

import (
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/consensys/gnark-crypto/ecc/bn254"
	"github.com/consensys/gnark-crypto/ecc/bn254/fr"
	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/deploy/starknet/internal/verifier/arith"
	"github.com/tickproof/tickproof/internal/digest"
)

// multiple returns k times G1's generator, as gnark-crypto computes it.
func multiple(k int64) []V { return bigMultiple(big.NewInt(k)) }

func bigMultiple(k *big.Int) []V {
	var a bn254.G1Affine
	a.ScalarMultiplicationBase(k.Mod(k, r))
	return arith.Fp(a.X, a.Y)
}

func multiple2(k int64) []V {
	var q bn254.G2Affine
	q.ScalarMultiplicationBase(new(big.Int).Mod(big.NewInt(k), r))
	return arith.Fp(q.X.A0, q.X.A1, q.Y.A0, q.Y.A1)
}

func run(t *testing.T, f *arith.Func, in ...[]V) []V {
	t.Helper()
	out, err := f.Run(in...)
	require.NoError(t, err)
	return out[0]
}

func fails(t *testing.T, want string, f *arith.Func, in ...[]V) {
	t.Helper()
	_, err := f.Run(in...)
	require.EqualError(t, err, want)
}

func TestG1AgreesWithGnark(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	next := func() int64 { return random.Int64N(1<<30) + 1 }
	for range 10 {
		a, b := next(), next()
		run(t, G1Check, multiple(a))
		require.Equal(t, multiple(a+b), run(t, G1Add, multiple(a), multiple(b)))
		require.Equal(t, multiple(a-b), run(t, G1Difference, multiple(a), multiple(b)))
		require.Equal(t, multiple(2*a), run(t, G1Difference, multiple(a), multiple(-a)))
		require.Equal(t, multiple(a<<ShiftBits), run(t, G1Shift, multiple(a)))

		images := run(t, G1Images, []V{multiple(a)[0], multiple(b)[0]})
		for i, k := range []int64{a, b} {
			require.Equal(t, bigMultiple(new(big.Int).Mul(Lambda, big.NewInt(k))), []V{images[i], multiple(k)[1]})
		}

		entries := run(t, G1Table, multiple(a), multiple(b), multiple(2*b), multiple(4*b), multiple(8*b))
		for i := range int64(15) {
			require.Equal(t, multiple(a+(i+1)*b), entries[2*i:2*i+2])
		}

		var picked []V
		want := a
		for range LadderSteps {
			k := next()
			picked, want = append(picked, multiple(k)...), 2*want+k
		}
		require.Equal(t, multiple(want), run(t, G1Ladder, multiple(a), picked))
	}
}

func TestExceptionalSumsFailAndNeverMislead(t *testing.T) {
	fails(t, degenerate, G1Add, multiple(5), multiple(5))
	fails(t, degenerate, G1Add, multiple(5), multiple(-5))
	fails(t, degenerate, G1Difference, multiple(5), multiple(5))
	for _, first := range []int64{5, -5, -10} {
		picked := multiple(first)
		for range LadderSteps - 1 {
			picked = append(picked, multiple(1000)...)
		}
		fails(t, degenerate, G1Ladder, multiple(5), picked)
	}
}

func TestChecks(t *testing.T) {
	fails(t, "G1 point off the curve", G1Check, []V{multiple(5)[0], multiple(6)[1]})
	run(t, G2Check, multiple2(5))
	for i := range 4 {
		q := multiple2(5)
		q[i] = multiple2(6)[i]
		fails(t, "G2 point off the curve", G2Check, q)
	}
	run(t, Distinct, multiple2(5), multiple2(6))
	fails(t, "key lets anyone forge", Distinct, multiple2(5), multiple2(5))
	fails(t, "key lets anyone forge", Distinct, multiple2(5), multiple2(-5))
}

func scalars(numbers ...int64) (values []V) {
	for _, n := range numbers {
		values = append(values, small(arith.Scalar{}, n))
	}
	return values
}

func TestBlend(t *testing.T) {
	got := run(t, Blend, scalars(1, 2, 3, 4, 5), scalars(7, 0, 9, -1, 6), scalars(7, 1, 2, 3, 0), scalars(10, 20))
	for i, difference := range []int64{0, -1, 7, -4, 6} {
		want := new(big.Int).Mul(Lambda, big.NewInt(20*difference))
		require.Equal(t, arith.Scalar{}.Const(want.Add(want, big.NewInt(10*difference+int64(i)+1))), got[i])
	}
}

func TestCompressIsTheLedgersHash(t *testing.T) {
	left, right := fr.Element{}, *new(fr.Element).SetInt64(-1)
	for range 20 {
		want := digest.Native(left, right)
		require.Equal(t, []V{arith.Scalar{E: want}}, run(t, Compress, []V{arith.Scalar{E: left}, arith.Scalar{E: right}}))
		left, right = right, want
	}
}
