package arith

import (
	"math/big"

	"github.com/consensys/gnark-crypto/ecc/bn254/fp"
)

// A Poly is a polynomial modulo p, lowest coefficient first, with no leading zero. On constants it
// is plain field arithmetic. With X in place of the challenge, the verifier's own code yields the
// polynomials that the hints are made from.
type Poly []fp.Element

// X is the indeterminate.
var X = Poly{{}, fp.One()}

// Fp lifts field elements to constant polynomials.
func Fp(es ...fp.Element) []V {
	vs := make([]V, len(es))
	for i, e := range es {
		vs[i] = Poly{e}.trim()
	}
	return vs
}

// At returns the coefficient of X^i.
func (a Poly) At(i int) (e fp.Element) {
	if i < len(a) {
		e = a[i]
	}
	return e
}

func (a Poly) trim() Poly {
	for len(a) > 0 && a[len(a)-1].IsZero() {
		a = a[:len(a)-1]
	}
	return a
}

func (a Poly) zip(b Poly, op func(z, x, y *fp.Element) *fp.Element) V {
	out := make(Poly, max(len(a), len(b)))
	for i := range out {
		x, y := a.At(i), b.At(i)
		op(&out[i], &x, &y)
	}
	return out.trim()
}

// Add returns a + b.
func (a Poly) Add(b V) V { return a.zip(b.(Poly), (*fp.Element).Add) }

// Sub returns a − b.
func (a Poly) Sub(b V) V { return a.zip(b.(Poly), (*fp.Element).Sub) }

// Mul returns a·v.
func (a Poly) Mul(v V) V {
	b := v.(Poly)
	out := make(Poly, len(a)+len(b))
	var t fp.Element
	for i := range a {
		for j := range b {
			out[i+j].Add(&out[i+j], t.Mul(&a[i], &b[j]))
		}
	}
	return out.trim()
}

// Inv returns 1/a, for a constant a.
func (a Poly) Inv() V {
	if len(a) != 1 {
		panic(errInverse)
	}
	return Poly{*new(fp.Element).Inverse(&a[0])}
}

// Const returns k modulo p.
func (Poly) Const(k *big.Int) V { return Poly{*new(fp.Element).SetBigInt(k)}.trim() }

// DivMod divides by the monic polynomial m.
func (a Poly) DivMod(m Poly) (quo, rem Poly) {
	rem = append(rem, a...)
	quo = make(Poly, max(0, len(a)-len(m)+1))
	var t fp.Element
	for i := len(quo) - 1; i >= 0; i-- {
		quo[i] = rem[i+len(m)-1]
		for j := range m {
			rem[i+j].Sub(&rem[i+j], t.Mul(&quo[i], &m[j]))
		}
	}
	return quo, rem.trim()
}
