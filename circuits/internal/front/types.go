package front

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/tickproof/tickproof/circuits/internal/ir"
	"github.com/tickproof/tickproof/internal/subset"
)

// typeOf returns an expression's type in the current instance of its function.
func (c *compiler) typeOf(e ast.Expr) types.Type {
	return c.frame.typeArgs.Concrete(c.frame.info.TypeOf(e))
}

// size returns the number of slots in a value.
func size(t types.Type) int {
	switch t := t.Underlying().(type) {
	case *types.Struct:
		return fieldOffset(t, t.NumFields())
	case *types.Array:
		return int(t.Len()) * size(t.Elem())
	}
	return 1
}

func fieldOffset(s *types.Struct, field int) (offset int) {
	for i := range field {
		offset += size(s.Field(i).Type())
	}
	return offset
}

func zeros(t types.Type) (slots []slot) {
	switch t := t.Underlying().(type) {
	case *types.Struct:
		for f := range t.Fields() {
			slots = append(slots, zeros(f.Type())...)
		}
		return slots
	case *types.Array:
		return slices.Repeat(zeros(t.Elem()), int(t.Len()))
	case *types.Pointer:
		return []slot{{ref: pointerTo(nil)}}
	case *types.Slice:
		return []slot{{ref: sliceOf(nil, ir.Int(0))}}
	case *types.Basic:
		if t.Info()&(types.IsInteger|types.IsBoolean) != 0 {
			return scalar(ir.Int(0))
		}
	}
	return []slot{{}}
}

func values(t subset.Integer) ir.Range { return ir.Integers(t.Bits, t.Signed) }

// requireProvable refuses an expression whose type a circuit cannot hold.
func (c *compiler) requireProvable(e ast.Node, t types.Type) { c.exclude(e, subset.ExcludedType(t)) }

func (c *compiler) requireAllProvable(e ast.Node, list *types.Tuple) {
	for v := range list.Variables() {
		c.requireProvable(e, c.frame.typeArgs.Concrete(v.Type()))
	}
}
