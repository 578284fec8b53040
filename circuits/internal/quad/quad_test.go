package quad

import (
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/consensys/gnark-crypto/ecc/bn254/fp"
	"github.com/stretchr/testify/require"
)

// A field is tested against integers.
type field struct {
	*Field
	*testing.T
	p      *big.Int
	random *rand.Rand
}

func inBoth(t *testing.T, test func(f field)) {
	if !Available {
		t.Skip("it needs AVX2 and FMA")
	}
	for name, f := range map[string]*Field{"Fp": Fp, "Fr": Fr} {
		t.Run(name, func(t *testing.T) { test(field{f, t, integer(f.words), rand.New(rand.NewPCG(1, 2))}) })
	}
}

func integer(e Element) *big.Int {
	n := new(big.Int)
	for _, word := range slices.Backward(e[:]) {
		n.Lsh(n, 64).Or(n, new(big.Int).SetUint64(word))
	}
	return n
}

const samples = 1000 // quads

// draw returns numbers of a width and height. Their limbs are mostly at the limit, and often all of one sign.
func (f field) draw(width, height float64) []Quad {
	x := make([]Quad, samples)
	for i := range 4 * samples {
		kind := f.random.IntN(4)
		for j := range limbs {
			limit := width * 0x1p43
			if j == limbs-1 {
				limit = min(limit, height*(f.modulus[j][0]-1))
			}
			share := []float64{1, -1, float64(f.random.IntN(3) - 1), 2*f.random.Float64() - 1}[kind]
			x[i/4][j][i%4] = math.Trunc(limit * share * (1 - f.random.Float64()/1000))
		}
	}
	return x
}

func held(x []Quad, i int) *big.Int {
	n := new(big.Int)
	for _, limb := range slices.Backward(x[i/4][:]) {
		n.Lsh(n, limbBits).Add(n, big.NewInt(int64(limb[i%4])))
	}
	return n
}

// require checks what z holds, and its width and height.
func (f field) require(z []Quad, width, height float64, want func(i int) *big.Int) {
	f.Helper()
	for i := range 4 * len(z) {
		got := held(z, i)
		if gap := new(big.Int).Sub(got, want(i)); gap.Mod(gap, f.p).Sign() != 0 {
			f.Fatalf("element %d is wrong", i)
		}
		if h, _ := new(big.Rat).SetFrac(got, f.p).Float64(); math.Abs(h) > height*1.0001 {
			f.Fatalf("element %d has height %g; want at most %g", i, h, height)
		}
		for _, limb := range z[i/4] {
			if l := limb[i%4]; l != math.Trunc(l) || math.Abs(l) > width*0x1p43*1.0001 {
				f.Fatalf("element %d has limb %g; want an integer within width %g", i, l, width)
			}
		}
	}
}

func (f field) product(x, y *big.Int) *big.Int {
	overRadix := new(big.Int).ModInverse(new(big.Int).Lsh(big.NewInt(1), limbs*limbBits), f.p)
	return overRadix.Mul(overRadix, x).Mul(overRadix, y)
}

func TestArithmeticIsExactUpToItsBounds(t *testing.T) {
	inBoth(t, func(f field) {
		z := make([]Quad, samples)
		for _, size := range [][4]float64{{1, 0.5, 1, 0.5}, {44, 900, 1, 600}, {1, 600, 44, 900}, {14, 1600, 3, 500}, {6.6, 900, 6.6, 900}} {
			x, y := f.draw(size[0], size[1]), f.draw(size[2], size[3])
			f.Mul(z, x, y)
			f.require(z, 1, 5+1.25*size[0]*size[2]+size[1]*size[3]/1350, func(i int) *big.Int { return f.product(held(x, i), held(y, i)) })
			f.Add(z, x, y)
			f.require(z, size[0]+size[2], size[1]+size[3], func(i int) *big.Int { return new(big.Int).Add(held(x, i), held(y, i)) })
			f.Sub(z, x, y)
			f.require(z, size[0]+size[2], size[1]+size[3], func(i int) *big.Int { return new(big.Int).Sub(held(x, i), held(y, i)) })
		}
		x := f.draw(6.6, 900)
		copy(z, x)
		f.Square(z, z)
		f.require(z, 1, 60+900*900/1350, func(i int) *big.Int { return f.product(held(x, i), held(x, i)) })
		x = f.draw(50, 950)
		f.Reduce(z, x)
		f.require(z, 1, 0.5, func(i int) *big.Int { return held(x, i) })
	})
}

func TestButterflies(t *testing.T) {
	inBoth(t, func(f field) {
		x, y, twiddles := f.draw(22, 450), f.draw(22, 450), f.draw(1, 0.5)
		const at = 7
		twiddle := held(twiddles, at)
		u, v := slices.Clone(x), slices.Clone(y)
		f.Fork(u, v, twiddles, at)
		f.require(u, 23, 483, func(i int) *big.Int { return new(big.Int).Add(held(x, i), f.product(twiddle, held(y, i))) })
		f.require(v, 23, 483, func(i int) *big.Int { return new(big.Int).Sub(held(x, i), f.product(twiddle, held(y, i))) })
		u, v = slices.Clone(x), slices.Clone(y)
		f.Join(u, v, twiddles, at)
		f.require(u, 1, 0.5, func(i int) *big.Int { return new(big.Int).Add(held(x, i), held(y, i)) })
		f.require(v, 1, 61, func(i int) *big.Int { return f.product(twiddle, new(big.Int).Sub(held(y, i), held(x, i))) })
	})
}

func TestLoadAndStore(t *testing.T) {
	inBoth(t, func(f field) {
		last := f.words
		last[0]--
		elements := []Element{{}, {1}, last, {math.MaxUint64, math.MaxUint64, math.MaxUint64, 1<<61 - 1}}
		for len(elements) < 404 {
			elements = append(elements, Element{f.random.Uint64(), f.random.Uint64(), f.random.Uint64(), f.random.Uint64N(last[3])})
		}
		spaced, picks := make([]Element, 3*len(elements)), make([]Pick, len(elements))
		for i, at := range f.random.Perm(len(elements)) {
			spaced[3*at], picks[i] = elements[i], Pick(2*at+f.random.IntN(2))
		}
		z, stored := make([]Quad, len(elements)/4), make([]Element, len(elements))
		f.Load(z, spaced, 3, picks)
		f.require(z, 2, 256, func(i int) *big.Int { return new(big.Int).Lsh(integer(elements[i]), 8) })
		f.Store(stored, 1, z)
		require.Equal(f.T, elements, stored)

		f.LoadSigned(z, spaced, 3, picks)
		f.Store(stored, 1, z)
		for i := range elements {
			want := integer(elements[i])
			if picks[i]&1 == 1 {
				want.Neg(want).Mod(want, f.p)
			}
			require.Zero(f.T, want.Cmp(integer(stored[i])), "element %d", i)
		}
	})
}

func BenchmarkMul(b *testing.B) {
	const n = 256
	perElement := func(b *testing.B) { b.ReportMetric(float64(b.Elapsed())/float64(n*b.N), "ns/element") }
	b.Run("quad", func(b *testing.B) {
		if !Available {
			b.Skip("it needs AVX2 and FMA")
		}
		x := slices.Repeat(Fp.folds[:1], n/4)
		for b.Loop() {
			Fp.Mul(x, x, x)
		}
		perElement(b)
	})
	b.Run("gnark-crypto", func(b *testing.B) {
		x := slices.Repeat([]fp.Element{fp.NewElement(3)}, n)
		for b.Loop() {
			for i := range x {
				x[i].Mul(&x[i], &x[i])
			}
		}
		perElement(b)
	})
}
