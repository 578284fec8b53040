package msm

import (
	"github.com/consensys/gnark-crypto/ecc/bn254"
	"github.com/consensys/gnark-crypto/ecc/bn254/fp"
)

// doubleAllG1 is [addAllG1] with tangents for chords. Neither curve has a point with y = 0.
func doubleAllG1(points, scratch []bn254.G1Affine) {
	runs := fp.One()
	var slope, x fp.Element
	for i := range points {
		p, t := &points[i], &scratch[i]
		if p.Y.IsZero() {
			continue
		}
		x.Square(&p.X)
		add(&t.Y, &x, &x)
		add(&t.Y, &t.Y, &x)
		t.Y.Mul(&t.Y, &runs)
		add(&t.X, &p.Y, &p.Y)
		runs.Mul(&runs, &t.X)
	}
	runs.Inverse(&runs)
	for i := len(points) - 1; i >= 0; i-- {
		p, t := &points[i], &scratch[i]
		if p.Y.IsZero() {
			continue
		}
		slope.Mul(&t.Y, &runs)
		runs.Mul(&runs, &t.X)
		x.Square(&slope)
		subtract(&x, &x, &p.X)
		subtract(&x, &x, &p.X)
		subtract(&t.X, &p.X, &x)
		t.X.Mul(&t.X, &slope)
		subtract(&p.Y, &t.X, &p.Y)
		p.X = x
	}
}

func doubleAllG2(points, scratch []bn254.G2Affine) {
	var runs, slope, x bn254.E2
	runs.SetOne()
	for i := range points {
		p, t := &points[i], &scratch[i]
		if p.Y.IsZero() {
			continue
		}
		x.Square(&p.X)
		t.Y.Double(&x).Add(&t.Y, &x).Mul(&t.Y, &runs)
		runs.Mul(&runs, t.X.Double(&p.Y))
	}
	runs.Inverse(&runs)
	for i := len(points) - 1; i >= 0; i-- {
		p, t := &points[i], &scratch[i]
		if p.Y.IsZero() {
			continue
		}
		slope.Mul(&t.Y, &runs)
		runs.Mul(&runs, &t.X)
		x.Square(&slope).Sub(&x, &p.X).Sub(&x, &p.X)
		t.X.Sub(&p.X, &x).Mul(&t.X, &slope)
		p.Y.Sub(&t.X, &p.Y)
		p.X = x
	}
}

var modulus = fp.Element{p0, p1, p2, p3}

// add is fp's Add without its branch: x − (p − y).
func add(z, x, y *fp.Element) {
	var opposite fp.Element
	subtract(&opposite, &modulus, y)
	subtract(z, x, &opposite)
}
