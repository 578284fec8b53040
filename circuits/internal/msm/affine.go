package msm

import (
	"math/bits"

	"github.com/consensys/gnark-crypto/ecc/bn254"
	"github.com/consensys/gnark-crypto/ecc/bn254/fp"
)

// addAllG1 costs six multiplications a pair, and one inversion.
//
// The first pass turns each term into its chord's run, and its rise times all earlier runs. The
// second goes back with the inverse of all runs, which leaves each slope. A pair with no chord
// is added on the spot and marked by a run of zero.
func addAllG1(sums, terms []bn254.G1Affine) {
	runs := fp.One()
	for i := range sums {
		s, t := &sums[i], &terms[i]
		if t.X.IsZero() || s.X.IsZero() || s.X.Equal(&t.X) { // no point of the curve has x = 0
			s.Add(s, t)
			t.X.SetZero()
			continue
		}
		subtract(&t.X, &t.X, &s.X)
		subtract(&t.Y, &t.Y, &s.Y)
		t.Y.Mul(&t.Y, &runs)
		runs.Mul(&runs, &t.X)
	}
	runs.Inverse(&runs)
	var slope, x fp.Element
	for i := len(sums) - 1; i >= 0; i-- {
		s, t := &sums[i], &terms[i]
		if t.X.IsZero() {
			continue
		}
		slope.Mul(&t.Y, &runs)
		runs.Mul(&runs, &t.X)
		x.Square(&slope)
		subtract(&x, &x, &t.X)
		subtract(&x, &x, &s.X)
		subtract(&x, &x, &s.X)
		subtract(&t.X, &s.X, &x)
		t.X.Mul(&t.X, &slope)
		subtract(&s.Y, &t.X, &s.Y)
		s.X = x
	}
}

// addAllG2 is addAllG1 over Fp2. A generic body would pay an indirect call for each operation.
func addAllG2(sums, terms []bn254.G2Affine) {
	var runs, slope, x bn254.E2
	runs.SetOne()
	for i := range sums {
		s, t := &sums[i], &terms[i]
		if t.IsInfinity() || s.IsInfinity() || s.X.Equal(&t.X) {
			s.Add(s, t)
			t.X.SetZero()
			continue
		}
		t.X.Sub(&t.X, &s.X)
		t.Y.Sub(&t.Y, &s.Y).Mul(&t.Y, &runs)
		runs.Mul(&runs, &t.X)
	}
	runs.Inverse(&runs)
	for i := len(sums) - 1; i >= 0; i-- {
		s, t := &sums[i], &terms[i]
		if t.X.IsZero() {
			continue
		}
		slope.Mul(&t.Y, &runs)
		runs.Mul(&runs, &t.X)
		x.Square(&slope).Sub(&x, &t.X).Sub(&x, &s.X).Sub(&x, &s.X)
		t.X.Sub(&s.X, &x).Mul(&t.X, &slope)
		s.Y.Sub(&t.X, &s.Y)
		s.X = x
	}
}

// The limbs of the base field's modulus.
const (
	p0 = 0x3c208c16d87cfd47
	p1 = 0x97816a916871ca8d
	p2 = 0xb85045b68181585d
	p3 = 0x30644e72e131a029
)

// subtract is fp's Sub without its branch, which is mispredicted half of the time.
func subtract(z, x, y *fp.Element) {
	d0, borrow := bits.Sub64(x[0], y[0], 0)
	d1, borrow := bits.Sub64(x[1], y[1], borrow)
	d2, borrow := bits.Sub64(x[2], y[2], borrow)
	d3, borrow := bits.Sub64(x[3], y[3], borrow)
	mask := -borrow
	m0, m1, m2, m3 := p0&mask, p1&mask, p2&mask, p3&mask
	d0, carry := bits.Add64(d0, m0, 0)
	d1, carry = bits.Add64(d1, m1, carry)
	d2, carry = bits.Add64(d2, m2, carry)
	d3, _ = bits.Add64(d3, m3, carry)
	z[0], z[1], z[2], z[3] = d0, d1, d2, d3
}
