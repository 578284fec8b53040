package front

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/tickproof/tickproof/circuits/internal/ir"
)

func (c *compiler) declaration(d *ast.GenDecl) {
	for _, spec := range d.Specs {
		if d.Tok != token.VAR {
			continue
		}
		spec := spec.(*ast.ValueSpec)
		targets := make([]ast.Expr, len(spec.Names))
		for i, id := range spec.Names {
			if targets[i] = id; spec.Values == nil {
				c.bind(id, zeros(c.typeOf(id)))
			}
		}
		if c.unordered = nil; spec.Values != nil {
			c.assign(targets, spec.Values)
		}
	}
}

func (c *compiler) assignment(s *ast.AssignStmt) {
	if s.Tok == token.ASSIGN || s.Tok == token.DEFINE {
		c.assign(s.Lhs, s.Rhs)
		return
	}
	c.update(s, s.Lhs[0], s.Tok-token.ADD_ASSIGN+token.ADD, func() *ir.Value { return c.number(s.Rhs[0]) })
}

func (c *compiler) update(node ast.Node, e ast.Expr, op token.Token, operand func() *ir.Value) {
	place := c.place(e)
	old := c.asNumber(e, c.load(e, place))
	c.store(e, place, scalar(c.arithmetic(node, op, old, operand(), c.typeOf(e))))
}

// assign finds every place and value before it stores any, as Go does.
func (c *compiler) assign(targets, sources []ast.Expr) {
	places := c.places(targets)
	var values [][]slot
	if len(sources) == len(targets) {
		for i, e := range sources {
			values = append(values, c.expressionAs(e, c.typeOf(targets[i])))
		}
	} else {
		for _, e := range targets {
			if t := c.frame.info.TypeOf(e); t != nil {
				c.requireProvable(e, c.frame.typeArgs.Concrete(t))
			}
		}
		all := c.expression(sources[0])
		for v := range c.frame.info.TypeOf(sources[0]).(*types.Tuple).Variables() {
			n := size(c.frame.typeArgs.Concrete(v.Type()))
			values, all = append(values, all[:n]), all[n:]
		}
	}
	c.storeAll(targets, places, values)
}

// places has nil for a target that is new or blank.
func (c *compiler) places(targets []ast.Expr) []*ref {
	places := make([]*ref, len(targets))
	for i, e := range targets {
		if !c.isNewOrBlank(e) {
			places[i] = c.place(e)
		}
	}
	return places
}

func (c *compiler) storeAll(targets []ast.Expr, places []*ref, values [][]slot) {
	for i, e := range targets {
		if places[i] != nil {
			c.store(e, places[i], values[i])
		} else {
			c.bind(ast.Unparen(e).(*ast.Ident), values[i])
		}
	}
}

func (c *compiler) isNewOrBlank(e ast.Expr) bool {
	id, ok := ast.Unparen(e).(*ast.Ident)
	return ok && (id.Name == "_" || c.frame.info.Defs[id] != nil)
}

func (c *compiler) bind(id *ast.Ident, slots []slot) {
	if v, ok := c.frame.info.Defs[id].(*types.Var); ok {
		c.frame.variables[v] = c.allocate(slots)
	}
}
