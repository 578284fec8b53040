package front

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/tickproof/tickproof/circuits/internal/ir"
)

// typeOf returns an expression's type in the current instance of its function.
func (c *compiler) typeOf(e ast.Expr) types.Type { return c.frame.concrete(c.frame.info.TypeOf(e)) }

// concrete replaces the function's type parameters in t.
func (f *frame) concrete(t types.Type) types.Type {
	if len(f.typeArgs) == 0 {
		return t
	}
	switch t := types.Unalias(t).(type) {
	case *types.TypeParam:
		return f.typeArgs[t]
	case *types.Pointer:
		return types.NewPointer(f.concrete(t.Elem()))
	case *types.Slice:
		return types.NewSlice(f.concrete(t.Elem()))
	case *types.Array:
		return types.NewArray(f.concrete(t.Elem()), t.Len())
	case *types.Struct:
		var fields []*types.Var
		for v := range t.Fields() {
			fields = append(fields, types.NewField(v.Pos(), v.Pkg(), v.Name(), f.concrete(v.Type()), v.Embedded()))
		}
		return types.NewStruct(fields, nil)
	case *types.Named:
		if t.TypeArgs().Len() > 0 {
			instance, _ := types.Instantiate(nil, t.Origin(), f.concreteAll(t.TypeArgs()), false) // fails only if asked to validate
			return instance
		}
		if owner := t.Obj(); owner.Pkg() != nil && owner.Parent() != owner.Pkg().Scope() && !f.expanding[t] {
			// It is declared in a function, so it has no methods, and its fields may be of that function's types.
			f.expanding[t] = true
			defer delete(f.expanding, t)
			return f.concrete(t.Underlying())
		}
	}
	return t
}

func (f *frame) concreteAll(list *types.TypeList) (all []types.Type) {
	for t := range list.Types() {
		all = append(all, f.concrete(t))
	}
	return all
}

func pointee(t types.Type) types.Type {
	if p, ok := t.Underlying().(*types.Pointer); ok {
		return p.Elem()
	}
	return t
}

func isPointer(t types.Type) bool { return pointee(t) != t }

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

// An integer is an integer type. int and uint have 64 bits.
type integer struct {
	bits   int
	signed bool
}

var sizes = types.SizesFor("gc", "amd64")

func integerOf(t types.Type) (integer, bool) {
	basic, ok := types.Default(t).Underlying().(*types.Basic)
	if !ok || basic.Info()&types.IsInteger == 0 {
		return integer{}, false
	}
	return integer{8 * int(sizes.Sizeof(basic)), basic.Info()&types.IsUnsigned == 0}, true
}

func (t integer) values() ir.Range { return ir.Integers(t.bits, t.signed) }

// requireProvable refuses an expression whose type a circuit cannot hold.
func (c *compiler) requireProvable(e ast.Node, t types.Type) {
	switch t := t.Underlying().(type) {
	case *types.Map:
		c.refuse(e, "cannot prove a map; use an array")
	case *types.Chan:
		c.refuse(e, "cannot prove a channel; keep an event in the state")
	case *types.Signature:
		c.refuse(e, "cannot prove a function value; call a top-level function or a method")
	case *types.Interface:
		c.refuse(e, "cannot prove an interface value; use a concrete type")
	case *types.Basic:
		if t.Kind() == types.UnsafePointer {
			c.refuse(e, "cannot prove unsafe; convert the value instead")
		}
		if t.Info()&(types.IsFloat|types.IsComplex) != 0 {
			c.refuse(e, "cannot prove floating point; use integers, with sim.Scale for fractions")
		}
	}
}

func (c *compiler) requireAllProvable(e ast.Node, list *types.Tuple) {
	for v := range list.Variables() {
		c.requireProvable(e, c.frame.concrete(v.Type()))
	}
}
