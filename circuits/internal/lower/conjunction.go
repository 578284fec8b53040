package lower

import (
	"math/big"
	"slices"

	"github.com/tickproof/tickproof/circuits/internal/ir"
	"github.com/tickproof/tickproof/internal/digest"
)

// A conjunction is conditions that must all hold, with the tests that only they use opened up.
// Any number of flags and tests for zero make one sum that is zero only if they all hold,
// so they cost two constraints together.
type conjunction struct {
	*emitter
	flags    []*ir.Value
	zeros    []bounded // each must be zero
	nonZeros []expr
}

// A bounded is a sum with the range that it has on every path.
type bounded struct {
	expr
	in ir.Range
}

func (e *emitter) conjunction(conditions ...*ir.Value) *conjunction {
	c := &conjunction{emitter: e}
	for _, condition := range conditions {
		c.add(condition)
	}
	c.pairComparisons()
	return c
}

func (c *conjunction) add(condition *ir.Value) {
	switch atom, negated := c.alone(condition); {
	case atom != nil && atom.IsAnd() && !negated:
		c.add(atom.Args[0])
		c.add(atom.Args[1])
	case atom != nil && atom.Op == ir.OpIsZero && !negated && !hasThreeValues(atom.Args[0].Always):
		c.zeros = append(c.zeros, bounded{c.expr(atom.Args[0]), atom.Args[0].Always})
	case atom != nil && atom.Op == ir.OpIsZero && !hasThreeValues(atom.Args[0].Always):
		c.nonZeros = append(c.nonZeros, c.expr(atom.Args[0]))
	case !slices.ContainsFunc(c.flags, func(flag *ir.Value) bool { return ir.Same(flag, condition) }):
		c.flags = append(c.flags, condition)
	}
}

// pairComparisons turns x >= 0 && x < width into a quotient that must be zero, which takes half the constraints.
func (c *conjunction) pairComparisons() {
	comparison := func(flag *ir.Value, negated bool) *ir.Atom {
		atom, is := flag.Flag()
		if atom == nil || is != negated || atom.Op != ir.OpSign || atom.Scope != c.scope || c.begun[atom] {
			return nil
		}
		return atom
	}
	for _, from := range slices.Clone(c.flags) {
		lower := comparison(from, false)
		for _, to := range c.flags {
			upper := comparison(to, true)
			if lower == nil || upper == nil || c.live.uses[lower] != c.live.uses[upper] { // one would still be needed
				continue
			}
			if width := ir.Sub(lower.Args[0], upper.Args[0]); width.IsConst() && width.Const.Sign() > 0 {
				c.zeros = append(c.zeros, c.window(lower, width.Const))
				c.flags = slices.DeleteFunc(c.flags, func(flag *ir.Value) bool { return flag == from || flag == to })
				break
			}
		}
	}
}

// window returns what a comparison compares with zero, divided by a width and rounded down.
func (e *emitter) window(comparison *ir.Atom, width *big.Int) bounded {
	defer func(outer string) { e.system = outer }(e.system)
	e.system = comparison.System
	x, r := e.expr(comparison.Args[0]), comparison.Args[0].Always
	r = ir.Range{Lo: new(big.Int).Div(r.Lo, width), Hi: new(big.Int).Div(r.Hi, width)}
	key := x.key() + width.String()
	if e.windows[key] == nil {
		e.windows[key] = e.quotient(x, constant(width), ir.Range{Lo: width, Hi: width})
		e.bound(e.windows[key], r)
	}
	return bounded{e.windows[key], r}
}

// choose returns a if all holds, and otherwise b. It also reports whether
// the result is forced to be one of the two even if the template's inputs are out of range.
func (c *conjunction) choose(a, b expr) (result expr, forced bool) {
	flags, factors := c.all(c.flags), len(c.flags)
	if !a.minus(b).isConstant() {
		factors++
	}
	if result, forced = a, true; len(c.zeros) > 0 || factors > 2 {
		for _, flag := range flags {
			c.zeros = append(c.zeros, bounded{not(flag), ir.Between(0, 1)})
		}
		for _, sum := range merged(c.zeros) {
			result = c.ifZero(sum, result, b)
		}
	} else {
		for i, flag := range flags {
			result, forced = c.product(flag, result.minus(b), b), forced && c.isBoolean(c.flags[i])
		}
	}
	if c.nonZeros != nil {
		all := number(1)
		for _, x := range c.nonZeros {
			all = c.product(all, x, nil)
		}
		result = c.ifZero(all, b, result)
	}
	return result, forced
}

// merged returns a few sums that are all zero only if all the parts are. Parts that are
// never negative are added up, and each other one is scaled past all that came before it.
func merged(parts []bounded) (sums []expr) {
	sum, most := expr{}, new(big.Int)
	for _, signed := range []bool{false, true} {
		for _, part := range parts {
			if (part.in.Lo.Sign() < 0) != signed {
				continue
			}
			size, scale := ir.Pow2(part.in.Bits()), big.NewInt(1)
			if most.BitLen()+size.BitLen() > digest.WordBits {
				sums, sum, most = append(sums, sum), expr{}, new(big.Int)
			}
			if signed {
				scale.Add(scale, most)
			}
			sum, most = sum.plusScaled(scale, part.expr), new(big.Int).Add(most, size.Mul(size, scale))
		}
	}
	return append(sums, sum)
}
