package front

import (
	"go/ast"
	"go/types"
)

func (c *compiler) variable(id *ast.Ident, v *types.Var) []*cell {
	if cells, ok := c.frame.variables[v]; ok {
		return cells
	}
	if cells, ok := c.packageVariables[v]; ok {
		return cells
	}
	declared, why := c.source.Table(v, c.source.Position)
	c.exclude(id, why)
	slots := zeros(v.Type())
	if declared.Value != nil {
		outer, unordered := c.frame, c.unordered
		c.frame = newFrame(outer.object, declared.Info, outer)
		slots = c.expressionAs(declared.Value, v.Type())
		c.frame, c.unordered = outer, unordered
	}
	c.packageVariables[v] = c.allocate(slots)
	return c.packageVariables[v]
}
