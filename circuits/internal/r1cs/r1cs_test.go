package r1cs

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/consensys/gnark-crypto/ecc/bn254/fr"
	"github.com/consensys/gnark-crypto/ecc/bn254/fr/poseidon2"
	"github.com/stretchr/testify/require"
)

const limb = 4

// A bench is a builder that remembers the values of its own wires.
type bench struct {
	*Builder
	given map[uint32]fr.Element
}

func newBench(public int) bench { return bench{NewBuilder(public, limb), map[uint32]fr.Element{}} }

func element(n int) (e fr.Element) { return *e.SetInt64(int64(n)) }

func (b bench) input(value fr.Element) Expr {
	w := b.Wires(1)
	b.given[w] = value
	return Wire(w)
}

func (b bench) number(n int) Expr { return b.input(element(n)) }

// anyChallenge stands for a hash: no test's values are chosen to suit it.
var anyChallenge = fr.Element{0x9e3779b97f4a7c15, 0xbf58476d1ce4e5b9, 0x94d049bb133111eb, 0x1234567}

func (b bench) solve() (*System, []fr.Element) {
	s := b.Finish()
	wires := make([]fr.Element, s.Wires)
	for w, value := range b.given {
		wires[w] = value
	}
	s.Solve(wires)
	s.Answer(wires, anyChallenge)
	return s, wires
}

func (b bench) check() error {
	s, wires := b.solve()
	return s.Check(wires)
}

func TestExpressions(t *testing.T) {
	wires := []fr.Element{element(1), element(5), element(-7)}
	x, y := Wire(1), Wire(2)
	sum := y.Plus(x).Plus(x.Times(element(2))).Plus(Int(4))
	require.Equal(t, Expr{{0, element(4)}, {1, element(3)}, {2, element(1)}}, sum)
	require.Equal(t, element(12), sum.Value(wires))
	require.Empty(t, sum.Minus(sum))
	require.Empty(t, sum.Times(element(0)))
	require.Equal(t, Wire(1), x, "an operation changed its operand")

	_, constant := sum.Constant()
	require.False(t, constant)
	value, constant := sum.Minus(y).Minus(x.Times(element(3))).Constant()
	require.True(t, constant)
	require.Equal(t, element(4), value)
}

func TestProductsAreSolvedAndBound(t *testing.T) {
	b := newBench(1)
	x, y := b.number(6), b.number(-7)
	linear := b.Product(Int(3), x, b.Product(y, Int(2), nil))
	require.Zero(t, b.Len(), "a constant factor is free")
	product := b.Product(x, y, linear)
	short := b.Shorten(product.Plus(x))
	b.Publish(0, short.Plus(Int(100)))
	require.Equal(t, 3, b.Len())

	s, wires := b.solve()
	require.NoError(t, s.Check(wires))
	require.Equal(t, element(6*-7+3*6+2*-7+6+100), wires[1])
	for at, want := range map[uint32]string{product[0].Wire: "constraint 0 ", short[0].Wire: "constraint 1 ", 1: "constraint 2 "} {
		lie := slices.Clone(wires)
		lie[at].SetUint64(9)
		require.ErrorContains(t, s.Check(lie), want)
	}
}

func TestCompressIsTheLibrarys(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	values := []fr.Element{element(0), element(1), element(-1), {random.Uint64(), random.Uint64(), random.Uint64(), 77}}
	for _, left := range values {
		for _, right := range values {
			want, err := poseidon2.NewDefaultPermutation().Compress(left.Marshal(), right.Marshal())
			require.NoError(t, err)

			b := newBench(0)
			folded, constant := b.Compress(Const(left), Const(right)).Constant()
			require.True(t, constant)
			require.Equal(t, want, folded.Marshal())
			require.Zero(t, b.Len())

			hash := b.Compress(b.input(left), b.input(right))
			require.Equal(t, 186, b.Len())
			s, wires := b.solve()
			require.NoError(t, s.Check(wires))
			got := hash.Value(wires)
			require.Equal(t, want, got.Marshal())
		}
	}
}

// A wire that could change alone would be the prover's to choose.
func TestOnlyTheMaskIsFree(t *testing.T) {
	b := newBench(1)
	x, y := b.number(3), b.number(9)
	b.Publish(0, b.Compress(x, y))
	b.InTable(x)
	b.Lookup(0, Int(1), x, y, b.Product(x, y, nil))
	b.Lookup(0, b.number(-1), Int(3), y, b.number(27))
	s, wires := b.solve()
	require.NoError(t, s.Check(wires))
	for w := 1; w < s.Wires; w++ {
		lie := slices.Clone(wires)
		lie[w].Add(&lie[w], &wires[0])
		require.Equal(t, w == int(s.Mask), s.Check(lie) == nil, "wire %d", w)
	}
}

// A ceremony's contributors could add one number to every constraint's output. It must break one, whatever the wires.
func TestOneConstraintIsAnIdentity(t *testing.T) {
	s, wires := newBench(0).solve()
	for w := 1; w < len(wires); w++ {
		wires[w].MustSetRandom()
	}
	holding := 0
	for i := range s.Len() {
		a, b, c := s.Constraint(i)
		left, right, out := s.Sum(a, wires), s.Sum(b, wires), s.Sum(c, wires)
		if left.Mul(&left, &right).Equal(&out) {
			holding++
		}
	}
	require.Positive(t, holding)
}

func TestHashTellsSystemsApart(t *testing.T) {
	build := func(public, factor int, more func(bench, Expr, Expr)) [32]byte {
		b := newBench(public)
		x, y := b.number(1), b.number(2)
		b.Constrain(x.Times(element(factor)), y, nil)
		more(b, x, y)
		return b.Finish().Hash()
	}
	nothing := func(bench, Expr, Expr) {}
	require.Equal(t, build(1, 5, nothing), build(1, 5, nothing))
	hashes := map[[32]byte]bool{build(1, 5, nothing): true, build(2, 5, nothing): true, build(1, 6, nothing): true}
	for _, more := range []func(b bench, x, y Expr){
		func(b bench, _, _ Expr) { b.Wires(1) },
		func(b bench, x, y Expr) { b.Constrain(x, y, nil) },
		func(b bench, x, y Expr) { b.Constrain(y, x, nil) },
		func(b bench, x, y Expr) { b.Constrain(x, nil, y) },
		func(b bench, x, _ Expr) { b.InTable(x) },
		func(b bench, _, y Expr) { b.InTable(y) },
		func(b bench, x, y Expr) { b.Lookup(0, x, y) },
	} {
		hashes[build(1, 5, more)] = true
	}
	require.Len(t, hashes, 10)
}
