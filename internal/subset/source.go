// Package subset is the front end that the circuit compiler and the translator to Cairo share.
//
//   - A game's type-checked code: [Load], [Source.Function], [Source.Reached].
//   - What neither of them takes: [ExcludedType], [ExcludedStatement], [ExcludedBuiltin], [Source.Callee], [Source.Table].
//     Each gives a reason that reads on from "cannot prove" or "cannot translate", and [Source.Position] gives its place.
//   - Types: [IntegerOf], [Pointee], [HasRefs], and [TypeArgs] for those in a generic function.
package subset

import (
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/tools/go/packages"
)

// BuildTag hides generated files, so that stale ones cannot stop their own renewal.
const BuildTag = "tickproof"

// Source is the type-checked code of some packages and of all that they import, but the standard library.
type Source struct {
	Files     *token.FileSet
	packages  map[string]*packages.Package
	functions map[*types.Func]*Function
	variables map[*types.Var]*Table
	uses      map[*types.Var][]use
}

// A Function is a function or a method that has a body.
type Function struct {
	Object *types.Func
	Decl   *ast.FuncDecl
	Info   *types.Info
	File   *ast.File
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
	s := &Source{config.Fset, map[string]*packages.Package{}, map[*types.Func]*Function{}, map[*types.Var]*Table{}, map[*types.Var][]use{}}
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
				s.functions[object] = &Function{object, f, p.TypesInfo, file}
			}
		}
	}
	s.declareVariables(p)
}

// Function finds a top-level function.
func (s *Source) Function(path, name string) (*Function, error) {
	if p := s.packages[path]; p != nil {
		if object, ok := p.Types.Scope().Lookup(name).(*types.Func); ok && s.functions[object] != nil {
			return s.functions[object], nil
		}
	}
	return nil, fmt.Errorf("cannot find the source of %s.%s; it must be a top-level function outside any test file", path, name)
}

// Exported returns a loaded package's exported functions, by name.
func (s *Source) Exported(path string) (exported []*Function) {
	for _, name := range s.packages[path].Types.Scope().Names() {
		if f, err := s.Function(path, name); err == nil && f.Object.Exported() {
			exported = append(exported, f)
		}
	}
	return exported
}

// Name returns a name such as "systems.Gravity" or "sim.Rand.Draw".
func Name(f *types.Func) string {
	owner := f.Pkg().Name()
	if receiver := f.Signature().Recv(); receiver != nil {
		if named, ok := types.Unalias(Pointee(receiver.Type())).(*types.Named); ok {
			owner += "." + named.Obj().Name()
		}
	}
	return owner + "." + f.Name()
}

// Toolkit starts the import path of each of the toolkit's packages.
const Toolkit = "github.com/tickproof/tickproof/"

// LibraryName returns a function's [Name] if it is the toolkit's own.
func LibraryName(f *types.Func) string {
	if f == nil || f.Pkg() == nil || strings.TrimPrefix(f.Pkg().Path(), Toolkit) != f.Pkg().Name() {
		return ""
	}
	return Name(f.Origin())
}

// Position names a place as the go command would from the current folder.
func (s *Source) Position(pos token.Pos) string {
	at := s.Files.Position(pos)
	if here, err := os.Getwd(); err == nil {
		if relative, err := filepath.Rel(here, at.Filename); err == nil && len(relative) < len(at.Filename) {
			at.Filename = relative
		}
	}
	return at.String()
}
