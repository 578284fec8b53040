package groth

import (
	"context"
	"fmt"
	"math/bits"
	"slices"
	"sync/atomic"

	"github.com/consensys/gnark-crypto/ecc/bn254/fr"
	"github.com/consensys/gnark-crypto/ecc/bn254/fr/fft"
	"golang.org/x/sync/errgroup"

	"github.com/tickproof/tickproof/circuits/internal/huge"
	"github.com/tickproof/tickproof/circuits/internal/parallel"
	"github.com/tickproof/tickproof/circuits/internal/quad"
	"github.com/tickproof/tickproof/circuits/internal/r1cs"
)

// evaluate returns A on a domain of n points and then B, or an error that names the first broken constraint.
func evaluate(ctx context.Context, s *r1cs.System, n int, wires []fr.Element) (sides []fr.Element, err error) {
	sides = huge.Make[fr.Element](2 * n)
	a, b := sides[:n], sides[n:]
	var broken atomic.Bool
	err = parallel.Blocks(ctx, s.Len(), block, func(from, to int) {
		var product fr.Element
		for i := from; i < to; i++ {
			inA, inB, inC := s.Constraint(i)
			a[i], b[i] = s.Sum(inA, wires), s.Sum(inB, wires)
			if *product.Mul(&a[i], &b[i]) != s.Sum(inC, wires) {
				broken.Store(true)
			}
		}
	})
	if broken.Load() {
		return nil, fmt.Errorf("%w: %w", ErrUnsatisfied, s.Check(wires))
	}
	return sides, err
}

// quotient replaces A, in the sides, with the scalars of the key's z points, in four FFTs where the usual way takes seven.
//
// A proof holds H(τ)·(τⁿ − 1)/δ, where A·B − C = H·(Xⁿ − 1). Apply θ = X·d/dX to both sides: on the
// domain, n·H = θA·B + A·θB − θC. The last term is linear in the wires, so the key's k points carry
// it. The rest is what this computes, and the z points are the Lagrange basis that goes with it.
// It is zero wherever A and B both are, so padding and idle constraints need no point added.
//
// gnark's key has τʲ·(τⁿ − 1)/δ for j up to n − 2, which is H's degree. So both kinds of point use
// T, which drops a polynomial's term in Xⁿ⁻¹ and evaluates the rest at τ. What it drops sums to
// zero, and it keeps every point of our key a known sum of the points of gnark's.
func quotient(ctx context.Context, domain *fft.Domain, sides []fr.Element) error {
	if quad.Available {
		return quotientInQuads(ctx, domain, sides)
	}
	a, b := sides[:len(sides)/2], sides[len(sides)/2:]
	var thetaA, thetaB []fr.Element
	var both errgroup.Group
	parallel.Go(ctx, &both, func() (err error) { thetaA, err = theta(ctx, domain, a); return err })
	parallel.Go(ctx, &both, func() (err error) { thetaB, err = theta(ctx, domain, b); return err })
	if err := both.Wait(); err != nil {
		return err
	}
	return parallel.Blocks(ctx, len(a), block, func(from, to int) {
		for i := from; i < to; i++ {
			a[i].Add(thetaA[i].Mul(&thetaA[i], &b[i]), thetaB[i].Mul(&thetaB[i], &a[i]))
		}
	})
}

// theta returns X·f′(X) on the domain, given f there.
func theta(ctx context.Context, domain *fft.Domain, f []fr.Element) ([]fr.Element, error) {
	v := slices.Clone(f)
	var options []fft.Option
	if cores := parallel.Limit(ctx); cores > 0 {
		options = append(options, fft.WithNbTasks(1<<(bits.Len(uint(cores))-1))) // it would round up to a power of two
	}
	domain.FFTInverse(v, fft.DIF, options...) // leaves the coefficients in bit-reversed order
	unused := 64 - bits.TrailingZeros64(domain.Cardinality)
	if err := parallel.Blocks(ctx, len(v), block, func(from, to int) {
		var degree fr.Element
		for i := from; i < to; i++ {
			v[i].Mul(&v[i], degree.SetUint64(bits.Reverse64(uint64(i))>>unused))
		}
	}); err != nil {
		return nil, err
	}
	domain.FFT(v, fft.DIT, options...)
	return v, nil
}
