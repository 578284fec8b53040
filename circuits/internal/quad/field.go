package quad

import (
	"math"
	"math/big"

	"github.com/consensys/gnark-crypto/ecc/bn254/fp"
	"github.com/consensys/gnark-crypto/ecc/bn254/fr"
)

// A Field is the constants that the kernels read, each in all four lanes.
type Field struct {
	modulus    Quad
	folds      [limbs - 1]Quad // the i'th is 2⁴⁴⁽ⁱ⁻⁵⁾
	negInverse [4]float64      // −1/modulus, modulo 2⁴⁴
	overTop    [4]float64      // 1 over the modulus's top limb
	overRadix  [4]float64
	rounder    [4]float64 // a sum with it is rounded to a multiple of 2⁴⁴
	whole      [4]float64 // a sum with it is rounded to an integer
	twoTo52    [4]float64 // its low bits are an integer's
	limbMask   [4]uint64

	unshift [storeBlock]Quad // 2²⁵⁶: a product with it is in gnark-crypto's form
	words   Element          // the modulus
}

// The base field and the scalar field.
var (
	Fp = newField(fp.Modulus())
	Fr = newField(fr.Modulus())
)

func newField(p *big.Int) *Field {
	power := func(bits int) *big.Int { return new(big.Int).Exp(big.NewInt(2), big.NewInt(int64(bits)), p) }
	radix := big.NewInt(1 << limbBits)
	const mask = 1<<limbBits - 1
	f := &Field{
		modulus:    split(p),
		negInverse: split(centre(new(big.Int).ModInverse(new(big.Int).Neg(p), radix), radix))[0],
		overRadix:  inAll(0x1p-44), rounder: inAll(0x1.8p96), whole: inAll(0x1.8p52), twoTo52: inAll(0x1p52),
		limbMask: [4]uint64{mask, mask, mask, mask},
	}
	f.overTop = inAll(1 / f.modulus[limbs-1][0])
	for i := range f.folds {
		f.folds[i] = split(centre(power(limbBits*(i-len(f.folds))), p))
	}
	f.unshift[0] = split(centre(power(256), p))
	for i := range f.unshift {
		f.unshift[i] = f.unshift[0]
	}
	for i := range f.words {
		f.words[i] = new(big.Int).And(new(big.Int).Rsh(p, uint(64*i)), new(big.Int).SetUint64(math.MaxUint64)).Uint64()
	}
	return f
}

func inAll(x float64) [4]float64 { return [4]float64{x, x, x, x} }

// centre returns the number nearest to zero that is x modulo m.
func centre(x, m *big.Int) *big.Int {
	half := new(big.Int).Rsh(m, 1)
	z := new(big.Int).Add(x, half)
	return z.Mod(z, m).Sub(z, half)
}

// split returns x in all four lanes, with width 1.
func split(x *big.Int) (q Quad) {
	rest := new(big.Int).Set(x)
	for i := range q {
		limb := centre(rest, big.NewInt(1<<limbBits))
		q[i] = inAll(float64(limb.Int64()))
		rest.Sub(rest, limb).Rsh(rest, limbBits)
	}
	return q
}
