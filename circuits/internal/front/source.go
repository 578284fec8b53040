package front

import (
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/packages"
)

// BuildTag hides generated files, so that stale ones cannot stop their own renewal.
const BuildTag = "tickproof"

// Source is the type-checked code of some packages and of all that they import, but the standard library.
type Source struct {
	files     *token.FileSet
	packages  map[string]*packages.Package
	functions map[*types.Func]*function
	variables map[*types.Var]*variable
	uses      map[*types.Var][]use
}

type function struct {
	object *types.Func
	decl   *ast.FuncDecl
	info   *types.Info
}

// Load reads packages as the go command finds them from dir.
func Load(ctx context.Context, dir string, patterns ...string) (*Source, error) {
	config := &packages.Config{
		Context: ctx, Dir: dir, BuildFlags: []string{"-tags=" + BuildTag}, Fset: token.NewFileSet(),
		Mode: packages.NeedName | packages.NeedImports | packages.NeedDeps | packages.NeedModule,
	}
	roots, err := packages.Load(config, patterns...)
	if err != nil {
		return nil, err
	}
	var paths []string
	for p := range packages.Postorder(roots) {
		if p.Module != nil {
			paths = append(paths, p.PkgPath)
		}
	}
	config.Mode = packages.NeedName | packages.NeedFiles | packages.NeedImports |
		packages.NeedSyntax | packages.NeedTypes | packages.NeedTypesInfo
	loaded, err := packages.Load(config, paths...)
	if err != nil {
		return nil, err
	}
	s := &Source{config.Fset, map[string]*packages.Package{}, map[*types.Func]*function{}, map[*types.Var]*variable{}, map[*types.Var][]use{}}
	for _, p := range append(loaded, roots...) {
		for _, problem := range p.Errors {
			err = errors.Join(err, problem)
		}
	}
	if err != nil {
		return nil, err
	}
	for _, p := range loaded {
		s.packages[p.PkgPath] = p
		s.declare(p)
	}
	for _, p := range loaded {
		s.findUses(p)
	}
	return s, nil
}

// Package returns a loaded package's name and folder.
func (s *Source) Package(path string) (name, dir string) {
	return s.packages[path].Name, s.packages[path].Dir
}

func (s *Source) declare(p *packages.Package) {
	for _, file := range p.Syntax {
		for _, decl := range file.Decls {
			if f, ok := decl.(*ast.FuncDecl); ok && f.Body != nil {
				object := p.TypesInfo.Defs[f.Name].(*types.Func)
				s.functions[object] = &function{object, f, p.TypesInfo}
			}
		}
	}
	s.declareVariables(p)
}

func (s *Source) function(path, name string) (*function, error) {
	if p := s.packages[path]; p != nil {
		if object, ok := p.Types.Scope().Lookup(name).(*types.Func); ok && s.functions[object] != nil {
			return s.functions[object], nil
		}
	}
	return nil, fmt.Errorf("cannot find the source of %s.%s; it must be a top-level function outside any test file", path, name)
}

// name returns a name such as "systems.Gravity" or "sim.Rand.Draw".
func name(f *types.Func) string {
	owner := f.Pkg().Name()
	if receiver := f.Signature().Recv(); receiver != nil {
		if named, ok := types.Unalias(pointee(receiver.Type())).(*types.Named); ok {
			owner += "." + named.Obj().Name()
		}
	}
	return owner + "." + f.Name()
}
