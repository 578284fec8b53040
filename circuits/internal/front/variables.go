package front

import (
	"go/ast"
	"go/types"

	"golang.org/x/tools/go/packages"
)

// A variable is one of a package. A circuit can read it only if it surely keeps its first value.
type variable struct {
	value  ast.Expr // nil if it has no initialiser
	shared bool     // the initialiser sets other variables too
	info   *types.Info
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
	if at := c.source.exposure(v, map[*types.Var]bool{}); at.IsValid() {
		c.refuse(id, "cannot prove the package variable %s, which may be written at or through %s; keep what changes in the state, "+
			"and make a table with a literal or a top-level function, as in var table = build()", v.Name(), c.position(at))
	}
	if declared.shared || declared.value == nil && hasRefs(v.Type()) { // go:embed fills one of those
		c.refuse(id, "cannot prove the package variable %s; give it an initialiser of its own", v.Name())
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
			if declared := s.variables[v]; declared != nil {
				declared.value, declared.shared = initial.Rhs, len(initial.Lhs) > 1
			}
		}
	}
}
