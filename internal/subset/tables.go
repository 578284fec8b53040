package subset

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/packages"
)

// A Table is a package's variable.
type Table struct {
	Value ast.Expr // nil if it has no initialiser
	Info  *types.Info

	shared bool // the initialiser sets other variables too
}

// Table returns a package's variable if that surely keeps its first value, and otherwise a reason.
func (s *Source) Table(v *types.Var, position func(token.Pos) string) (_ *Table, why string) {
	declared := s.variables[v]
	if declared == nil {
		return nil, fmt.Sprintf("%s.%s: the standard library is outside the circuit", v.Pkg().Name(), v.Name())
	}
	if at := s.exposure(v, map[*types.Var]bool{}); at.IsValid() {
		return nil, fmt.Sprintf("the package variable %s, which may be written at or through %s; keep what changes in the state, "+
			"and make a table with a literal or a top-level function, as in var table = build()", v.Name(), position(at))
	}
	if declared.shared || declared.Value == nil && HasRefs(v.Type()) { // go:embed fills one of those
		return nil, fmt.Sprintf("the package variable %s; give it an initialiser of its own", v.Name())
	}
	return declared, ""
}

func (s *Source) declareVariables(p *packages.Package) {
	for _, name := range p.Types.Scope().Names() {
		if v, ok := p.Types.Scope().Lookup(name).(*types.Var); ok {
			s.variables[v] = &Table{Info: p.TypesInfo}
		}
	}
	for _, initial := range p.TypesInfo.InitOrder {
		for _, v := range initial.Lhs {
			if declared := s.variables[v]; declared != nil {
				declared.Value, declared.shared = initial.Rhs, len(initial.Lhs) > 1
			}
		}
	}
}
