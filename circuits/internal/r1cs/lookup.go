package r1cs

import (
	"slices"

	"github.com/consensys/gnark-crypto/ecc/bn254/fr"
)

type lookup struct {
	count Expr
	words []Expr
	gated int // so many of the last words are zero unless the count is 1
}

// InTable requires 0 <= e < 2^limb, for one constraint.
func (b *Builder) InTable(e Expr) { b.ranged = append(b.ranged, b.side(e)) }

// Lookup adds count copies of a key to a table; a negative count takes them away. Every table
// must end up empty. It costs one constraint for each word of the key that is not constant,
// and at least one. Tables are numbered from 0, and a table's keys all have the same length.
func (b *Builder) Lookup(table int, count Expr, words ...Expr) {
	b.GatedLookup(table, count, 0, words...)
}

// GatedLookup is Lookup, and also requires the last so many words to be zero unless count is 1.
// That costs one constraint however many they are. The first word cannot be among them.
func (b *Builder) GatedLookup(table int, count Expr, gated int, words ...Expr) {
	for len(b.lookups) <= table {
		b.lookups = append(b.lookups, nil)
	}
	b.lookups[table] = append(b.lookups[table], lookup{count, words, gated})
	b.keyed, b.longest = b.keyed+1+min(gated, 1), max(b.longest, len(words))
	for i, word := range words {
		if _, constant := word.Constant(); i > 0 && !constant {
			b.keyed++
		}
	}
}

// Finish adds the lookup arguments and returns the system.
//
// Each is the identity Σ count/(α − key) = 0, where key is Σ word·βⁱ. It holds for a random α
// and β only if every key's counts cancel. α is the challenge, so all that occurs in a count or
// a key is committed first; β is α's hash.
func (b *Builder) Finish() *System {
	s := b.system
	s.solution.uses, s.solution.tableSize = b.Wires(1<<b.limb), 1<<b.limb
	s.Mask = b.Wires(1)
	b.Constrain(Wire(s.Mask), Int(1), Wire(s.Mask)) // idle, but a ceremony's keys are sound only with it: see docs/ceremony.md
	s.Committed = b.committed()

	s.Challenge = b.Wires(1)
	s.solution.early = len(s.solution.products)
	alpha := Wire(s.Challenge)
	b.rangeArgument(alpha)
	powers := []Expr{Int(1), b.Shorten(b.Compress(alpha, nil))}
	for len(powers) < b.longest {
		powers = append(powers, b.Product(powers[len(powers)-1], powers[1], nil))
	}
	for _, table := range b.lookups {
		var sum Expr
		for _, l := range table {
			sum = append(sum, b.quotient(l.count, alpha.Minus(b.key(l, powers)))...)
		}
		b.requireZero(sum)
	}
	return s
}

// key adds the words up from the last. The gated ones are then a polynomial in β by
// themselves, which is zero only if each of them is.
func (b *Builder) key(l lookup, powers []Expr) (key Expr) {
	for i, word := range slices.Backward(l.words) {
		if key = b.Product(word, powers[i], key); i == len(l.words)-l.gated {
			b.Constrain(key, l.count, key)
		}
	}
	return key
}

func (b *Builder) committed() (wires []uint32) {
	s := b.system
	used := make([]bool, s.Wires)
	for _, side := range b.ranged {
		for _, t := range side {
			used[t.Wire] = true
		}
	}
	for _, table := range b.lookups {
		for _, l := range table {
			for _, e := range append([]Expr{l.count}, l.words...) {
				for _, t := range e {
					used[t.Wire] = true
				}
			}
		}
	}
	for w := 1 + s.Public; w < s.Wires; w++ {
		if used[w] || w >= int(s.solution.uses) { // the range table's counts, then the mask
			wires = append(wires, uint32(w))
		}
	}
	return wires
}

func (b *Builder) rangeArgument(alpha Expr) {
	s := b.system
	sum := make(Expr, 0, len(b.ranged)+s.solution.tableSize)
	s.solution.firstRanged, s.solution.ranged = b.Len(), len(b.ranged)
	one := Int(1)
	var gap Expr
	for _, side := range b.ranged {
		gap = append(gap[:0], alpha...)
		for _, t := range side {
			gap = append(gap, Scaled{t.Wire, *new(fr.Element).Neg(&s.Coeffs[t.Coeff])})
		}
		sum = append(sum, b.quotient(one, gap)...)
	}
	for i := range s.solution.tableSize {
		uses := Wire(s.solution.uses + uint32(i))
		sum = append(sum, b.quotient(uses.Times(minusOne), alpha.Minus(Int(i)))...)
	}
	b.requireZero(sum)
}

// quotient keeps its new wire out of B, whose wires are the dear ones: they are summed in G2.
func (b *Builder) quotient(numerator, denominator Expr) Expr {
	q := Wire(b.Wires(1))
	b.system.solution.quotients = append(b.system.solution.quotients, uint32(b.Len()))
	b.Constrain(q, denominator, numerator)
	return q
}

func (b *Builder) requireZero(e Expr) { b.Constrain(nil, nil, e) }
