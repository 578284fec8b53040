package ir

import (
	"fmt"
	"math/big"
)

// A Range is the integers from Lo to Hi, both included. Its numbers are never changed in place.
type Range struct{ Lo, Hi *big.Int }

var (
	zero, one, minusOne = big.NewInt(0), big.NewInt(1), big.NewInt(-1)

	boolean = Range{zero, one}
)

// Between returns lo..hi.
func Between(lo, hi int64) Range { return Range{big.NewInt(lo), big.NewInt(hi)} }

// Integers returns the range of an integer type.
func Integers(bits int, signed bool) Range {
	if signed {
		return Range{neg(Pow2(bits - 1)), sub(Pow2(bits-1), one)}
	}
	return Range{zero, sub(Pow2(bits), one)}
}

// Pow2 returns 2^n.
func Pow2(n int) *big.Int { return new(big.Int).Lsh(one, uint(n)) }

func (r Range) String() string { return fmt.Sprintf("%v..%v", r.Lo, r.Hi) }

// Span returns Hi − Lo.
func (r Range) Span() *big.Int { return sub(r.Hi, r.Lo) }

// IsPoint reports whether r has one value.
func (r Range) IsPoint() bool { return r.Lo.Cmp(r.Hi) == 0 }

// Has reports whether n is in r.
func (r Range) Has(n *big.Int) bool { return r.Lo.Cmp(n) <= 0 && n.Cmp(r.Hi) <= 0 }

// Within reports whether all of r is in o.
func (r Range) Within(o Range) bool { return o.Has(r.Lo) && o.Has(r.Hi) }

// Meets reports whether r and o share a value.
func (r Range) Meets(o Range) bool { return r.Lo.Cmp(o.Hi) <= 0 && o.Lo.Cmp(r.Hi) <= 0 }

// Hull returns the least range that holds both.
func (r Range) Hull(o Range) Range { return Range{least(r.Lo, o.Lo), greatest(r.Hi, o.Hi)} }

// Cut returns what r and o share. Two true ranges share nothing only on a path
// that is never taken, where any answer will do: then it returns r.
func (r Range) Cut(o Range) Range {
	if !r.Meets(o) {
		return r
	}
	return Range{greatest(r.Lo, o.Lo), least(r.Hi, o.Hi)}
}

// Bits returns the least n for which r is within −2^n..2^n−1.
func (r Range) Bits() int { return max(magnitude(r.Lo), magnitude(r.Hi)) }

func magnitude(n *big.Int) int {
	if n.Sign() < 0 {
		return sub(minusOne, n).BitLen()
	}
	return n.BitLen()
}

func point(n *big.Int) Range { return Range{n, n} }

func (r Range) plus(o Range) Range { return Range{add(r.Lo, o.Lo), add(r.Hi, o.Hi)} }

func (r Range) scaled(k *big.Int) Range { return point(mul(r.Lo, k)).Hull(point(mul(r.Hi, k))) }

func (r Range) times(o Range) Range { return r.scaled(o.Lo).Hull(r.scaled(o.Hi)) }

// over divides by a positive range, rounding down.
func (r Range) over(d Range) Range {
	return Range{least(div(r.Lo, d.Lo), div(r.Lo, d.Hi)), greatest(div(r.Hi, d.Lo), div(r.Hi, d.Hi))}
}

// towardZero divides as Go does, by any value of d but zero. d must have one.
func (r Range) towardZero(d Range) (quotients Range) {
	for _, divisor := range []*big.Int{d.Lo, minusOne, one, d.Hi} {
		if divisor.Sign() == 0 || !d.Has(divisor) {
			continue
		}
		ends := point(new(big.Int).Quo(r.Lo, divisor)).Hull(point(new(big.Int).Quo(r.Hi, divisor)))
		if quotients.Lo != nil {
			ends = ends.Hull(quotients)
		}
		quotients = ends
	}
	return quotients
}

func (r Range) from(lo *big.Int) Range { return r.Cut(Range{lo, greatest(lo, r.Hi)}) }

func (r Range) upTo(hi *big.Int) Range { return r.Cut(Range{least(hi, r.Lo), hi}) }

func add(a, b *big.Int) *big.Int { return new(big.Int).Add(a, b) }
func sub(a, b *big.Int) *big.Int { return new(big.Int).Sub(a, b) }
func mul(a, b *big.Int) *big.Int { return new(big.Int).Mul(a, b) }
func div(a, b *big.Int) *big.Int { return new(big.Int).Div(a, b) }
func neg(a *big.Int) *big.Int    { return new(big.Int).Neg(a) }

func least(a, b *big.Int) *big.Int {
	if a.Cmp(b) < 0 {
		return a
	}
	return b
}

func greatest(a, b *big.Int) *big.Int {
	if a.Cmp(b) > 0 {
		return a
	}
	return b
}
