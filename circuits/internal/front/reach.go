package front

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/tickproof/tickproof/internal/plan"
)

// Reached returns the top-level functions, methods, constants, variables and types that a game's
// systems and Start name, directly or not. Those of the standard library are left out.
func (s *Source) Reached(game Game) (reached []types.Object) {
	code, seen := s.declarations(), map[types.Object]bool{}
	var visit func(types.Object)
	visit = func(object types.Object) {
		if f, ok := object.(*types.Func); ok {
			object = f.Origin()
		}
		if seen[object] || code[object] == nil {
			return
		}
		seen[object], reached = true, append(reached, object)
		for node := range ast.Preorder(code[object]) {
			if id, ok := node.(*ast.Ident); ok {
				visit(s.packages[object.Pkg().Path()].TypesInfo.Uses[id])
			}
		}
	}
	root := func(f plan.Func) {
		if found, err := s.function(f.Package, f.Name); err == nil { // Compile reports one that is missing
			visit(found.object)
		}
	}
	if game.Start != nil {
		root(*game.Start)
	}
	for step := range plan.Walk(game.Plan.Steps) {
		switch step := step.(type) {
		case *plan.Call:
			root(step.Func)
		case *plan.If:
			root(step.Condition.Func)
		}
	}
	return reached
}

// declarations returns the code behind each top-level name.
func (s *Source) declarations() map[types.Object]ast.Node {
	code := map[types.Object]ast.Node{}
	for object, f := range s.functions {
		code[object] = f.decl
	}
	for _, p := range s.packages {
		for _, file := range p.Syntax {
			for _, decl := range file.Decls {
				if group, ok := decl.(*ast.GenDecl); ok {
					declareGroup(code, p.TypesInfo, group)
				}
			}
		}
	}
	return code
}

func declareGroup(code map[types.Object]ast.Node, info *types.Info, group *ast.GenDecl) {
	var valued *ast.ValueSpec // a constant with no value repeats the last
	for _, spec := range group.Specs {
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			code[info.Defs[spec.Name]] = spec
		case *ast.ValueSpec:
			if group.Tok == token.VAR || len(spec.Values) > 0 {
				valued = spec
			}
			for _, name := range spec.Names {
				code[info.Defs[name]] = valued
			}
		}
	}
	delete(code, nil)
}
