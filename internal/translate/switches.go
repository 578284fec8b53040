package translate

import (
	"go/ast"
	"go/token"
	"slices"
)

// switchStatement is a chain of ifs. One that a break leaves early is inside a loop of one turn.
func (f *pass) switchStatement(s *ast.SwitchStmt) (ends bool) {
	f.statement(s.Init)
	tag := f.tag(s)
	var clauses []*ast.CaseClause
	for _, clause := range s.Body.List {
		clauses = append(clauses, clause.(*ast.CaseClause))
	}
	var try func(from int) bool
	try = func(from int) bool {
		next := slices.IndexFunc(clauses[from:], func(c *ast.CaseClause) bool { return c.List != nil })
		if next < 0 {
			fallback := slices.IndexFunc(clauses, func(c *ast.CaseClause) bool { return c.List == nil })
			return fallback >= 0 && f.clause(clauses[fallback:])
		}
		next += from
		return f.choose(f.matches(tag, clauses[next].List), func() bool { return f.clause(clauses[next:]) }, func() bool { return try(next + 1) })
	}
	own := &frame{statement: s, isLoop: f.known[fact{s, broken}]}
	if own.isLoop {
		return f.loop(own, text("loop"), func() bool {
			if !try(0) {
				f.jump(own, token.BREAK)
			}
			return true
		})
	}
	f.frames = append(f.frames, own)
	ends = try(0)
	f.frames = f.frames[:len(f.frames)-1]
	return ends && !own.isLeft
}

// tag returns what a switch compares, or nil. It is named first unless it is a variable that no case can change.
func (f *pass) tag(s *ast.SwitchStmt) *typed {
	if s.Tag == nil {
		return nil
	}
	kind := f.typeOf(s.Tag)
	value := anchored(f.condition(s.Tag), kind)
	cases := slices.ContainsFunc(s.Body.List, func(c ast.Stmt) bool { return c.(*ast.CaseClause).List != nil })
	if !cases {
		f.set(target{}, value)
	} else if f.horizon = s.End(); !simple.MatchString(value.String()) {
		value = f.temporary("tag", value)
	} else {
		value = f.ordered(s.Tag, "tag", value)
	}
	return &typed{value, kind}
}

// matches is the condition of a case.
func (f *pass) matches(tag *typed, list []ast.Expr) (either code) {
	for _, e := range list {
		one := func() code {
			if f.horizon = e.End(); tag == nil {
				return f.expression(e)
			}
			return f.compare(e, *tag, token.EQL, e)
		}
		if either == nil {
			either = one()
		} else {
			either = f.shortCircuit(either, token.LOR, e.End(), one)
		}
	}
	return either
}

// clause runs the first of some clauses, and those that it falls through to.
func (f *pass) clause(clauses []*ast.CaseClause) (ends bool) {
	f.comment(clauses[0])
	body, last := clauses[0].Body, token.ILLEGAL
	if len(body) > 0 {
		if branch, ok := body[len(body)-1].(*ast.BranchStmt); ok && branch.Label == nil && branch.Tok != token.CONTINUE {
			body, last = body[:len(body)-1], branch.Tok
		}
	}
	return f.scoped(func() bool { return f.statements(body) }) || last == token.FALLTHROUGH && f.clause(clauses[1:])
}
