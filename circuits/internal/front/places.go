package front

import (
	"go/ast"
	"go/types"

	"github.com/tickproof/tickproof/circuits/internal/ir"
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
		if selection == nil { // another package's name
			return c.place(e.Sel)
		}
		field, _ := c.descend(e.X, selection.Index())
		return field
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
		if isPointer(t) {
			at, t = c.load(e, at)[0].ref, pointee(t)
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
	switch over := pointee(t).Underlying().(type) {
	case *types.Array:
		if isPointer(t) {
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
			if !flag.Is(0) && len(option.cells) >= (i+1)*n {
				picked.choices = append(picked.choices, choice{g.And(option.when, flag), option.cells[i*n : (i+1)*n]})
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
	low, high := ir.Int(0), length
	if e.Low != nil {
		low = c.number(e.Low)
	}
	if e.High != nil {
		high = c.number(e.High)
	}
	if !low.IsConst() || !ir.Between(0, length.Here.Hi.Int64()).Has(low.Const) || e.Max != nil {
		c.refuse(e, "cannot prove this slice: it must start at a constant inside the list; index the array instead")
	}
	start, longest := low.Const.Int64(), length.Here.Hi.Int64()
	high = c.graph.Require(high, ir.Between(start, longest), c.label("the end of a slice"))
	c.graph.Require(ir.Sub(length, high), ir.Between(0, longest), c.label("the length of a list less the end of a slice"))
	slice := &ref{length: ir.Sub(high, low)}
	for _, option := range whole.choices {
		slice.choices = append(slice.choices, choice{option.when, option.cells[min(int(start)*size(element), len(option.cells)):]})
	}
	return slice
}

func (c *compiler) variable(id *ast.Ident, v *types.Var) []*cell {
	if cells, ok := c.frame.variables[v]; ok {
		return cells
	}
	if cells, ok := c.packageVariables[v]; ok {
		return cells
	}
	declared := c.source.variables[v]
	if declared == nil {
		c.refuse(id, "cannot prove %s.%s: the standard library is outside the circuit", v.Pkg().Name(), v.Name())
	}
	if declared.written.IsValid() {
		c.refuse(id, "cannot prove the package variable %s, which is written at %s; keep it in the state",
			v.Name(), c.position(declared.written))
	}
	slots := zeros(v.Type())
	if declared.value != nil {
		outer, unordered := c.frame, c.unordered
		c.frame = newFrame(outer.object, declared.info, outer)
		slots = c.expressionAs(declared.value, v.Type())
		c.frame, c.unordered = outer, unordered
	}
	cells := c.allocate(slots)
	freeze(cells, v.Name()+" is a package variable; keep it in the state")
	c.packageVariables[v] = cells
	return cells
}

func freeze(cells []*cell, why string) {
	for _, at := range cells {
		if at.fixed != "" {
			continue
		}
		if at.fixed = why; at.ref != nil {
			for _, option := range at.ref.choices {
				freeze(option.cells, why)
			}
		}
	}
}
