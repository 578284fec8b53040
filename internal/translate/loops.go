package translate

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/tickproof/tickproof/internal/cairosrc"
	"github.com/tickproof/tickproof/internal/subset"
)

// A frame is a loop or a switch that is being translated.
type frame struct {
	statement ast.Stmt
	isLoop    bool     // in Cairo
	post      ast.Stmt // runs before each further turn
	isLeft    bool     // by some break
	escapes   []escape
}

// An escape is a jump out of more than one loop. Cairo has no labels, so it raises a flag, and each loop is left in turn.
type escape struct {
	to      *frame
	keyword token.Token
	flag    string
	isLast  bool // this is the outermost loop that it leaves
}

func (f *pass) branch(s *ast.BranchStmt) {
	if s.Tok == token.FALLTHROUGH {
		f.refuse(s, "a fallthrough that has a label; remove that")
	}
	for _, to := range slices.Backward(f.frames) {
		_, isSwitch := to.statement.(*ast.SwitchStmt)
		if s.Label != nil && f.labels[s.Label.Name] == to.statement || s.Label == nil && (!isSwitch || s.Tok == token.BREAK) {
			if isSwitch {
				f.found[fact{to.statement, broken}] = true
			}
			f.jump(to, s.Tok)
			return
		}
	}
}

// jump is a break or a continue.
func (f *pass) jump(to *frame, keyword token.Token) {
	crossed := slices.DeleteFunc(slices.Clone(f.frames[slices.Index(f.frames, to)+1:]), func(inner *frame) bool { return !inner.isLoop })
	to.isLeft = to.isLeft || keyword == token.BREAK
	if len(crossed) == 0 {
		if keyword == token.CONTINUE {
			f.statement(to.post)
		}
		f.emit(text(keyword.String() + ";"))
		return
	}
	same, flag := func(e escape) bool { return e.to == to && e.keyword == keyword }, ""
	for i, inner := range crossed {
		if at := slices.IndexFunc(inner.escapes, same); at >= 0 {
			flag = inner.escapes[at].flag
			continue
		}
		if i == 0 { // it is declared further out, so it must differ from every name since
			taken := slices.Concat(f.ever, f.flags, f.names)
			flag = taken.Claim(keyword.String()+"_outer", "_")
			f.flags = append(f.flags, flag)
		}
		inner.escapes, inner.isLeft = append(inner.escapes, escape{to, keyword, flag, i == 0}), true
	}
	f.emit(cairosrc.Assign(text(flag), text("true")))
	f.emit(text("break;"))
}

// loop emits a loop, and carries on the escapes from it. It reports whether no break leaves it.
func (f *pass) loop(own *frame, head code, turn func() (ends bool)) (endless bool) {
	f.frames = append(f.frames, own)
	body, _ := f.nested(func() bool { return turn() || f.statement(own.post) })
	f.frames = f.frames[:len(f.frames)-1]
	for _, e := range own.escapes {
		if e.isLast {
			f.emit(cairosrc.Let(text("mut "+e.flag), text("false")))
		}
	}
	f.emitBlock(head, body)
	for _, e := range own.escapes {
		onward := block{{code: text("break;")}}
		if e.isLast {
			onward = f.capture(func() { f.jump(e.to, e.keyword) })
		}
		f.emitBlock(text("if "+e.flag), onward)
	}
	return !own.isLeft
}

func (f *pass) forStatement(s *ast.ForStmt) (ends bool) {
	f.statement(s.Init)
	own, turn := &frame{statement: s, isLoop: true, post: s.Post}, func() bool { return f.statement(s.Body) }
	if s.Cond == nil {
		return f.loop(own, text("loop"), turn)
	}
	var condition code
	needed := f.capture(func() { condition = f.condition(s.Cond) })
	if len(needed) == 0 {
		f.loop(own, join(text("while "), condition), turn)
		return false
	}
	return f.loop(own, text("loop"), func() bool {
		if f.out = needed; condition.Precedence() < token.UnaryPrec {
			condition = condition.Paren()
		}
		f.emitBlock(join(text("if !"), condition), f.capture(func() { f.jump(own, token.BREAK) }))
		return turn()
	})
}

func (f *pass) rangeStatement(s *ast.RangeStmt) (ends bool) {
	if s.Tok == token.ASSIGN {
		f.refuse(s, "a range that assigns to variables outside it; declare them with :=")
	}
	f.horizon = s.X.End()
	key, value := f.rangeVariable(s.Key), f.rangeVariable(s.Value)
	count, list := f.rangeCount(s)
	index := text("_")
	switch {
	case key != nil:
		if index = f.bind(s, key); value != nil {
			f.read(f.variables[key])
		}
	case value != nil:
		index = text(f.claim("i"))
	}
	f.loop(&frame{statement: s, isLoop: true}, join(text("for "), index, text(" in "), cairosrc.Binary(text("0"), "..", count)), func() bool {
		if key != nil {
			index = text(f.variables[key].root.name)
		}
		if value != nil {
			f.declareVariable(s, value, f.read(list.then(step{index: index}, elementOf(list.kind))))
		}
		return f.statement(s.Body)
	})
	return false
}

func (f *pass) rangeVariable(e ast.Expr) *types.Var {
	if id, ok := e.(*ast.Ident); ok && id.Name != "_" {
		return f.info.Defs[id].(*types.Var)
	}
	return nil
}

// rangeCount returns a range's number of turns, and the list whose elements it takes.
func (f *pass) rangeCount(s *ast.RangeStmt) (count code, list place) {
	kind := f.typeOf(s.X)
	if primitive(kind) != "" {
		return anchored(f.expression(s.X), kind), list
	}
	f.typeName(s.X, subset.Pointee(kind))
	isArray := !subset.IsSlice(kind)
	if !subset.EvaluatesRange(f.info, s) {
		return join(f.length(place{kind: subset.Pointee(kind)}), text("_i64")), list
	}
	list = f.place(s.X)
	if isArray && !subset.IsPointer(kind) && (list.root == nil || list.lastElement() >= 0 || f.known[fact{list.root.origin, written}]) {
		list = place{value: f.read(list), kind: kind} // Go ranges over a copy
	}
	if list = f.pin(f.settle(s, list, "items"), "items"); isArray {
		return join(f.length(list), text("_i64")), list
	}
	return f.support("len", f.read(list)), list
}
