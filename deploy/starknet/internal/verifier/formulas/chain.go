package formulas

import (
	"math/big"
	"slices"

	"github.com/consensys/gnark-crypto/ecc"

	"github.com/tickproof/tickproof/deploy/starknet/internal/verifier/arith"
)

// Loop is 6x+2, the length of the optimal ate loop.
var Loop, _ = new(big.Int).SetString("29793968203157093288", 10)

// A Segment is the run of loop digits between two hinted values. The last one also holds the two
// Frobenius lines.
type Segment []int8

// Segments cuts the loop so that hints cost least for five pairs: a cut costs six coefficients and
// some plumbing, and the highest degree of any segment sets the length of the quotient.
var Segments = func() (best []Segment) {
	const lineDegree, cutCost, degreeCost = 9 * 5, 18, 1
	digits := make([]int8, 66)
	digits = digits[:ecc.NafDecomposition(Loop, digits)-1]
	slices.Reverse(digits)
	bestCost := 1 << 30
	for limit := 150; limit < 1000; limit++ {
		cuts, degree := []Segment{nil}, 11
		for _, d := range digits {
			growth := lineDegree + int(d*d)*(lineDegree+11)
			if 2*degree+growth > limit {
				cuts, degree = append(cuts, nil), 11
			}
			cuts[len(cuts)-1], degree = append(cuts[len(cuts)-1], d), 2*degree+growth
		}
		if degree+2*lineDegree+3*11 > limit {
			cuts = append(cuts, nil)
		}
		if cost := cutCost*len(cuts) + degreeCost*limit; cost < bestCost {
			best, bestCost = cuts, cost
		}
	}
	return best
}()

// torus stands for 1 + g₀w + g₁w³ + g₂w⁵, an element of Fp12*/Fp6*. It cannot be zero, and its
// conjugate is its inverse.
type torus [3]fp2

func toTorus(v []V) torus { return torus{{v[0], v[1]}, {v[2], v[3]}, {v[4], v[5]}} }

func (g torus) frobenius() torus {
	return torus{g[0].frobenius(1), g[1].frobenius(3), g[2].frobenius(5)}
}

func (g torus) at(zs []V) both {
	z, z2, u := zs[0], zs[1], zs[2]
	s := g[2].scale(z2).add(g[1]).scale(z2).add(g[0])
	return around(small(z, 1), s.re.Add(s.im.Mul(u)).Mul(z))
}

// Powers returns z, z² and z⁶-9, which is the image of u.
var Powers = &arith.Func{
	Name: "powers", Doc: "Returns z, z^2 and z^6 - 9.", Modulus: p,
	In: []port{value("z", 1)}, Out: []port{value("zs", 3)},
	Body: func(in [][]V) [][]V {
		z := in[0][0]
		z2 := z.Mul(z)
		return [][]V{{z, z2, z2.Mul(z2).Mul(z2).Sub(small(z, 9))}}
	},
}

// Seeds starts each segment's product with everything but the lines: the hinted value before it,
// squared and multiplied by d as the digits say, times the conjugate of the hinted value after it.
// The first hint is the residue witness d. The last segment ends with fixed·d^(p - p² + p³).
var Seeds = &arith.Func{
	Name: "seeds", Doc: "Starts each segment's product, at z and -z, from the hints.", Modulus: p,
	In:  []port{value("zs", 3), stream("fixed", 6), stream("hints", 6*len(Segments))},
	Out: []port{stream("dst", 2*len(Segments))},
	Body: func(in [][]V) [][]V {
		zs := in[0]
		hint := func(i int) both { return toTorus(in[2][6*i:]).at(zs) }
		d := hint(0)
		d1 := toTorus(in[2]).frobenius()
		d2 := d1.frobenius()
		tail := toTorus(in[1]).at(zs).mul(d1.at(zs)).mul(d2.at(zs).conj()).mul(d2.frobenius().at(zs))
		var products []V
		for i, segment := range Segments {
			h := hint(i)
			for _, digit := range segment {
				if h = h.mul(h); digit > 0 {
					h = h.mul(d)
				} else if digit < 0 {
					h = h.mul(d.conj())
				}
			}
			if i < len(Segments)-1 {
				h = h.mul(hint(i + 1).conj())
			} else {
				h = h.mul(tail)
			}
			products = append(products, h.plus, h.minus)
		}
		return [][]V{products}
	},
}

// Horner appends six coefficients to a polynomial evaluation.
var Horner = &arith.Func{
	Name: "horner", Doc: "Takes six steps of Horner's rule at x.", Modulus: p,
	In: []port{value("acc", 1), value("x", 1), stream("coefficients", 6)}, Out: []port{value("next", 1)},
	Body: func(in [][]V) [][]V {
		acc := in[0][0]
		for _, c := range in[2] {
			acc = acc.Mul(in[1][0]).Add(c)
		}
		return [][]V{{acc}}
	},
}

// Close checks that every segment's product H lies in Fp6, all at once:
// Σ mixⁱ·(Hᵢ(z) - Hᵢ(-z)) = z·q(z²)·(z¹² - 18z⁶ + 82).
var Close = &arith.Func{
	Name: "close", Doc: "Panics unless the mixed odd parts of the products are q times the modulus.", Modulus: p,
	In:  []port{value("zs", 3), value("mix", 1), value("q", 1), stream("src", 2*len(Segments))},
	Out: []port{zero("pairing check failed", 1)},
	Body: func(in [][]V) [][]V {
		z, u, h := in[0][0], in[0][2], in[3]
		sum := h[0].Sub(h[1])
		for i := 2; i < len(h); i += 2 {
			sum = sum.Mul(in[1][0]).Add(h[i].Sub(h[i+1]))
		}
		return [][]V{{sum.Sub(z.Mul(in[2][0]).Mul(u.Mul(u).Add(small(z, 1))))}}
	},
}
