package verifier

import (
	"math/big"
	"slices"

	"github.com/NethermindEth/juno/core/felt"
	"github.com/consensys/gnark-crypto/ecc/bn254"
	"github.com/consensys/gnark-crypto/ecc/bn254/fp"
	"github.com/consensys/gnark-crypto/ecc/bn254/fr"

	"github.com/tickproof/tickproof/deploy/starknet/internal/verifier/arith"
	"github.com/tickproof/tickproof/deploy/starknet/internal/verifier/formulas"
	"github.com/tickproof/tickproof/internal/felts"
)

// modulus is w¹² − 18w⁶ + 82.
var modulus = arith.Poly{0: fp.NewElement(82), 6: *new(fp.Element).SetInt64(-18), 12: fp.One()}

// symbolic stands for the powers of the last challenge, so that the formulas return polynomials in it.
var symbolic = formulas.Powers.Body([][]arith.V{{arith.X}})[0]

// exponents returns λ = 6x+2 + p − p² + p³, a multiple of r, and h = (p⁶+1)/r. They are coprime.
func exponents() (lambda, h *big.Int) {
	power := func(n int64) *big.Int { return new(big.Int).Exp(fp.Modulus(), big.NewInt(n), nil) }
	lambda = new(big.Int).Add(formulas.Loop, power(1))
	lambda.Sub(lambda, power(2)).Add(lambda, power(3))
	h = new(big.Int).Add(power(6), power(0))
	return lambda, h.Div(h, fr.Modulus())
}

func blankChain() []*felt.Felt {
	return felts.Pack(make([]fp.Element, felts.Group*len(formulas.Segments)))
}

// hint shows that fixed times the Miller values of the pairs is a λ-th power in Fp12*/Fp6*, if it is.
func (b *batch) hint(seed *felt.Felt, fixed []fp.Element, pairs []pair) {
	products, err := lines(pairs)
	if err != nil {
		return // a point is outside G2, as the contract will find
	}
	cuts := chain(fixed, products)
	b.chain = felts.Pack(cuts)
	quotient, _ := mixed(b.mix(seed), fixed, cuts, products).DivMod(modulus)
	b.quotient = packOdd(quotient)
}

// lines returns, for each segment, the product of all its lines as polynomials at z and at −z.
func lines(pairs []pair) ([]arith.V, error) {
	products := slices.Repeat(arith.Fp(fp.One()), 2*len(formulas.Segments))
	for _, p := range pairs {
		q := arith.Fp(p.q.X.A0, p.q.X.A1, p.q.Y.A0, p.q.Y.A1)
		out, err := formulas.Lines.Run(arith.Fp(p.a.X, p.a.Y), q, symbolic, products)
		if err != nil {
			return nil, err
		}
		products = out[1]
	}
	return products, nil
}

// chain returns the residue witness, and the Miller loop's value at the start of each later segment.
func chain(fixed []fp.Element, products []arith.V) []fp.Element {
	var one, d bn254.GT
	one.SetOne()
	miller, _ := loop(one, products)
	value := one
	value.C1.B0, value.C1.B1 = bn254.E2{A0: fixed[0], A1: fixed[1]}, bn254.E2{A0: fixed[2], A1: fixed[3]}
	value.C1.B2 = bn254.E2{A0: fixed[4], A1: fixed[5]}
	lambda, h := exponents()
	d.Exp(*miller.Mul(&miller, &value), new(big.Int).ModInverse(lambda, h)).Conjugate(&d)
	_, cuts := loop(d, products)
	return cuts
}

// loop runs the Miller loop, with d raised to the loop's length along the way.
func loop(d bn254.GT, products []arith.V) (f bn254.GT, cuts []fp.Element) {
	factors := []bn254.GT{*new(bn254.GT).Conjugate(&d), *new(bn254.GT).SetOne(), d}
	f = d
	for i, segment := range formulas.Segments {
		cuts = append(cuts, felts.Torus(f)...)
		for _, digit := range segment {
			f.Square(&f).Mul(&f, &factors[digit+1])
		}
		product := tower(products[2*i])
		f.Mul(&f, &product)
	}
	return f, cuts
}

// tower reduces a polynomial in w to gnark-crypto's Fp12.
func tower(v arith.V) (f bn254.GT) {
	_, a := v.(arith.Poly).DivMod(modulus)
	nine := fp.NewElement(9)
	for i, e := range []*bn254.E2{&f.C0.B0, &f.C1.B0, &f.C0.B1, &f.C1.B1, &f.C0.B2, &f.C1.B2} {
		low := a.At(i)
		e.A1 = a.At(i + 6)
		e.A0.Mul(&e.A1, &nine).Add(&e.A0, &low)
	}
	return f
}

// mixed returns the left side of the identity that [formulas.Close] checks, an odd polynomial.
func mixed(mix *felt.Felt, fixed, cuts []fp.Element, products []arith.V) arith.Poly {
	factor := arith.X.Const(mix.BigInt(new(big.Int)))
	seeds := formulas.Seeds.Body([][]arith.V{symbolic, arith.Fp(fixed...), arith.Fp(cuts...)})[0]
	var sum arith.V = arith.Poly{}
	for i := 0; i < len(seeds); i += 2 {
		sum = sum.Mul(factor).Add(seeds[i].Mul(products[i])).Sub(seeds[i+1].Mul(products[i+1]))
	}
	return sum.(arith.Poly)
}

// packOdd packs the odd coefficients, highest first, after zeros that fill the first group.
func packOdd(a arith.Poly) []*felt.Felt {
	var coefficients []fp.Element
	for i := 1; i < len(a) || len(coefficients)%felts.Group != 0; i += 2 {
		coefficients = append(coefficients, a.At(i))
	}
	slices.Reverse(coefficients)
	return felts.Pack(coefficients)
}
