package formulas

import (
	"math/big"

	"github.com/consensys/gnark-crypto/ecc/bn254"
	"github.com/consensys/gnark-crypto/ecc/bn254/fp"

	"github.com/tickproof/tickproof/deploy/starknet/internal/verifier/arith"
)

// The shape of a sum of multiples.
const (
	LadderSteps = 16 // in one call of [G1Ladder]
	ShiftBits   = 32 // the doublings of [G1Shift]
	Wires       = 5  // the public inputs and the commitment's challenge
)

const degenerate = "degenerate sum of points"

// Lambda and beta are matching cube roots of one: Lambda·(x, y) = (beta·x, y).
var Lambda, beta = func() (*big.Int, fp.Element) {
	lambda := new(big.Int).Exp(big.NewInt(5), new(big.Int).Div(r, big.NewInt(3)), r)
	var q bn254.G1Affine
	return lambda, q.ScalarMultiplicationBase(lambda).X // the generator has x = 1
}()

// Offset returns a point whose logarithm nobody knows. A sum that passes by way of one meets an
// exceptional case only if it ends at infinity, or if its terms were made from the offset.
func Offset(name string) bn254.G1Affine {
	a, err := bn254.HashToG1([]byte(name), []byte("tickproof"))
	if err != nil {
		panic(err) // only for a domain of over 255 bytes
	}
	return a
}

// g1 is an affine point. Every exceptional case divides by zero, so it refuses and never misleads.
type g1 struct{ x, y V }

func toG1(v []V) g1       { return g1{v[0], v[1]} }
func (a g1) values() []V  { return []V{a.x, a.y} }
func (a g1) neg() g1      { return g1{a.x, small(a.x, 0).Sub(a.y)} }
func (a g1) slope(b g1) V { return a.y.Sub(b.y).Mul(a.x.Sub(b.x).Inv()) }
func (a g1) add(b g1) g1  { return a.third(a.slope(b), b.x) }

func (a g1) double() g1 {
	return a.third(a.x.Mul(a.x).Mul(constant(a.x, threeHalves)).Mul(a.y.Inv()), a.x)
}

// third returns a + b, given the slope between them and b's x.
func (a g1) third(slope, bx V) g1 {
	x := slope.Mul(slope).Sub(a.x).Sub(bx)
	return g1{x, slope.Mul(a.x.Sub(x)).Sub(a.y)}
}

// doubleAdd returns (a + b) + a without computing the y of a + b.
func (a g1) doubleAdd(b g1) g1 {
	first := a.slope(b)
	x := a.third(first, b.x).x
	return a.third(twice(a.y).Mul(a.x.Sub(x).Inv()).Sub(first), x)
}

// G1Check refuses a point off the curve. G1 has no cofactor.
var G1Check = &arith.Func{
	Name: "g1_check", Doc: "Panics unless a is on the curve.", Modulus: p,
	In: []port{value("a", 2)}, Out: []port{zero("G1 point off the curve", 1)},
	Body: func(in [][]V) [][]V {
		a := toG1(in[0])
		return [][]V{{a.y.Mul(a.y).Sub(a.x.Mul(a.x).Mul(a.x)).Sub(small(a.x, 3))}}
	},
}

// G1Add adds two points.
var G1Add = &arith.Func{
	Name: "g1_add", Doc: "Returns a + b, for a other than b and -b.", Modulus: p, Undefined: degenerate,
	In: []port{value("a", 2), value("b", 2)}, Out: []port{value("sum", 2)},
	Body: func(in [][]V) [][]V { return [][]V{toG1(in[0]).add(toG1(in[1])).values()} },
}

// G1Difference subtracts by way of an offset, so that opposite points need no case of their own.
var G1Difference = &arith.Func{
	Name: "g1_difference", Doc: "Returns a - b, for a other than b.", Modulus: p, Undefined: degenerate,
	In: []port{value("a", 2), value("b", 2)}, Out: []port{value("difference", 2)},
	Body: func(in [][]V) [][]V {
		a, b, offset := toG1(in[0]), toG1(in[1]), Offset("DETOUR")
		detour := g1{constant(a.x, offset.X), constant(a.x, offset.Y)}
		return [][]V{a.add(detour).add(b.neg()).add(detour.neg()).values()}
	},
}

// G1Images multiplies two points by Lambda, which leaves each y alone.
var G1Images = &arith.Func{
	Name: "g1_images", Doc: "Returns the x of lambda times each of two points, given their x.", Modulus: p,
	In: []port{value("x", 2)}, Out: []port{value("images", 2)},
	Body: func(in [][]V) [][]V {
		root := constant(in[0][0], beta)
		return [][]V{{in[0][0].Mul(root), in[0][1].Mul(root)}}
	},
}

// G1Shift doubles a point ShiftBits times, which costs less than as many steps of the ladder.
var G1Shift = &arith.Func{
	Name: "g1_shift", Doc: "Returns 2^32 times a.", Modulus: p, Undefined: degenerate,
	In: []port{value("a", 2)}, Out: []port{value("shifted", 2)},
	Body: func(in [][]V) [][]V {
		a := toG1(in[0])
		for range ShiftBits {
			a = a.double()
		}
		return [][]V{a.values()}
	},
}

// G1Table adds each subset of four points to a start. Bit i of an entry's index selects point i.
var G1Table = &arith.Func{
	Name: "g1_table", Doc: "Appends start plus each subset of a, b, c and d, but for the empty one.",
	Modulus: p, Undefined: degenerate,
	In: []port{value("start", 2), value("a", 2), value("b", 2), value("c", 2), value("d", 2)}, Out: []port{table(15)},
	Body: func(in [][]V) [][]V {
		entries := toG1(in[0]).values()
		for _, point := range in[1:] {
			for i := range len(entries) / 2 {
				entries = append(entries, toG1(entries[2*i:]).add(toG1(point)).values()...)
			}
		}
		return [][]V{entries[2:]}
	},
}

// G1Ladder does acc = 2·acc + entry for LadderSteps entries of a table.
var G1Ladder = &arith.Func{
	Name: "g1_ladder", Doc: "Doubles acc and adds a digit's entry, for each of the last 16 digits, last first.",
	Modulus: p, Undefined: degenerate,
	In: []port{value("acc", 2), table(LadderSteps)}, Out: []port{value("next", 2)},
	Body: func(in [][]V) [][]V {
		acc := toG1(in[0])
		for i := range LadderSteps {
			acc = acc.doubleAdd(toG1(in[1][2*i:]))
		}
		return [][]V{acc.values()}
	},
}

// Blend folds one more claim's wires into the weighted sum.
var Blend = &arith.Func{
	Name: "blend", Doc: "Returns acc + (a + b * lambda) * (wires - first) modulo r, for the weight [a, b].", Modulus: r,
	In:  []port{value("acc", Wires), value("wires", Wires), value("first", Wires), value("weight", 2)},
	Out: []port{value("sum", Wires)},
	Body: func(in [][]V) [][]V {
		a, b := in[3][0], in[3][1]
		weight := a.Add(b.Mul(b.Const(Lambda)))
		var sums []V
		for i, acc := range in[0] {
			sums = append(sums, acc.Add(weight.Mul(in[1][i].Sub(in[2][i]))))
		}
		return [][]V{sums}
	},
}
