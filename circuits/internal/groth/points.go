package groth

import (
	"context"
	"errors"
	"math/bits"

	"github.com/consensys/gnark-crypto/ecc/bn254"
	"github.com/consensys/gnark-crypto/ecc/bn254/fp"

	"github.com/tickproof/tickproof/circuits/internal/parallel"
)

var (
	errOffCurve = errors.New("a point is not on the curve")
	errNotInG2  = errors.New("a point is not in the pairing's subgroup")
)

// allInG1 checks raw points. G1 is the whole curve, and has the point at infinity.
func allInG1(ctx context.Context, lists ...[]bn254.G1Affine) error {
	return all(ctx, lists, func(p *bn254.G1Affine) bool { return reduced(&p.X, &p.Y) && p.IsOnCurve() }, errOffCurve, func(int) {})
}

func allInG2(ctx context.Context, advance func(int), lists ...[]bn254.G2Affine) error {
	if err := all(ctx, lists, onTwist, errOffCurve, func(int) {}); err != nil {
		return err
	}
	return all(ctx, lists, (*bn254.G2Affine).IsInSubGroup, errNotInG2, advance)
}

func onTwist(p *bn254.G2Affine) bool {
	return reduced(&p.X.A0, &p.X.A1, &p.Y.A0, &p.Y.A1) && p.IsOnCurve()
}

// largest has the limbs of p − 1.
var largest = new(fp.Element).SetInt64(-1).Bits()

// reduced reports whether raw limbs are below the modulus, without which arithmetic on them means nothing.
func reduced(coordinates ...*fp.Element) bool {
	for _, c := range coordinates {
		var borrow uint64
		for i := range c {
			_, borrow = bits.Sub64(largest[i], c[i], borrow)
		}
		if borrow != 0 {
			return false
		}
	}
	return true
}

func all[P any](ctx context.Context, lists [][]P, holds func(*P) bool, otherwise error, advance func(int)) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	for _, points := range lists {
		if parallel.Blocks(ctx, len(points), 1<<10, func(from, to int) {
			for i := from; i < to; i++ {
				if !holds(&points[i]) {
					stop(otherwise)
					return
				}
			}
			advance(to - from)
		}) != nil {
			return context.Cause(ctx)
		}
	}
	return nil
}
