package r1cs

import (
	"slices"

	"github.com/consensys/gnark-crypto/ecc/bn254/fr"
)

// An Expr is a linear combination of wires. The empty one is zero. No method changes it.
type Expr []Scaled

// Scaled is a wire times a number.
type Scaled struct {
	Wire uint32
	By   fr.Element
}

// Wire returns the expression that is just wire w.
func Wire(w uint32) Expr { return Expr{{w, fr.One()}} }

// Const returns a constant expression.
func Const(c fr.Element) Expr {
	if c.IsZero() {
		return nil
	}
	return Expr{{0, c}}
}

// Int returns a small constant expression.
func Int(n int) Expr {
	var c fr.Element
	return Const(*c.SetInt64(int64(n)))
}

// Constant returns e's value if it has no variable wire.
func (e Expr) Constant() (c fr.Element, ok bool) {
	for _, t := range e {
		if t.Wire != 0 {
			return c, false
		}
		c.Add(&c, &t.By)
	}
	return c, true
}

// Times returns k·e.
func (e Expr) Times(k fr.Element) Expr {
	if k.IsZero() {
		return nil
	}
	scaled := slices.Clone(e)
	for i := range scaled {
		scaled[i].By.Mul(&scaled[i].By, &k)
	}
	return scaled
}

// Plus returns e + f, with one term a wire.
func (e Expr) Plus(f Expr) Expr {
	terms := slices.Concat(e, f)
	slices.SortStableFunc(terms, func(a, b Scaled) int { return int(a.Wire) - int(b.Wire) })
	merged := terms[:0]
	for _, t := range terms {
		if last := len(merged) - 1; last >= 0 && merged[last].Wire == t.Wire {
			merged[last].By.Add(&merged[last].By, &t.By)
		} else {
			merged = append(merged, t)
		}
	}
	return slices.DeleteFunc(merged, func(t Scaled) bool { return t.By.IsZero() })
}

// Minus returns e − f.
func (e Expr) Minus(f Expr) Expr { return e.Plus(f.Times(minusOne)) }

// Value returns e's value.
func (e Expr) Value(wires []fr.Element) (sum fr.Element) {
	var product fr.Element
	for i := range e {
		sum.Add(&sum, product.Mul(&e[i].By, &wires[e[i].Wire]))
	}
	return sum
}

var minusOne = *new(fr.Element).SetInt64(-1)
