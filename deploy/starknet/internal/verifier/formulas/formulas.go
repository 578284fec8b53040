// Package formulas is all the field arithmetic of the contracts, written once against [arith.V].
// The generator prints it as Cairo, and the hints are computed by running it.
//
//   - Check points and keys: [G1Check], [G2Check], [Distinct].
//   - Add multiples of points: [G1Table], [G1Ladder], [Blend].
//   - Check a product of pairings: [Seeds], [Lines], [Close].
//   - Hash a state: [Compress].
package formulas

import (
	"math/big"

	"github.com/consensys/gnark-crypto/ecc/bn254/fp"
	"github.com/consensys/gnark-crypto/ecc/bn254/fr"

	"github.com/tickproof/tickproof/deploy/starknet/internal/verifier/arith"
)

// V is a field value.
type V = arith.V

type port = arith.Port

// Verifier lists the circuits that the verifier calls.
var Verifier = []*arith.Func{
	G1Check, G2Check, Distinct, G1Add, G1Difference, G1Images, G1Shift, G1Table, G1Ladder, Blend,
	Powers, Seeds, Lines, Horner, Close,
}

var p, r = fp.Modulus(), fr.Modulus()

func value(name string, n int) port  { return port{Kind: arith.Value, Name: name, Size: n} }
func stream(name string, n int) port { return port{Kind: arith.Stream, Name: name, Size: n} }
func table(points int) port          { return port{Kind: arith.Table, Name: "table", Size: 2 * points} }
func zero(text string, n int) port   { return port{Kind: arith.Zero, Name: text, Size: n} }

func small(like V, k int64) V         { return like.Const(big.NewInt(k)) }
func constant(like V, e fp.Element) V { return like.Const(e.BigInt(new(big.Int))) }
func twice(a V) V                     { return a.Add(a) }
