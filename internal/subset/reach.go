package subset

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/tickproof/tickproof/internal/plan"
)

// Reached returns the top-level functions, methods, constants, variables and types that some
// functions name, directly or not. Those of the standard library are left out.
func (s *Source) Reached(roots []plan.Func) (reached []types.Object) {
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
	for _, f := range roots {
		if found, err := s.Function(f.Package, f.Name); err == nil { // compiling reports one that is missing
			visit(found.Object)
		}
	}
	return reached
}

// Called lists the systems and conditions among some steps, each once, where it first appears.
func Called(steps []plan.Step) (called []plan.Func) {
	for step := range plan.Walk(steps) {
		call, _ := step.(*plan.Call)
		if branch, ok := step.(*plan.If); ok {
			call = branch.Condition
		}
		if call != nil && !slices.ContainsFunc(called, func(f plan.Func) bool { return f.Package == call.Func.Package && f.Name == call.Func.Name }) {
			called = append(called, call.Func)
		}
	}
	return called
}

// Doc returns the doc comment of a type, constant or variable.
func (s *Source) Doc(object types.Object) string {
	p := s.packages[object.Pkg().Path()]
	if p == nil {
		return ""
	}
	for _, file := range p.Syntax {
		if object.Pos() < file.FileStart || object.Pos() > file.FileEnd {
			continue
		}
		for node := range ast.Preorder(file) {
			group, ok := node.(*ast.GenDecl)
			if !ok || object.Pos() < group.Pos() || object.Pos() > group.End() {
				continue
			}
			for _, spec := range group.Specs {
				if spec.Pos() <= object.Pos() && object.Pos() < spec.End() {
					return specDoc(group, spec)
				}
			}
		}
	}
	return ""
}

func specDoc(group *ast.GenDecl, spec ast.Spec) string {
	var own *ast.CommentGroup
	switch spec := spec.(type) {
	case *ast.TypeSpec:
		own = cmp.Or(spec.Doc, spec.Comment)
	case *ast.ValueSpec:
		own = cmp.Or(spec.Doc, spec.Comment)
	}
	if len(group.Specs) == 1 {
		own = cmp.Or(group.Doc, own)
	}
	return own.Text()
}

// declarations returns the code behind each top-level name.
func (s *Source) declarations() map[types.Object]ast.Node {
	code := map[types.Object]ast.Node{}
	for object, f := range s.functions {
		code[object] = f.Decl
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
