package ir

import (
	"math/big"
	"slices"
	"strconv"
)

// A Term is an atom times a number.
type Term struct {
	Atom *Atom
	By   *big.Int
}

// A Sum is a linear combination, its terms in the order in which their atoms were made.
type Sum struct {
	Terms []Term
	Const *big.Int
}

// A Value is an integer in the circuit. No function changes one.
type Value struct {
	Sum
	Always, Here Range

	guard   *guard
	bits    *twosComplement // known already, if a bit operation made it
	shiftOf *shift
	symbol  *symbol
}

// A symbol marks a constant that rows take as an argument, so that entities can share them.
type symbol struct {
	home  *Scope
	among Range
}

// Const returns a constant.
func Const(n *big.Int) *Value { return &Value{Sum: Sum{Const: n}, Always: point(n), Here: point(n)} }

// Int returns a small constant.
func Int(n int64) *Value { return Const(big.NewInt(n)) }

// IsConst reports whether the sum has no terms.
func (s Sum) IsConst() bool { return len(s.Terms) == 0 }

// Is reports whether the sum is the constant n.
func (s Sum) Is(n int64) bool { return s.IsConst() && s.Const.IsInt64() && s.Const.Int64() == n }

// Same reports whether two values are the same combination.
func Same(a, b *Value) bool {
	return a == b || a.Const.Cmp(b.Const) == 0 && slices.EqualFunc(a.Terms, b.Terms, func(s, t Term) bool {
		return s.Atom == t.Atom && s.By.Cmp(t.By) == 0
	})
}

// Flag returns the atom of a sum that is an atom, or one less an atom.
func (s Sum) Flag() (atom *Atom, negated bool) {
	if len(s.Terms) == 1 {
		switch by := s.Terms[0].By; {
		case by.Cmp(one) == 0 && s.Const.Sign() == 0:
			return s.Terms[0].Atom, false
		case by.Cmp(minusOne) == 0 && s.Const.Cmp(one) == 0:
			return s.Terms[0].Atom, true
		}
	}
	return nil, false
}

// Add returns a + b.
func Add(a, b *Value) *Value { return AddScaled(a, one, b) }

// Sub returns a − b.
func Sub(a, b *Value) *Value { return AddScaled(a, minusOne, b) }

// Scale returns k·a.
func Scale(a *Value, k *big.Int) *Value { return AddScaled(Int(0), k, a) }

// Neg returns −a.
func Neg(a *Value) *Value { return Scale(a, minusOne) }

// Not returns the opposite of a boolean.
func Not(a *Value) *Value { return Sub(Int(1), a) }

// AddScaled returns a + k·b.
func AddScaled(a *Value, k *big.Int, b *Value) *Value {
	sum := a.plus(k, b.Sum)
	if sum.IsConst() {
		return Const(sum.Const)
	}
	always := sum.bounds().Cut(a.Always.plus(b.Always.scaled(k)))
	return &Value{Sum: sum, Always: always, Here: always.Cut(a.Here.plus(b.Here.scaled(k)))}
}

// Assume returns v with a range that holds on every path for a reason that intervals cannot see.
// Nothing checks it.
func Assume(v *Value, r Range) *Value { return v.within(r, r) }

func (v *Value) within(always, here Range) *Value {
	if v.IsConst() {
		return v
	}
	w := *v
	w.Always = v.Always.Cut(always)
	w.Here = w.Always.Cut(v.Here).Cut(here)
	return &w
}

// anywhere returns v without what is known only on its path.
func (v *Value) anywhere() *Value { return &Value{Sum: v.Sum, Always: v.Always, Here: v.Always} }

// IsBoolean reports whether v is 0 or 1 on every path.
func (v *Value) IsBoolean() bool { return v.Always.Within(boolean) }

func (s Sum) plus(k *big.Int, o Sum) Sum {
	if k.Sign() == 0 {
		return s
	}
	sum := Sum{Const: add(s.Const, mul(k, o.Const))}
	left, right := s.Terms, o.Terms
	for len(left)+len(right) > 0 {
		var t Term
		switch {
		case len(right) == 0 || len(left) > 0 && left[0].Atom.id < right[0].Atom.id:
			t, left = left[0], left[1:]
		case len(left) == 0 || right[0].Atom.id < left[0].Atom.id:
			t, right = Term{right[0].Atom, mul(k, right[0].By)}, right[1:]
		default:
			t, left, right = Term{left[0].Atom, add(left[0].By, mul(k, right[0].By))}, left[1:], right[1:]
		}
		if t.By.Sign() != 0 {
			sum.Terms = append(sum.Terms, t)
		}
	}
	return sum
}

// bounds returns the range that follows from the atoms' own.
func (s Sum) bounds() Range {
	r := point(s.Const)
	for _, t := range s.Terms {
		r = r.plus(t.Atom.Range.scaled(t.By))
	}
	return r
}

func (s Sum) appendKey(key []byte) []byte {
	for _, t := range s.Terms {
		key = append(strconv.AppendInt(key, int64(t.Atom.id), 36), '*')
		key = append(t.By.Append(key, 36), '+')
	}
	return append(s.Const.Append(key, 36), ';')
}
