package front

import (
	"go/ast"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/packages"
)

// A variable is one of a package. A circuit can read it only if it surely keeps its first value.
type variable struct {
	value   ast.Expr // nil for the zero value
	info    *types.Info
	exposed token.Pos // where some code writes it, or makes a way to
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
	if declared.exposed.IsValid() {
		c.refuse(id, "cannot prove the package variable %s, which is written or pointed to at %s; "+
			"keep it in the state, or only read and copy it", v.Name(), c.position(declared.exposed))
	}
	slots := zeros(v.Type())
	if declared.value != nil {
		outer, unordered := c.frame, c.unordered
		c.frame = newFrame(outer.object, declared.info, outer)
		slots = c.expressionAs(declared.value, v.Type())
		c.frame, c.unordered = outer, unordered
	}
	c.packageVariables[v] = c.allocate(slots)
	return c.packageVariables[v]
}

func (s *Source) declareVariables(p *packages.Package) {
	for _, name := range p.Types.Scope().Names() {
		if v, ok := p.Types.Scope().Lookup(name).(*types.Var); ok {
			s.variables[v] = &variable{info: p.TypesInfo}
		}
	}
	for _, initial := range p.TypesInfo.InitOrder {
		for _, v := range initial.Lhs {
			if s.variables[v] == nil {
				continue
			}
			if s.variables[v].value = initial.Rhs; len(initial.Lhs) > 1 {
				s.variables[v].exposed = initial.Rhs.Pos()
			}
		}
	}
}

func (s *Source) findExposures(p *packages.Package) {
	for use := range inspector.New(p.Syntax).Root().Preorder((*ast.Ident)(nil)) {
		object, _ := p.TypesInfo.Uses[use.Node().(*ast.Ident)].(*types.Var)
		if v := s.variables[object]; v != nil && !v.exposed.IsValid() && exposes(p.TypesInfo, use) {
			v.exposed = use.Node().Pos()
		}
	}
}

// exposes reports whether a use of a variable, or of a part of it, does more than copy plain data out.
func exposes(info *types.Info, use inspector.Cursor) bool {
	switch parent, kind := use.Parent(), use.ParentEdgeKind(); kind {
	case edge.SelectorExpr_X:
		selection := info.Selections[parent.Node().(*ast.SelectorExpr)]
		if method, ok := selection.Obj().(*types.Func); ok {
			return isPointer(method.Signature().Recv().Type()) || hasRefs(selection.Recv())
		}
		return exposes(info, parent)
	case edge.SelectorExpr_Sel, edge.IndexExpr_X, edge.ParenExpr_X, edge.StarExpr_X:
		return exposes(info, parent)
	case edge.AssignStmt_Lhs, edge.IncDecStmt_X, edge.RangeStmt_Key, edge.RangeStmt_Value, edge.SliceExpr_X:
		return true
	case edge.UnaryExpr_X:
		return parent.Node().(*ast.UnaryExpr).Op == token.AND
	case edge.RangeStmt_X:
		value := parent.Node().(*ast.RangeStmt).Value
		return value != nil && hasRefs(info.TypeOf(value))
	case edge.CallExpr_Args:
		if callee, ok := parent.Node().(*ast.CallExpr).Fun.(*ast.Ident); ok && info.Uses[callee] == types.Universe.Lookup("len") {
			return false
		}
	}
	return hasRefs(info.TypeOf(use.Node().(ast.Expr)))
}

func hasRefs(t types.Type) bool {
	if t == nil {
		return false
	}
	switch t := t.Underlying().(type) {
	case *types.Pointer, *types.Slice:
		return true
	case *types.Array:
		return hasRefs(t.Elem())
	case *types.Struct:
		for field := range t.Fields() {
			if hasRefs(field.Type()) {
				return true
			}
		}
	}
	return false
}
