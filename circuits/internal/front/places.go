package front

import (
	"go/ast"
	"go/types"

	"github.com/tickproof/tickproof/circuits/internal/ir"
	"github.com/tickproof/tickproof/internal/subset"
)

// place returns the cells that an expression names. A value that has none gets new ones.
func (c *compiler) place(e ast.Expr) *ref {
	switch e := e.(type) {
	case *ast.ParenExpr:
		return c.place(e.X)
	case *ast.Ident:
		if v, ok := c.frame.info.Uses[e].(*types.Var); ok {
			return pointerTo(c.variable(e, v))
		}
	case *ast.StarExpr:
		return c.part(e, c.pointer(e.X), 0, size(c.typeOf(e)))
	case *ast.SelectorExpr:
		selection := c.frame.info.Selections[e]
		if selection != nil {
			field, _ := c.descend(e.X, selection.Index())
			return field
		}
		if v, ok := c.frame.info.Uses[e.Sel].(*types.Var); ok { // another package's
			return pointerTo(c.variable(e.Sel, v))
		}
	case *ast.IndexExpr:
		whole, element, length := c.sequence(e.X)
		return c.element(e, whole, element, c.number(e.Index), length)
	}
	return pointerTo(c.allocate(c.expression(e)))
}

// descend follows a selector's fields from e, through any pointers on the way.
func (c *compiler) descend(e ast.Expr, fields []int) (*ref, types.Type) {
	at, t := c.place(e), c.typeOf(e)
	for _, i := range fields {
		if subset.IsPointer(t) {
			at, t = c.load(e, at)[0].ref, subset.Pointee(t)
		}
		s := t.Underlying().(*types.Struct)
		t = s.Field(i).Type()
		at = c.part(e, at, fieldOffset(s, i), size(t))
	}
	return at, t
}

// sequence evaluates an array, a pointer to one, or a slice.
func (c *compiler) sequence(e ast.Expr) (whole *ref, element types.Type, length *ir.Value) {
	t := c.typeOf(e)
	c.requireProvable(e, t)
	switch over := subset.Pointee(t).Underlying().(type) {
	case *types.Array:
		if subset.IsPointer(t) {
			return c.pointer(e), over.Elem(), ir.Int(over.Len())
		}
		return c.place(e), over.Elem(), ir.Int(over.Len())
	case *types.Slice:
		whole = c.pointer(e)
		return whole, over.Elem(), c.graph.Refine(whole.length)
	}
	c.refuse(e, "cannot prove a string; use an array of integers")
	return nil, nil, nil
}

// element returns the place of whole[index]. Where Go would panic, the round has no proof.
func (c *compiler) element(node ast.Node, whole *ref, element types.Type, index, length *ir.Value) *ref {
	g, n := c.graph, size(element)
	longest := length.Here.Hi.Int64()
	if longest <= 0 {
		g.Require(ir.Int(1), ir.Between(0, 0), c.label("an index of an empty list"))
		return pointerTo(c.allocate(zeros(element)))
	}
	indices := ir.Between(0, longest-1)
	index = g.Require(index, indices, c.label("an index"))
	g.Require(ir.Sub(length, index), ir.Between(1, longest), c.label("the length of a slice less an index"))
	picked := new(ref)
	for i, flag := range g.OneHot(index, indices) {
		for _, option := range whole.choices {
			switch when := g.And(option.when, flag); {
			case when.Is(0):
			case len(option.cells) >= (i+1)*n:
				picked.choices = append(picked.choices, choice{when, option.cells[i*n : (i+1)*n]})
			default:
				g.Require(when, ir.Between(0, 0), c.label("the use of a nil pointer or a short slice"))
			}
		}
	}
	if picked.choices == nil {
		return c.part(node, pointerTo(nil), 0, max(n, 1))
	}
	return picked
}

func (c *compiler) slice(e *ast.SliceExpr) *ref {
	whole, element, length := c.sequence(e.X)
	low, high, capacity := ir.Int(0), length, length
	if whole.capacity != nil {
		capacity = c.graph.Refine(whole.capacity)
	}
	if e.Low != nil {
		low = c.number(e.Low)
	}
	if e.High != nil {
		high = c.number(e.High)
	}
	most := capacity.Here.Hi.Int64()
	if !low.IsConst() || !ir.Between(0, most).Has(low.Const) || e.Max != nil {
		c.refuse(e, "cannot prove this slice: it must start at a constant inside the list; index the array instead")
	}
	start := low.Const.Int64()
	high = c.graph.Require(high, ir.Between(start, most), c.label("the end of a slice"))
	c.graph.Require(ir.Sub(capacity, high), ir.Between(0, most), c.label("the room after a slice"))
	slice := &ref{length: ir.Sub(high, low), capacity: ir.Sub(capacity, low)}
	for _, option := range whole.choices {
		if option.cells == nil && whole.length == nil {
			c.graph.Require(option.when, ir.Between(0, 0), c.label("the use of a nil pointer"))
		}
		slice.choices = append(slice.choices, choice{option.when, option.cells[min(int(start)*size(element), len(option.cells)):]})
	}
	return slice
}
