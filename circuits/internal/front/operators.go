package front

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/tickproof/tickproof/circuits/internal/ir"
	"github.com/tickproof/tickproof/internal/subset"
)

// tameBits bounds a value on the paths where it means nothing,
// so that a product of two, and any gadget's sums, stay far below the field's modulus.
const tameBits = 72

func (c *compiler) unary(e *ast.UnaryExpr, t types.Type) *ir.Value {
	switch x := c.number(e.X); e.Op {
	case token.NOT:
		return ir.Not(x)
	case token.SUB:
		return c.arithmetic(e, token.SUB, ir.Int(0), x, t)
	case token.XOR:
		kind, _ := subset.IntegerOf(t)
		return complement(x, kind)
	default:
		return x
	}
}

func complement(x *ir.Value, t subset.Integer) *ir.Value {
	if t.Signed {
		return ir.Sub(ir.Int(-1), x)
	}
	return ir.Sub(ir.Const(values(t).Hi), x)
}

func (c *compiler) binary(e *ast.BinaryExpr, t types.Type) *ir.Value {
	g := c.graph
	switch e.Op {
	case token.LAND, token.LOR:
		earlier := len(c.unordered)
		x := c.number(e.X)
		c.unordered = c.unordered[:earlier]
		if e.Op == token.LOR {
			return c.either(x, func() *ir.Value { return c.number(e.Y) })
		}
		return ir.Not(c.either(ir.Not(x), func() *ir.Value { return ir.Not(c.number(e.Y)) }))
	case token.EQL:
		return c.equal(e, c.expression(e.X), c.expression(e.Y))
	case token.NEQ:
		return ir.Not(c.equal(e, c.expression(e.X), c.expression(e.Y)))
	}
	switch x, y := c.number(e.X), c.number(e.Y); e.Op {
	case token.GEQ:
		return g.AtLeast(x, y)
	case token.LEQ:
		return g.AtLeast(y, x)
	case token.LSS:
		return ir.Not(g.AtLeast(x, y))
	case token.GTR:
		return ir.Not(g.AtLeast(y, x))
	default:
		return c.arithmetic(e, e.Op, x, y, t)
	}
}

// either is a || b, where b runs only if a fails.
func (c *compiler) either(a *ir.Value, b func() *ir.Value) *ir.Value {
	return c.branch(a,
		func() flow { return flow{results: scalar(ir.Int(1))} },
		func() flow { return flow{results: scalar(b())} },
	).results[0].value
}

func (c *compiler) equal(node ast.Node, a, b []slot) *ir.Value {
	all := ir.Int(1)
	for i := range a {
		if a[i].value == nil || b[i].value == nil {
			c.refuse(node, "cannot prove this comparison: compare only integers, booleans, and arrays and structs of them; "+
				"use integer constants for strings, and indices for pointers")
		}
		all = c.graph.And(all, c.graph.Equal(a[i].value, b[i].value))
	}
	return all
}

func (c *compiler) arithmetic(node ast.Node, op token.Token, x, y *ir.Value, t types.Type) *ir.Value {
	g := c.graph
	kind, _ := subset.IntegerOf(t)
	x, y = g.Refine(x), g.Refine(y)
	var exact *ir.Value
	switch op {
	case token.ADD:
		exact = ir.Add(x, y)
	case token.SUB:
		exact = ir.Sub(x, y)
	case token.MUL:
		exact = g.Mul(x, y)
	case token.QUO, token.REM:
		if !g.NonZero(y) {
			c.refuse(node, "cannot prove this division: the divisor (%v) may be zero; test it first (after any sim.Rare), or use max(divisor, 1)", y.Here)
		}
		quotient, remainder := g.Div(x, y)
		if exact = quotient; op == token.REM {
			exact = remainder
		}
	case token.SHL, token.SHR:
		exact = c.shift(op, x, y, kind)
	default:
		return c.tame(g.Wrap(c.bitwise(op, x, y, kind), kind.Bits, kind.Signed))
	}
	if exact = g.Refine(exact); kind.Signed && !exact.Here.Within(values(kind)) {
		c.refuse(node, "cannot prove this: it may overflow %v, as its result can be %v; "+
			"narrow a range, clamp an operand, or compute in a wider or an unsigned type", types.Default(t).Underlying(), exact.Here)
	}
	return c.tame(g.Wrap(exact, kind.Bits, kind.Signed))
}

func (c *compiler) bitwise(op token.Token, x, y *ir.Value, kind subset.Integer) *ir.Value {
	switch op {
	case token.OR:
		return c.graph.BitOr(x, y)
	case token.XOR:
		return c.graph.BitXor(x, y)
	case token.AND_NOT:
		y = complement(y, kind)
	}
	return c.graph.BitAnd(x, y)
}

func (c *compiler) shift(op token.Token, x, count *ir.Value, kind subset.Integer) *ir.Value {
	g := c.graph
	count = g.Require(count, ir.Integers(64, false), c.label("a shift's count"))
	count = g.Refine(g.Min(count, ir.Int(int64(kind.Bits)))) // a longer shift gives the same
	if count.IsConst() && op == token.SHR {
		return g.ShiftRight(x, int(count.Const.Int64()))
	}
	var flags, powers []*ir.Value
	for n, flag := range g.OneHot(count, ir.Between(0, int64(kind.Bits))) {
		if !flag.Is(0) {
			flags, powers = append(flags, flag), append(powers, ir.Const(ir.Pow2(n)))
		}
	}
	if op == token.SHL {
		return g.Mul(x, g.Pick(flags, powers))
	}
	quotient, _ := g.FloorDiv(x, g.Pick(flags, powers))
	return quotient
}

func (c *compiler) tame(v *ir.Value) *ir.Value {
	if v.Always.Bits() > tameBits {
		return c.graph.Confine(v)
	}
	return v
}
