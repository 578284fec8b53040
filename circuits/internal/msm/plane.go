package msm

import (
	"github.com/consensys/gnark-crypto/ecc/bn254/fp"

	"github.com/tickproof/tickproof/circuits/internal/quad"
)

// A vector is elements of Fp2, as their real and imaginary parts; or of Fp, as the first part alone.
type vector [2][]quad.Quad

// A plane computes on coordinates: in Fp if its degree is 1, and in Fp2 if it is 2.
type plane struct {
	degree int
	spoilt [batch]bool // the lanes in which invert has met a zero

	scratch [2][stretch]quad.Quad
	norms   [batch / 4]quad.Quad
	tree    [batch / 2]quad.Quad
}

func (*plane) cut(v *[2][batch / 4]quad.Quad, from, to int) vector {
	return vector{v[0][from:to], v[1][from:to]}
}

func (p *plane) sub(z, x, y vector) {
	for part := range p.degree {
		quad.Fp.Sub(z[part], x[part], y[part])
	}
}

func (p *plane) reduce(z vector) {
	for part := range p.degree {
		quad.Fp.Reduce(z[part], z[part])
	}
}

// mul takes a stretch at most. In Fp2 it multiplies sums of two parts, and its parts have widths 2 and 3.
func (p *plane) mul(z, x, y vector) {
	f, n := quad.Fp, len(z[0])
	if p.degree == 1 {
		f.Mul(z[0], x[0], y[0])
		return
	}
	s, t := p.scratch[0][:n], p.scratch[1][:n]
	f.Add(s, x[0], x[1])
	f.Add(t, y[0], y[1])
	f.Mul(s, s, t)
	f.Mul(t, x[1], y[1])
	f.Mul(z[0], x[0], y[0])
	f.Sub(s, s, t)
	f.Sub(z[1], s, z[0])
	f.Sub(z[0], z[0], t)
}

func (p *plane) square(z, x vector) {
	f, n := quad.Fp, len(z[0])
	if p.degree == 1 {
		f.Square(z[0], x[0])
		return
	}
	s, t := p.scratch[0][:n], p.scratch[1][:n]
	f.Add(s, x[0], x[1])
	f.Sub(t, x[0], x[1])
	f.Mul(z[1], x[0], x[1])
	f.Add(z[1], z[1], z[1])
	f.Mul(z[0], s, t)
}

// invert inverts z, with one inversion in all. It leaves width 1, but in a spoilt lane no meaning.
func (p *plane) invert(z vector) {
	f, n := quad.Fp, len(z[0])
	if p.degree == 1 {
		p.invertParts(z[0])
		return
	}
	norms, spare := p.norms[:n], p.tree[:n]
	f.Square(norms, z[0])
	f.Square(spare, z[1])
	f.Add(norms, norms, spare)
	p.invertParts(norms)
	f.Mul(z[0], z[0], norms)
	clear(spare)
	f.Sub(norms, spare, norms)
	f.Mul(z[1], z[1], norms)
}

func (p *plane) invertParts(z []quad.Quad) {
	if invertTree(z, p.tree[:]) {
		return
	}
	one := quad.Fp.Of([4]quad.Element{fp.One(), fp.One(), fp.One(), fp.One()})
	for i := range z {
		var elements [4]quad.Element
		quad.Fp.Store(elements[:], 1, z[i:i+1])
		for lane, e := range elements {
			if e == (quad.Element{}) {
				p.spoilt[4*i+lane] = true
				for limb := range one {
					z[i][limb][lane] = one[limb][lane]
				}
			}
		}
	}
	invertTree(z, p.tree[:])
}

// invertTree inverts the products of z's two halves, and gets the halves' inverses from those.
// If z has a zero, it changes nothing and returns false.
func invertTree(z, spare []quad.Quad) bool {
	f, half := quad.Fp, len(z)/2
	if half == 0 {
		return invertQuad(z)
	}
	low, high, products := z[:half], z[len(z)-half:], spare[:len(z)-half]
	products[len(products)-1] = z[len(products)-1] // the middle one, if there is one
	f.Mul(products[:half], low, high)
	if !invertTree(products, spare[len(products):]) {
		return false
	}
	var block [stretch]quad.Quad
	for at := 0; at < half; at += stretch {
		some := block[:min(stretch, half-at)]
		f.Mul(some, products[at:], high[at:])
		f.Mul(high[at:][:len(some)], products[at:], low[at:])
		copy(low[at:], some)
	}
	copy(z[half:], products[half:])
	return true
}

func invertQuad(z []quad.Quad) bool {
	var e [4]fp.Element
	quad.Fp.Store(quad.Elements(e[:]), 1, z)
	var low, high, all fp.Element
	if all.Mul(low.Mul(&e[0], &e[1]), high.Mul(&e[2], &e[3])).IsZero() {
		return false
	}
	all.Inverse(&all)
	low.Mul(&low, &all)   // 1/e₂e₃
	high.Mul(&high, &all) // 1/e₀e₁
	z[0] = quad.Fp.Of([4]quad.Element{*e[1].Mul(&e[1], &high), *e[0].Mul(&e[0], &high), *e[3].Mul(&e[3], &low), *e[2].Mul(&e[2], &low)})
	quad.Fp.Reduce(z, z)
	return true
}
