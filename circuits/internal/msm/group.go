// Package msm multiplies many points of BN254 by many scalars.
//
//   - To multiply the generator by each of many scalars, as making keys does: [Group.Table].
//   - To sum many points, each times its own scalar, as proving does: [Group.Sum], [Group.SumOf].
//   - To multiply each of many points by its own scalar, as a ceremony does: [Group.Scale], [Group.Transform], [Group.Combine].
//
// All rest on adding many pairs of affine points at once, with one inversion for them all.
// Tables and sums do so in package quad's arithmetic where the processor has it. Nothing here runs in constant time.
package msm

import (
	"github.com/consensys/gnark-crypto/ecc/bn254"
)

// A Group is G1 or G2, with affine points P. The zero P is the point at infinity.
type Group[P comparable] struct {
	generator   P
	addAll      func(sums, terms []P) // sums[i] += terms[i]; it spoils terms
	doubleAll   func(points, scratch []P)
	timesLambda func(product, a *P)
	add         func(sum, a, b *P) *P
	negate      func(opposite, a *P) *P
}

var _, _, generator1, generator2 = bn254.Generators()

// The two groups.
var (
	G1 = &Group[bn254.G1Affine]{
		generator: generator1, addAll: addAllG1, doubleAll: doubleAllG1, timesLambda: timesLambdaG1,
		add: (*bn254.G1Affine).Add, negate: (*bn254.G1Affine).Neg,
	}
	G2 = &Group[bn254.G2Affine]{
		generator: generator2, addAll: addAllG2, doubleAll: doubleAllG2, timesLambda: timesLambdaG2,
		add: (*bn254.G2Affine).Add, negate: (*bn254.G2Affine).Neg,
	}
)
