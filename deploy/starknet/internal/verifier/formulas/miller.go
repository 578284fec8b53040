package formulas

import (
	"github.com/consensys/gnark-crypto/ecc/bn254"
	"github.com/consensys/gnark-crypto/ecc/bn254/fp"

	"github.com/tickproof/tickproof/deploy/starknet/internal/verifier/arith"
)

// both is a polynomial's value at z and at -z. Fp12 is Fp[w]/(w¹² - 18w⁶ + 82), and w → -w is
// its conjugation over Fp6.
type both struct{ plus, minus V }

func around(even, odd V) both { return both{even.Add(odd), even.Sub(odd)} }
func (a both) conj() both     { return both{a.minus, a.plus} }

// mul treats the empty value as one.
func (a both) mul(b both) both {
	if a.plus == nil {
		return b
	}
	return both{a.plus.Mul(b.plus), a.minus.Mul(b.minus)}
}

type g2 struct{ x, y fp2 }

func toG2(v []V) g2      { return g2{fp2{v[0], v[1]}, fp2{v[2], v[3]}} }
func (a g2) values() []V { return []V{a.x.re, a.x.im, a.y.re, a.y.im} }
func (a g2) psi() g2     { return g2{a.x.frobenius(2), a.y.frobenius(3)} }

// walk is one pair's Miller loop in progress.
type walk struct {
	t            g2
	y, xz, z3, u V // for the G1 point (x, y): y, x·z, z³ and z⁶-9
	f            both
}

// line multiplies f by the line through t with this slope, and returns the sum of t and the
// point on that line whose x is given.
func (w *walk) line(slope, x fp2) g2 {
	c := slope.mul(w.t.x).sub(w.t.y)
	odd := c.re.Add(c.im.Mul(w.u)).Mul(w.z3).Sub(slope.re.Add(slope.im.Mul(w.u)).Mul(w.xz))
	w.f = w.f.mul(around(w.y, odd))
	x = slope.square().sub(w.t.x).sub(x)
	return g2{x, c.sub(slope.mul(x))}
}

// slope is that of the chord from t to sign·q.
func (w *walk) slope(q g2, sign int8) fp2 {
	if sign < 0 {
		return w.t.y.add(q.y).div(w.t.x.sub(q.x))
	}
	return w.t.y.sub(q.y).div(w.t.x.sub(q.x))
}

var threeHalves = func() fp.Element {
	e := fp.NewElement(3)
	e.Halve()
	return e
}()

// step sets t to 2t + digit·q.
func (w *walk) step(q g2, digit int8) {
	if w.f.plus != nil {
		w.f = w.f.mul(w.f)
	}
	t := w.t
	if digit == 0 {
		k := t.y.norm().Inv().Mul(constant(t.x.re, threeHalves))
		w.t = w.line(t.x.square().mulConj(t.y).scale(k), t.x)
		return
	}
	first := w.slope(q, digit)
	x := w.line(first, q.x).x
	run := t.x.sub(x)
	w.t = w.line(t.y.mulConj(run).scale(twice(run.norm().Inv())).sub(first), x)
}

// finish adds ψ(q) and -ψ²(q), and returns t + ψ³(q) by coordinates. The map
// 6x+2 + ψ - ψ² + ψ³ has a degree prime to the twist's cofactor, so this is zero only on G2.
func (w *walk) finish(q g2) []V {
	q1 := q.psi()
	q2 := q1.psi()
	q3 := q2.psi()
	w.t = w.line(w.slope(q1, 1), q1.x)
	w.t = w.line(w.slope(q2, -1), q2.x)
	return g2{w.t.x.sub(q3.x), w.t.y.add(q3.y)}.values()
}

// G2Check refuses a point off the twist. [Lines] checks the subgroup.
var G2Check = &arith.Func{
	Name: "g2_check", Doc: "Panics unless q is on the twist.", Modulus: p,
	In: []port{value("q", 4)}, Out: []port{zero("G2 point off the curve", 2)},
	Body: func(in [][]V) [][]V {
		q, three := toG2(in[0]), fp.NewElement(3)
		var b bn254.E2
		b.Inverse(&xi).MulByElement(&b, &three)
		off := q.y.square().sub(q.x.square().mul(q.x)).sub(constant2(q.x.re, b))
		return [][]V{{off.re, off.im}}
	},
}

// Distinct refuses two points of a key that are equal or opposite. It compares in the field,
// because a packed coordinate has many forms.
var Distinct = &arith.Func{
	Name: "distinct", Doc: "Panics if a is b or -b.", Modulus: p, Undefined: "key lets anyone forge",
	In: []port{value("a", 4), value("b", 4)}, Out: []port{value("inverse", 1)},
	Body: func(in [][]V) [][]V { return [][]V{{toG2(in[0]).x.sub(toG2(in[1]).x).norm().Inv()}} },
}

const outside = "G2 point outside the subgroup"

// Lines runs a pair's whole Miller loop. Its steps are the same multiples of every point of G2, and
// none is exceptional, so a division by zero also shows that q is outside the subgroup.
var Lines = &arith.Func{
	Name: "lines", Doc: "Multiplies each segment's product by the lines of (a, q). Panics unless q, a point of the twist, is in G2.",
	Modulus: p, Undefined: outside,
	In:  []port{value("a", 2), value("q", 4), value("zs", 3), stream("src", 2*len(Segments))},
	Out: []port{zero(outside, 4), stream("dst", 2*len(Segments))},
	Body: func(in [][]V) [][]V {
		a, q, z, z2, u := toG1(in[0]), toG2(in[1]), in[2][0], in[2][1], in[2][2]
		w := walk{t: q, y: a.y, xz: a.x.Mul(z), z3: z.Mul(z2), u: u}
		var products, end []V
		for i, segment := range Segments {
			w.f = both{}
			for _, digit := range segment {
				w.step(q, digit)
			}
			if i == len(Segments)-1 {
				end = w.finish(q)
			}
			f := w.f.mul(both{in[3][2*i], in[3][2*i+1]})
			products = append(products, f.plus, f.minus)
		}
		return [][]V{end, products}
	},
}
