// Package arith runs field arithmetic, written once, in three ways.
//
//   - Write a circuit: [Func], over values of type [V].
//   - Run it: [Func.Run], on [Scalar] values modulo r or [Poly] values modulo p.
//   - Print it as a Cairo function: [Crate].
package arith

import (
	"errors"
	"math/big"

	"github.com/consensys/gnark-crypto/ecc/bn254/fr"
)

// V is a field value. The operands of one operation must be of one implementation.
type V interface {
	Add(V) V
	Sub(V) V
	Mul(V) V
	Inv() V
	// Const returns k as a value of the receiver's implementation.
	Const(k *big.Int) V
}

// errInverse is the panic of a native Inv, which [Func.Run] turns into an error.
var errInverse = errors.New("division by zero")

// A Scalar is a value modulo r.
type Scalar struct{ E fr.Element }

// Add returns a + b.
func (a Scalar) Add(b V) V { o := b.(Scalar); a.E.Add(&a.E, &o.E); return a }

// Sub returns a − b.
func (a Scalar) Sub(b V) V { o := b.(Scalar); a.E.Sub(&a.E, &o.E); return a }

// Mul returns a·b.
func (a Scalar) Mul(b V) V { o := b.(Scalar); a.E.Mul(&a.E, &o.E); return a }

// Const returns k modulo r.
func (a Scalar) Const(k *big.Int) V { a.E.SetBigInt(k); return a }

// Inv returns 1/a.
func (a Scalar) Inv() V {
	if a.E.IsZero() {
		panic(errInverse)
	}
	a.E.Inverse(&a.E)
	return a
}
