package front

import (
	"go/ast"
	"go/types"

	"github.com/tickproof/tickproof/circuits/internal/ir"
	"github.com/tickproof/tickproof/internal/subset"
)

func (c *compiler) builtin(e *ast.CallExpr, builtin string) []slot {
	switch builtin {
	case "min", "max":
		pick := map[string]func(a, b *ir.Value) *ir.Value{"min": c.graph.Min, "max": c.graph.Max}[builtin]
		v := c.number(e.Args[0])
		for _, arg := range e.Args[1:] {
			v = pick(v, c.number(arg))
		}
		return scalar(v)
	case "len", "cap":
		whole, _, length := c.sequence(e.Args[0])
		if builtin == "cap" && whole.capacity != nil {
			return scalar(c.graph.Refine(whole.capacity))
		}
		return scalar(length)
	case "new":
		slots := zeros(subset.Pointee(c.typeOf(e)))
		if !c.frame.info.Types[e.Args[0]].IsType() {
			slots = c.expression(e.Args[0])
		}
		return []slot{{ref: pointerTo(c.allocate(slots))}}
	case "clear":
		whole, element, length := c.sequence(e.Args[0])
		c.overwrite(e, whole, element, length, func(int) []slot { return zeros(element) })
		return nil
	case "copy":
		return scalar(c.copy(e))
	}
	c.exclude(e, subset.ExcludedBuiltin(builtin))
	return nil
}

// copy reads every element before it writes any, since the slices may overlap.
func (c *compiler) copy(e *ast.CallExpr) *ir.Value {
	earlier := len(c.unordered)
	to, element, room := c.sequence(e.Args[0])
	from, _, length := c.sequence(e.Args[1])
	count := c.graph.Min(room, length)
	held := pointerTo(c.allocate(zeros(types.NewArray(element, max(count.Here.Hi.Int64(), 0)))))
	c.overwrite(e, held, element, count, func(i int) []slot { return c.load(e, c.element(e, from, element, ir.Int(int64(i)), length)) })
	c.overwrite(e, to, element, count, func(i int) []slot { return c.load(e, c.part(e, held, i*size(element), size(element))) })
	c.unordered = c.unordered[:earlier]
	c.requireUnchanged(e, c.unordered)
	return count
}

// overwrite sets the first count elements of a list.
func (c *compiler) overwrite(node ast.Node, list *ref, element types.Type, count *ir.Value, value func(i int) []slot) {
	for i := range count.Here.Hi.Int64() {
		c.when(c.graph.AtLeast(count, ir.Int(i+1)), func() flow {
			c.store(node, c.element(node, list, element, ir.Int(i), count), value(int(i)))
			return flow{}
		})
	}
}
