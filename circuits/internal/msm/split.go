package msm

import (
	"encoding/binary"
	"math/big"
	"math/bits"

	"github.com/consensys/gnark-crypto/ecc"
	"github.com/consensys/gnark-crypto/ecc/bn254"
	"github.com/consensys/gnark-crypto/ecc/bn254/fp"
	"github.com/consensys/gnark-crypto/ecc/bn254/fr"
)

// λ and ω are cube roots of one. A point times λ is the point with its x times ω in G1, and times ω² in G2.
var (
	lambda, _ = new(fr.Element).SetString("4407920970296243842393367215006156084916469457145843978461")
	omega, _  = new(fp.Element).SetString("2203960485148121921418603742825762020974279258880205651966")
	omega2    = new(fp.Element).Square(omega)
	minusOne  = *new(fr.Element).SetInt64(-1)
)

func timesLambdaG1(product, p *bn254.G1Affine) {
	product.X.Mul(&p.X, omega)
	product.Y = p.Y
}

func timesLambdaG2(product, p *bn254.G2Affine) {
	product.X.MulByElement(&p.X, omega2)
	product.Y = p.Y
}

// A half is a signed number of about half a scalar's length, or less.
type half struct {
	size     number
	length   int // of size, in bits
	negative bool
}

// split returns a and b such that k = a + bλ. For a short k, or the opposite of one, b is zero.
// gnark-crypto's SplitScalar would leave copies of a secret all over the heap.
func split(k *fr.Element) [2]half {
	whole := signed(k)
	var a, b fr.Element
	for i := range lattice {
		steps := highProduct(&whole.size, &lattice[i].perUnit)
		b.Sub(&b, steps.Mul(&steps, &lattice[i].step))
	}
	if whole.negative {
		b.Neg(&b)
	}
	a.Sub(k, a.Mul(&b, lambda)) // which makes the split exact, however b was rounded
	return [2]half{signed(&a), signed(&b)}
}

var order = func() (n number) {
	n = minusOne.Bits()
	n[0]++
	return n
}()

// signed returns k or its opposite, whichever is smaller. A random sign would make a branch a poor guess.
func signed(k *fr.Element) (h half) {
	h.size = k.Bits()
	var opposite number
	var borrow, less uint64
	for i := range opposite {
		opposite[i], borrow = bits.Sub64(order[i], h.size[i], borrow)
		_, less = bits.Sub64(opposite[i], h.size[i], less)
	}
	for i := range opposite {
		h.size[i] ^= (h.size[i] ^ opposite[i]) & -less
	}
	h.negative = less == 1
	for i, limb := range h.size {
		if limb != 0 {
			h.length = 64*i + bits.Len64(limb)
		}
	}
	return h
}

// highProduct returns x·y/2²⁵⁶, rounded down.
func highProduct(x, y *number) fr.Element {
	var limbs [2 * fr.Limbs]uint64
	for i := range x {
		for j := range y {
			high, low := bits.Mul64(x[i], y[j])
			low, first := bits.Add64(low, limbs[i+fr.Limbs], 0)
			low, second := bits.Add64(low, limbs[i+j], 0)
			limbs[i+j], limbs[i+fr.Limbs] = low, high+first+second
		}
	}
	var bytes [fr.Bytes]byte
	for i, limb := range limbs[fr.Limbs:] {
		binary.LittleEndian.PutUint64(bytes[8*i:], limb)
	}
	product, _ := fr.LittleEndian.Element(&bytes) // it is far below the modulus
	return product
}

// lattice has two short pairs (a, b) with a + bλ = 0. Taking k·perUnit/2²⁵⁶ of each from (k, 0) leaves a short pair.
var lattice = func() (pairs [2]struct {
	perUnit number
	step    fr.Element // the pair's b
}) {
	var l ecc.Lattice
	ecc.PrecomputeLattice(fr.Modulus(), lambda.BigInt(new(big.Int)), &l)
	for i, share := range []*big.Int{&l.V2[1], new(big.Int).Neg(&l.V1[1])} {
		perUnit := new(big.Int).Lsh(share, 256)
		perUnit.Quo(perUnit, &l.Det)
		if pairs[i].step.SetBigInt([]*big.Int{&l.V1[1], &l.V2[1]}[i]); perUnit.Sign() < 0 {
			pairs[i].step.Neg(&pairs[i].step)
		}
		pairs[i].perUnit = new(fr.Element).SetBigInt(perUnit.Abs(perUnit)).Bits()
	}
	return pairs
}()
