package lower

import (
	"math/big"

	"github.com/tickproof/tickproof/circuits/internal/ir"
	"github.com/tickproof/tickproof/circuits/internal/program"
)

// multiply returns a·b, and whether that is forced to be a boolean.
func (e *emitter) multiply(a, b *ir.Value) (product expr, forced bool) {
	switch {
	case a.IsBoolean() && b.IsBoolean():
		return e.provided(number(1), a, b)
	case a.IsBoolean():
		product, _ = e.provided(e.expr(b), a)
	case b.IsBoolean():
		product, _ = e.provided(e.expr(a), b)
	default:
		product = e.product(e.expr(a), e.expr(b), nil)
	}
	return product, false
}

// choose returns a if the condition holds, and otherwise b.
func (e *emitter) choose(condition, a, b *ir.Value) expr {
	if result, ok := e.extreme(condition, a, b); ok {
		return result
	}
	if _, negated := e.alone(condition); negated {
		condition, a, b = ir.Not(condition), b, a
	}
	otherwise := e.expr(b)
	result, _ := e.conjunction(condition).choose(e.expr(a), otherwise)
	return result
}

// provided returns amount if all the conditions hold, and otherwise 0. It also reports
// whether the result is forced to be one of those two even if the template's inputs are out of range.
func (e *emitter) provided(amount expr, conditions ...*ir.Value) (result expr, forced bool) {
	return e.conjunction(conditions...).choose(amount, nil)
}

// isZero also reports whether its result is a boolean for an x outside r.
func (e *emitter) isZero(x expr, r ir.Range) (flag expr, forced bool) {
	if !hasThreeValues(r) {
		return e.ifZero(x, number(1), nil), true
	}
	var others []*big.Int // a polynomial through the three points
	for i := range int64(3) {
		if n := new(big.Int).Add(r.Lo, big.NewInt(i)); n.Sign() != 0 {
			others = append(others, n)
		}
	}
	flag, atZero := e.hintOne(program.IsZero, x, number(1), nil), new(big.Int).Mul(others[0], others[1])
	e.constrain(x.minus(constant(others[0])), x.minus(constant(others[1])), expr{}.plusScaled(atZero, flag))
	return flag, false
}

func hasThreeValues(r ir.Range) bool { return r.Span().Cmp(big.NewInt(2)) <= 0 && r.Has(new(big.Int)) }

// ifZero returns a if x is 0, and otherwise b, for two constraints and any field elements.
func (e *emitter) ifZero(x, a, b expr) expr {
	result := e.hintOne(program.IsZero, x, a, b)
	e.constrain(e.hintOne(program.Ratio, a.minus(result), x), x, a.minus(result))
	e.constrain(result.minus(b), x, nil)
	return result
}
