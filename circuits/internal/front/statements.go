package front

import (
	"go/ast"
	"go/token"

	"github.com/tickproof/tickproof/circuits/internal/ir"
	"github.com/tickproof/tickproof/internal/subset"
)

func (c *compiler) block(list []ast.Stmt) flow {
	if len(list) == 0 {
		return flow{}
	}
	rest := func() flow { return c.block(list[1:]) }
	if s, ok := list[0].(*ast.IfStmt); ok {
		return c.ifStmt(s, rest)
	}
	if c.isRareMark(list[0]) {
		return c.outline(subset.Name(c.frame.object), list[0], 1, func(func() flow) flow { return rest() })
	}
	return c.then(c.statement(list[0]), rest)
}

func (c *compiler) statement(s ast.Stmt) flow {
	if c.unordered = nil; s != nil {
		c.reached = s
	}
	c.exclude(s, subset.ExcludedStatement(s))
	switch s := s.(type) {
	case nil, *ast.EmptyStmt:
	case *ast.BlockStmt:
		return c.block(s.List)
	case *ast.ExprStmt:
		if subset.IsPanic(c.frame.info, s.X) {
			c.graph.Require(ir.Int(1), ir.Between(0, 0), c.label("a panic"))
			return jumpTo(target{jump: returns})
		}
		c.expression(s.X)
	case *ast.DeclStmt:
		c.declaration(s.Decl.(*ast.GenDecl))
	case *ast.AssignStmt:
		c.assignment(s)
	case *ast.IncDecStmt:
		op := map[token.Token]token.Token{token.INC: token.ADD, token.DEC: token.SUB}[s.Tok]
		c.update(s, s.X, op, func() *ir.Value { return ir.Int(1) })
	case *ast.IfStmt:
		return c.ifStmt(s, nothing)
	case *ast.SwitchStmt:
		return c.breakable(s, func() flow { return c.switchStmt(s) })
	case *ast.ForStmt:
		return c.breakable(s, func() flow { return c.forStmt(s) })
	case *ast.RangeStmt:
		return c.breakable(s, func() flow { return c.rangeStmt(s) })
	case *ast.LabeledStmt:
		c.frame.labels[s.Label.Name] = s.Stmt
		return c.statement(s.Stmt)
	case *ast.BranchStmt:
		return c.branchStmt(s)
	case *ast.ReturnStmt:
		return c.returnStmt(s)
	}
	return flow{}
}

// ifStmt runs the statement and then the rest of its block. After an arm that always
// leaves, the rest joins the other arm, so that it never sees the first one's writes.
func (c *compiler) ifStmt(s *ast.IfStmt, rest func() flow) flow {
	c.statement(s.Init)
	leaves, joined := false, false
	f := c.branch(c.condition(s.Cond), func() flow {
		arm := c.block(s.Body.List)
		leaves = arm.left().Is(1)
		return arm
	}, func() flow {
		after := nothing
		if joined = leaves; joined {
			after = rest
		}
		if next, ok := s.Else.(*ast.IfStmt); ok {
			return c.ifStmt(next, after)
		}
		return c.then(c.statement(s.Else), after)
	})
	if joined {
		return f
	}
	return c.then(f, rest)
}

func (c *compiler) condition(e ast.Expr) *ir.Value {
	c.unordered = nil
	return c.number(e)
}

func (c *compiler) switchStmt(s *ast.SwitchStmt) flow {
	c.statement(s.Init)
	tag := scalar(ir.Int(1))
	if c.unordered = nil; s.Tag != nil {
		tag = c.expression(s.Tag)
	}
	clause := func(i int) *ast.CaseClause { return s.Body.List[i].(*ast.CaseClause) }
	var run, try func(i int) flow
	run = func(i int) flow {
		body := clause(i).Body
		if n := len(body) - 1; n >= 0 {
			if last, ok := body[n].(*ast.BranchStmt); ok && last.Tok == token.FALLTHROUGH {
				return c.then(c.block(body[:n]), func() flow { return run(i + 1) })
			}
		}
		return c.block(body)
	}
	fallback := nothing
	try = func(i int) flow {
		switch {
		case i == len(s.Body.List):
			return fallback()
		case clause(i).List == nil:
			fallback = func() flow { return run(i) }
			return try(i + 1)
		}
		matches := ir.Int(0)
		for _, e := range clause(i).List {
			c.unordered = nil
			matches = c.either(matches, func() *ir.Value { return c.equal(e, tag, c.expression(e)) })
		}
		return c.branch(matches, func() flow { return run(i) }, func() flow { return try(i + 1) })
	}
	return try(0)
}

func (c *compiler) breakable(s ast.Stmt, run func() flow) flow {
	outer := c.frame.enclosing
	c.frame.enclosing = append(c.frame.enclosing, s)
	f := run()
	c.frame.enclosing = outer
	return f.caught(target{breaks, s})
}

func (c *compiler) branchStmt(s *ast.BranchStmt) flow {
	to := target{jump: breaks}
	if s.Tok == token.CONTINUE {
		to.jump = continues
	}
	for _, outer := range c.frame.enclosing {
		if _, isSwitch := outer.(*ast.SwitchStmt); !isSwitch || to.jump == breaks {
			to.of = outer
		}
	}
	if s.Label != nil {
		to.of = c.frame.labels[s.Label.Name]
	}
	return jumpTo(to)
}

func (c *compiler) returnStmt(s *ast.ReturnStmt) flow {
	f := jumpTo(target{jump: returns})
	results := c.frame.object.Signature().Results()
	if s.Results == nil {
		for v := range results.Variables() {
			f.results = append(f.results, c.readAll(c.frame.variables[v])...)
		}
	}
	for i, e := range s.Results {
		f.results = append(f.results, c.expressionAs(e, c.frame.typeArgs.Concrete(results.At(i).Type()))...)
	}
	if rest := f.results; s.Results != nil && results.At(0).Name() != "" { // a pointer to a named result may show this
		for v := range results.Variables() {
			c.store(s, pointerTo(c.frame.variables[v]), rest)
			rest = rest[len(c.frame.variables[v]):]
		}
	}
	return f
}
