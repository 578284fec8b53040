package sim_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/sim"
)

func TestRounding(t *testing.T) {
	require.EqualValues(t, 256, sim.Scale(8).One())
	require.EqualValues(t, 1, sim.Scale(8).Mul(3, 128))
	require.EqualValues(t, -2, sim.Scale(8).Mul(-3, 128))
	require.EqualValues(t, -1, sim.MulDiv(-3, 128, 256))
	require.EqualValues(t, math.MaxInt32, sim.MulDiv(math.MaxInt32, math.MaxInt32, math.MaxInt32))
	require.Equal(t, []int32{-1, 0, 1, 7, 7}, []int32{sim.Sign(-9), sim.Sign(0), sim.Sign(9), sim.Abs(-7), sim.Abs(7)})
}

func TestLengthRoundsDown(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 2000 {
		part := func() int32 { return int32(random.Uint32()) >> random.IntN(31) / 2 }
		x, y, z := part(), part(), part()
		square, n := int64(x)*int64(x)+int64(y)*int64(y)+int64(z)*int64(z), int64(sim.Length(x, y, z))
		require.True(t, n*n <= square && square < (n+1)*(n+1), "%d, %d, %d", x, y, z)
	}
}

// A guess in floating point is likeliest to be wrong next to a large square.
func TestLengthNextToSquares(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	for range 2000 {
		k := 2 + random.Int32N(1<<15-2)
		n := 2 * k * k // (n, 2k, 0) falls short of n+1 by one in the square
		require.Equal(t, []int32{n, n, n + 1}, []int32{sim.Length(n, 0, 0), sim.Length(n, 2*k, 0), sim.Length(n, 2*k, 1)})
	}
	require.Zero(t, sim.Length(0, 0, 0))
	require.EqualValues(t, math.MaxInt32, sim.Length(math.MaxInt32, 0, 0))
	require.EqualValues(t, math.MaxInt32, sim.Length(math.MinInt32, 1, 1), "too long")
	require.Zero(t, sim.Length(math.MinInt32, math.MinInt32, 0), "so long that its square wraps")
}

func TestDrawCoversItsRange(t *testing.T) {
	r, counts := sim.Rand{State: math.MaxUint32}, map[int32]int{}
	for range 5000 {
		counts[r.Draw(-2, 2)]++
	}
	require.Len(t, counts, 5)
	for n := int32(-2); n <= 2; n++ {
		require.InDelta(t, 1000, counts[n], 150)
	}
}

func TestBordersTouchButDoNotOverlap(t *testing.T) {
	a := sim.Box{W: 4, H: 4}
	for _, b := range []sim.Box{{X: 4, W: 1, H: 1}, {Y: 4, W: 1, H: 1}, {X: -1, W: 1, H: 1}, {Y: -1, W: 1, H: 1}} {
		require.True(t, a.Touches(b))
		require.False(t, a.Overlaps(b))
	}
	require.True(t, a.Overlaps(sim.Box{X: 3, Y: 3, W: 9, H: 9}))
	require.False(t, a.Touches(sim.Box{X: 5}))
}

func TestQueriesMeanTouches(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for range 2000 {
		shift := []int{28, 28, 0}[random.IntN(3)] // mostly small, to meet borders; else large enough to wrap
		number := func() int32 { return int32(random.Uint32()) >> shift }
		box := func() sim.Box { return sim.Box{X: number(), Y: number(), W: number(), H: number()} }
		var boxes sim.Boxes
		for range random.IntN(33) {
			boxes.Add(box())
		}
		query, got := box(), []sim.Box{}
		for at := (sim.Cursor{}); boxes.Next(&at, query); {
			got = append(got, at.Box)
		}
		want := slices.DeleteFunc(append([]sim.Box{}, boxes.All()...), func(b sim.Box) bool { return !b.Touches(query) })
		require.Equal(t, want, got)
		require.Equal(t, len(want) > 0, boxes.Touch(query))
	}
}

func TestQueriesReachEachPlaceAndNoFurther(t *testing.T) {
	var boxes sim.Boxes
	require.False(t, boxes.Touch(sim.Box{}), "an unused place is not a box")
	for n := int32(1); n <= 32; n++ {
		last := sim.Box{X: 10 * n, Y: -n, W: 1, H: 2}
		boxes.Add(last)
		require.True(t, boxes.Touch(last))
		require.False(t, boxes.Touch(sim.Box{}))

		var at sim.Cursor
		require.False(t, boxes.Next(&at, sim.Box{}))
		require.True(t, boxes.Next(&at, last))
		require.False(t, boxes.Next(&at, sim.Box{Y: -99, W: 999, H: 999}), "the others are behind the cursor")
		require.Equal(t, last, at.Box, "a search that finds nothing leaves the cursor")
	}
}

func TestSurroundCoversTheEdgesAndBeyond(t *testing.T) {
	var edges sim.Boxes
	edges.Surround(sim.Box{W: 5, H: 4}, 2)
	for x := int32(-2); x <= 7; x++ {
		for y := int32(-2); y <= 6; y++ {
			require.Equal(t, x <= 0 || x >= 5 || y <= 0 || y >= 4, edges.Touch(sim.Box{X: x, Y: y}), "%d, %d", x, y)
		}
	}
}

func TestHashIsSHA256OfLittleEndianWords(t *testing.T) {
	require.Equal(t, "ad47ab1aede0a7b8af007a36d82ccbbee709bec1066af6f44fed82bd2cb490ed", sim.HashValues([]int64{1, -2}).String())
}
