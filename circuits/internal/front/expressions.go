package front

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"math/big"

	"github.com/tickproof/tickproof/circuits/internal/ir"
	"github.com/tickproof/tickproof/internal/subset"
)

func (c *compiler) expression(e ast.Expr) []slot {
	t := c.typeOf(e)
	known := c.frame.info.Types[e].Value
	if t != types.Typ[types.UntypedFloat] { // a constant stays so only as a shift's count
		c.requireProvable(e, t)
	}
	if known != nil {
		return constantSlots(known)
	}
	switch e := e.(type) {
	case *ast.ParenExpr:
		return c.expression(e.X)
	case *ast.Ident, *ast.SelectorExpr, *ast.IndexExpr, *ast.StarExpr:
		if c.frame.info.Types[e].IsNil() {
			c.refuse(e, "cannot prove a comparison with nil; keep a boolean beside the pointer")
		}
		return c.load(e, c.place(e))
	case *ast.CompositeLit:
		return c.literal(e, t)
	case *ast.SliceExpr:
		return []slot{{ref: c.slice(e)}}
	case *ast.UnaryExpr:
		if e.Op == token.AND {
			return []slot{{ref: c.place(e.X)}}
		}
		return scalar(c.unary(e, t))
	case *ast.BinaryExpr:
		return scalar(c.binary(e, t))
	case *ast.CallExpr:
		return c.call(e, t)
	}
	c.refuse(e, "cannot prove this expression; use integers, booleans, arrays and structs")
	return nil
}

// expressionAs is expression where the context gives a type to nil.
func (c *compiler) expressionAs(e ast.Expr, t types.Type) []slot {
	if t != nil {
		c.requireProvable(e, t)
	}
	if c.frame.info.Types[e].IsNil() {
		return zeros(t)
	}
	return c.expression(e)
}

func constantSlots(known constant.Value) []slot {
	switch known.Kind() {
	case constant.String:
		return []slot{{}}
	case constant.Bool:
		if constant.BoolVal(known) {
			return scalar(ir.Int(1))
		}
		return scalar(ir.Int(0))
	}
	n, _ := new(big.Int).SetString(constant.ToInt(known).ExactString(), 10)
	return scalar(ir.Const(n))
}

// number evaluates an integer or a boolean.
func (c *compiler) number(e ast.Expr) *ir.Value { return c.asNumber(e, c.expression(e)) }

func (c *compiler) asNumber(node ast.Node, slots []slot) *ir.Value {
	if len(slots) != 1 || slots[0].value == nil {
		c.refuse(node, "cannot prove this: only integers and booleans can be computed with; use integer constants for strings")
	}
	return slots[0].value
}

// pointer evaluates a pointer or a slice.
func (c *compiler) pointer(e ast.Expr) *ref {
	slots := c.expression(e)
	if slots[0].ref == nil {
		c.refuse(e, "cannot prove this: it must point into a variable")
	}
	return slots[0].ref
}

func (c *compiler) literal(e *ast.CompositeLit, t types.Type) []slot {
	if subset.IsPointer(t) { // an element of a list of pointers, with its & left out
		return []slot{{ref: pointerTo(c.allocate(c.literal(e, subset.Pointee(t))))}}
	}
	if s, ok := t.Underlying().(*types.Struct); ok {
		slots := zeros(t)
		for field, value := range e.Elts {
			if pair, ok := value.(*ast.KeyValueExpr); ok {
				for field = 0; s.Field(field).Name() != pair.Key.(*ast.Ident).Name; {
					field++
				}
				value = pair.Value
			}
			if given := c.expressionAs(value, s.Field(field).Type()); s.Field(field).Name() != "_" { // == ignores a blank field
				copy(slots[fieldOffset(s, field):], given)
			}
		}
		return slots
	}
	element := t.Underlying().(interface{ Elem() types.Type }).Elem()
	values, length, next := map[int][]slot{}, 0, 0
	for _, value := range e.Elts {
		if pair, ok := value.(*ast.KeyValueExpr); ok {
			next, value = int(c.number(pair.Key).Const.Int64()), pair.Value
		}
		values[next] = c.expressionAs(value, element)
		next++
		length = max(length, next)
	}
	array, isArray := t.Underlying().(*types.Array)
	if !isArray {
		array = types.NewArray(element, int64(length))
	}
	slots := zeros(array)
	for i, value := range values {
		copy(slots[i*size(element):], value)
	}
	if isArray {
		return slots
	}
	return []slot{{ref: sliceOf(c.allocate(slots), ir.Int(int64(length)))}}
}
