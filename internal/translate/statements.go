package translate

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/tickproof/tickproof/internal/cairosrc"
	"github.com/tickproof/tickproof/internal/subset"
)

// statements reports whether the end of the list is never reached. It drops what cannot run, which Cairo would warn of.
func (f *pass) statements(list []ast.Stmt) (ends bool) {
	for _, s := range list {
		if d, ok := s.(*ast.DeclStmt); ok && d.Decl.(*ast.GenDecl).Tok != token.VAR { // it moves to the module, with its comment
			continue
		}
		if f.comment(s); f.statement(s) {
			return true
		}
	}
	return false
}

func (f *pass) comment(node ast.Node) {
	for _, group := range f.comments[node] {
		f.out = append(f.out, statement{comment: group.Text()})
	}
}

func (f *pass) statement(s ast.Stmt) (ends bool) {
	if s == nil {
		return false
	}
	f.reached, f.horizon = s, s.End()
	f.exclude(s, subset.ExcludedStatement(s))
	switch s := s.(type) {
	case *ast.BlockStmt:
		return f.scoped(func() bool { return f.statements(s.List) })
	case *ast.ExprStmt:
		return f.expressionStatement(s.X)
	case *ast.DeclStmt:
		f.declarations(s.Decl.(*ast.GenDecl))
	case *ast.AssignStmt:
		f.assignment(s)
	case *ast.IncDecStmt:
		f.update(s.X, map[token.Token]token.Token{token.INC: token.ADD, token.DEC: token.SUB}[s.Tok], func() code { return text("1") })
	case *ast.IfStmt:
		return f.scoped(func() bool { return f.ifStatement(s) })
	case *ast.SwitchStmt:
		return f.scoped(func() bool { return f.switchStatement(s) })
	case *ast.ForStmt:
		return f.scoped(func() bool { return f.forStatement(s) })
	case *ast.RangeStmt:
		return f.scoped(func() bool { return f.rangeStatement(s) })
	case *ast.LabeledStmt:
		f.labels[s.Label.Name] = s.Stmt
		return f.statement(s.Stmt)
	case *ast.BranchStmt:
		f.branch(s)
		return true
	case *ast.ReturnStmt:
		f.returnStatement(s)
		return true
	}
	return false
}

func (f *pass) expressionStatement(e ast.Expr) (ends bool) {
	if subset.IsPanic(f.info, e) {
		f.emit(join(f.revert(ast.Unparen(e).(*ast.CallExpr)), text(";")))
		return true
	}
	results, _ := f.info.TypeOf(e).(*types.Tuple)
	switch value := f.whole(e); {
	case value == nil:
	case results != nil && results.Len() == 0 || f.info.Types[e].IsVoid():
		f.emit(join(value, text(";")))
	default:
		f.emit(cairosrc.Let(text("_"), value))
	}
	return false
}

func (f *pass) assignment(s *ast.AssignStmt) {
	switch op := s.Tok - token.ADD_ASSIGN + token.ADD; s.Tok {
	case token.ASSIGN, token.DEFINE:
		f.assign(s.Lhs, s.Rhs)
	case token.SHL_ASSIGN, token.SHR_ASSIGN:
		f.update(s.Lhs[0], op, func() code { return f.count(s.Rhs[0]) })
	default:
		f.update(s.Lhs[0], op, func() code { return f.expression(s.Rhs[0]) })
	}
}

func (f *pass) returnStatement(s *ast.ReturnStmt) {
	signature := f.object.(*types.Func).Signature()
	results := signature.Results()
	var values []code
	switch {
	case results.Len() == 0:
		f.emit(text("return;"))
		return
	case s.Results == nil:
		for v := range results.Variables() {
			values = append(values, f.read(f.variable(s, v)))
		}
	case len(s.Results) == 1 && types.Identical(f.info.TypeOf(s.Results[0]), resultOf(results)):
		values = []code{f.whole(s.Results[0])}
	case len(s.Results) < results.Len():
		asParameters := types.NewSignatureType(nil, nil, nil, results, nil, false)
		for _, p := range f.spread(s.Results[0], f.info.TypeOf(s.Results[0]).(*types.Tuple), asParameters) {
			values = append(values, p.value)
		}
	default:
		for i, e := range s.Results {
			values = append(values, f.value(e, f.typeArgs.Concrete(results.At(i).Type())))
		}
	}
	value := cairosrc.Tuple(values...)
	f.out = append(f.out, statement{code: join(text("return "), value, text(";")), returns: value})
}

// resultOf returns the type of a call that has these results.
func resultOf(results *types.Tuple) types.Type {
	if results.Len() == 1 {
		return results.At(0).Type()
	}
	return results
}

func (f *pass) condition(e ast.Expr) code {
	f.horizon = e.End()
	return f.whole(e)
}

func (f *pass) ifStatement(s *ast.IfStmt) (ends bool) {
	f.statement(s.Init)
	var otherwise func() bool
	if s.Else != nil {
		otherwise = func() bool { return f.statement(s.Else) }
	}
	return f.choose(f.condition(s.Cond), func() bool { return f.statements(s.Body.List) }, otherwise)
}

// choose emits an if. An else that is only another if joins it.
func (f *pass) choose(condition code, then, otherwise func() (ends bool)) (ends bool) {
	body, ends := f.nested(then)
	arms := []arm{{join(text("if "), condition), body}}
	var rest block
	restEnds := false
	if otherwise != nil {
		rest, restEnds = f.nested(otherwise)
	}
	if len(rest) == 1 && rest[0].isChoice {
		rest[0].arms[0].head = join(text(" "), rest[0].arms[0].head)
		arms = append(arms, rest[0].arms...)
	} else if len(rest) > 0 {
		arms = append(arms, arm{nil, rest})
	}
	f.out = append(f.out, statement{arms: arms, isChoice: true})
	return ends && restEnds
}
