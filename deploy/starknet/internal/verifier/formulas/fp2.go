package formulas

import (
	"math/big"

	"github.com/consensys/gnark-crypto/ecc/bn254"
	"github.com/consensys/gnark-crypto/ecc/bn254/fp"
)

func constant2(like V, e bn254.E2) fp2 { return fp2{constant(like, e.A0), constant(like, e.A1)} }

// fp2 is re + im·u with u² = -1. A product costs less than two sums, so Karatsuba does not pay.
type fp2 struct{ re, im V }

func (a fp2) add(b fp2) fp2 { return fp2{a.re.Add(b.re), a.im.Add(b.im)} }
func (a fp2) sub(b fp2) fp2 { return fp2{a.re.Sub(b.re), a.im.Sub(b.im)} }
func (a fp2) scale(k V) fp2 { return fp2{a.re.Mul(k), a.im.Mul(k)} }
func (a fp2) norm() V       { return a.re.Mul(a.re).Add(a.im.Mul(a.im)) }
func (a fp2) div(b fp2) fp2 { return a.mulConj(b).scale(b.norm().Inv()) }

func (a fp2) square() fp2 {
	return fp2{a.re.Add(a.im).Mul(a.re.Sub(a.im)), twice(a.re.Mul(a.im))}
}

func (a fp2) mul(b fp2) fp2 {
	return fp2{a.re.Mul(b.re).Sub(a.im.Mul(b.im)), a.re.Mul(b.im).Add(a.im.Mul(b.re))}
}

// mulConj returns a·conj(b).
func (a fp2) mulConj(b fp2) fp2 {
	return fp2{a.re.Mul(b.re).Add(a.im.Mul(b.im)), a.im.Mul(b.re).Sub(a.re.Mul(b.im))}
}

// xi is 9 + u, which is w⁶.
var xi = bn254.E2{A0: fp.NewElement(9), A1: fp.One()}

// frobenius returns the p-th power of a·w^k, divided by w^k.
func (a fp2) frobenius(k int64) fp2 {
	e := new(big.Int).Div(p, big.NewInt(6)) // (p-1)/6
	var factor bn254.E2
	factor.Exp(xi, e.Mul(e, big.NewInt(k)))
	return constant2(a.re, factor).mulConj(a)
}
