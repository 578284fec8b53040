package subset

import (
	"go/ast"
	"go/types"
	"slices"
)

// TypeArgs are the types of one instance of a generic function.
type TypeArgs map[*types.TypeParam]types.Type

// Concrete replaces the function's type parameters in t.
func (a TypeArgs) Concrete(t types.Type) types.Type { return a.concrete(t, nil) }

func (a TypeArgs) concrete(t types.Type, expanding []*types.Named) types.Type {
	if len(a) == 0 {
		return t
	}
	switch t := types.Unalias(t).(type) {
	case *types.TypeParam:
		return a[t]
	case *types.Pointer:
		return types.NewPointer(a.concrete(t.Elem(), expanding))
	case *types.Slice:
		return types.NewSlice(a.concrete(t.Elem(), expanding))
	case *types.Array:
		return types.NewArray(a.concrete(t.Elem(), expanding), t.Len())
	case *types.Struct:
		var fields []*types.Var
		for v := range t.Fields() {
			fields = append(fields, types.NewField(v.Pos(), v.Pkg(), v.Name(), a.concrete(v.Type(), expanding), v.Embedded()))
		}
		return types.NewStruct(fields, nil)
	case *types.Named:
		if t.TypeArgs().Len() > 0 {
			instance, _ := types.Instantiate(nil, t.Origin(), a.concreteAll(t.TypeArgs(), expanding), false) // fails only if asked to validate
			return instance
		}
		if owner := t.Obj(); owner.Pkg() != nil && owner.Parent() != owner.Pkg().Scope() && !slices.Contains(expanding, t) {
			// It is declared in a function, so it has no methods, and its fields may be of that function's types.
			return a.concrete(t.Underlying(), append(expanding, t))
		}
	}
	return t
}

func (a TypeArgs) concreteAll(list *types.TypeList, expanding []*types.Named) (all []types.Type) {
	for t := range list.Types() {
		all = append(all, a.concrete(t, expanding))
	}
	return all
}

// Of returns the types of the instance that a call names. The owner is the type that has the method, if it calls one.
func (a TypeArgs) Of(info *types.Info, e *ast.CallExpr, callee *types.Func, owner types.Type) TypeArgs {
	args, signature := TypeArgs{}, callee.Signature()
	if named, ok := types.Unalias(owner).(*types.Named); ok {
		for i := range signature.RecvTypeParams().Len() {
			args[signature.RecvTypeParams().At(i)] = named.TypeArgs().At(i)
		}
	}
	if signature.TypeParams().Len() > 0 {
		for i, t := range a.concreteAll(info.Instances[calledName(e.Fun)].TypeArgs, nil) {
			args[signature.TypeParams().At(i)] = t
		}
	}
	return args
}

func calledName(e ast.Expr) *ast.Ident {
	switch e := ast.Unparen(e).(type) {
	case *ast.IndexExpr:
		return calledName(e.X)
	case *ast.IndexListExpr:
		return calledName(e.X)
	case *ast.SelectorExpr:
		return e.Sel
	default:
		return e.(*ast.Ident)
	}
}

// Pointee returns what a pointer points to, and any other type as it is.
func Pointee(t types.Type) types.Type {
	if p, ok := t.Underlying().(*types.Pointer); ok {
		return p.Elem()
	}
	return t
}

// IsPointer reports whether t is a pointer.
func IsPointer(t types.Type) bool { return Pointee(t) != t }

// IsSlice reports whether t is a slice.
func IsSlice(t types.Type) bool {
	_, ok := t.Underlying().(*types.Slice)
	return ok
}

// An Integer is an integer type. int and uint have 64 bits.
type Integer struct {
	Bits   int
	Signed bool
}

var sizes = types.SizesFor("gc", "amd64")

// IntegerOf returns the integer type that t is, if it is one.
func IntegerOf(t types.Type) (Integer, bool) {
	basic, ok := types.Default(t).Underlying().(*types.Basic)
	if !ok || basic.Info()&types.IsInteger == 0 {
		return Integer{}, false
	}
	return Integer{8 * int(sizes.Sizeof(basic)), basic.Info()&types.IsUnsigned == 0}, true
}
