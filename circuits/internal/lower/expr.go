package lower

import (
	"fmt"
	"maps"
	"math/big"
	"slices"

	"github.com/tickproof/tickproof/circuits/internal/ir"
	"github.com/tickproof/tickproof/circuits/internal/program"
	"github.com/tickproof/tickproof/internal/digest"
)

// An expr is a linear combination: a coefficient for each wire. No method changes it.
type expr map[int]*big.Int

func wire(w int) expr          { return expr{w: big.NewInt(1)} }
func constant(n *big.Int) expr { return expr{}.plusScaled(n, wire(0)) }
func number(n int) expr        { return constant(big.NewInt(int64(n))) }
func not(e expr) expr          { return number(1).minus(e) }

func (e expr) plus(f expr) expr  { return e.plusScaled(big.NewInt(1), f) }
func (e expr) minus(f expr) expr { return e.plusScaled(big.NewInt(-1), f) }
func (e expr) times(n int) expr  { return expr{}.plusScaled(big.NewInt(int64(n)), e) }

func (e expr) plusScaled(k *big.Int, f expr) expr {
	sum := expr{}
	maps.Copy(sum, e)
	for w, by := range f {
		total := new(big.Int).Mul(k, by)
		if old, ok := sum[w]; ok {
			total.Add(total, old)
		}
		if sum[w] = total; total.Sign() == 0 {
			delete(sum, w)
		}
	}
	return sum
}

func (e expr) isConstant() bool { return len(e) == 0 || len(e) == 1 && e[0] != nil }

// key is the same for equal combinations, and for no others.
func (e expr) key() string { return fmt.Sprint(e.sum()) }

func (e expr) sum() (s program.Sum) {
	s.Wires = slices.Sorted(maps.Keys(e))
	for _, w := range s.Wires {
		s.By = append(s.By, e[w])
	}
	return s
}

func sums(exprs []expr) []program.Sum {
	list := make([]program.Sum, len(exprs))
	for i, e := range exprs {
		list[i] = e.sum()
	}
	return list
}

// A digit is how a value stands in a packed word: less an offset, in so many bits.
type digit struct {
	offset *big.Int
	bits   int
}

func (d digit) of(e expr) expr { return e.minus(constant(d.offset)) }

// pack lays values out in as few words as they fit. The words are equal only if
// the values are, provided that every digit on both sides is within its bits.
func pack(digits []digit, values []expr) (words []expr) {
	shift := 0
	for i, d := range digits {
		if words == nil || shift+d.bits > digest.WordBits {
			words, shift = append(words, expr{}), 0
		}
		words[len(words)-1] = words[len(words)-1].plusScaled(ir.Pow2(shift), d.of(values[i]))
		shift += d.bits
	}
	return words
}
