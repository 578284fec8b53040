package subset

import (
	"go/ast"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/types/typeutil"
)

// A use is a place where code names a variable, or an expression built on that.
type use struct {
	inspector.Cursor
	info *types.Info
}

func (s *Source) findUses(p *packages.Package) {
	for at := range inspector.New(p.Syntax).Root().Preorder((*ast.Ident)(nil)) {
		if v, ok := p.TypesInfo.Uses[at.Node().(*ast.Ident)].(*types.Var); ok && !v.IsField() {
			s.uses[v] = append(s.uses[v], use{at, p.TypesInfo})
		}
	}
}

// exposure returns a place where a variable, or what it points to, may be written. It follows
// pointers and slices into parameters and new variables, and assumes the worst of any other way that they go.
func (s *Source) exposure(v *types.Var, followed map[*types.Var]bool) token.Pos {
	if followed[v] {
		return token.NoPos
	}
	followed[v] = true
	for _, u := range s.uses[v] {
		next, lost := s.follow(u)
		if lost {
			return u.Node().Pos()
		}
		if at := s.exposure(next, followed); at.IsValid() {
			return at
		}
	}
	return token.NoPos
}

// follow returns the variable that a use hands a reference to, if any,
// or reports that the use writes or lets a reference out of sight.
func (s *Source) follow(u use) (next *types.Var, lost bool) {
	outer := use{u.Parent(), u.info}
	kind, index := u.ParentEdge()
	switch kind {
	case edge.SelectorExpr_X:
		selection := u.info.Selections[outer.Node().(*ast.SelectorExpr)]
		method, ok := selection.Obj().(*types.Func)
		if !ok {
			return s.follow(outer)
		}
		if receiver := method.Origin().Signature().Recv(); HasRefs(receiver.Type()) {
			return receiver, s.functions[method.Origin()] == nil
		}
		return nil, false
	case edge.SelectorExpr_Sel, edge.IndexExpr_X, edge.ParenExpr_X, edge.StarExpr_X, edge.SliceExpr_X, edge.UnaryExpr_X:
		return s.follow(outer)
	case edge.AssignStmt_Lhs, edge.IncDecStmt_X, edge.RangeStmt_Key, edge.RangeStmt_Value:
		return nil, true
	case edge.RangeStmt_X:
		value := outer.Node().(*ast.RangeStmt).Value
		if value == nil || !HasRefs(u.info.TypeOf(value)) {
			return nil, false
		}
		return u.declared(value)
	}
	t := u.info.TypeOf(u.Node().(ast.Expr))
	if !HasRefs(t) {
		return nil, false
	}
	switch kind {
	case edge.AssignStmt_Rhs:
		return u.declared(outer.Node().(*ast.AssignStmt).Lhs[index])
	case edge.CallExpr_Args:
		switch callee := typeutil.Callee(u.info, outer.Node().(*ast.CallExpr)).(type) {
		case *types.Builtin:
			list, _ := t.Underlying().(*types.Slice)
			copiedOut := callee.Name() == "copy" && index == 1 && list != nil && !HasRefs(list.Elem())
			return nil, callee.Name() != "len" && callee.Name() != "cap" && !copiedOut
		case *types.Func:
			if signature := callee.Origin().Signature(); s.functions[callee.Origin()] != nil && signature.Recv() == nil {
				return signature.Params().At(min(index, signature.Params().Len()-1)), false
			}
		}
	}
	return nil, true
}

func (u use) declared(target ast.Expr) (next *types.Var, lost bool) {
	if id, ok := target.(*ast.Ident); ok {
		next, _ = u.info.Defs[id].(*types.Var)
	}
	return next, next == nil
}

// HasRefs reports whether a copy of a value can share memory with it.
func HasRefs(t types.Type) bool {
	if t == nil {
		return false
	}
	switch t := t.Underlying().(type) {
	case *types.Basic:
		return t.Kind() == types.UnsafePointer
	case *types.Array:
		return HasRefs(t.Elem())
	case *types.Struct:
		for field := range t.Fields() {
			if HasRefs(field.Type()) {
				return true
			}
		}
		return false
	}
	return true
}
