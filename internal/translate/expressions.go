package translate

import (
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"github.com/tickproof/tickproof/internal/cairosrc"
	"github.com/tickproof/tickproof/internal/subset"
)

// operators are the functions of the module go that stand for Go's.
var operators = map[token.Token]string{
	token.ADD: "add", token.SUB: "sub", token.MUL: "mul", token.QUO: "div", token.REM: "rem", token.SHL: "shl", token.SHR: "shr",
	token.AND: "and", token.OR: "or", token.XOR: "xor", token.AND_NOT: "and_not",
}

// expression returns Cairo that changes nothing. Whatever does is emitted before it.
func (f *pass) expression(e ast.Expr) code {
	kind := f.typeOf(e)
	if f.exclude(e, subset.ExcludedType(kind)); f.info.Types[e].Value != nil {
		return f.constant(e, kind)
	}
	if subset.IsPointer(kind) || f.info.Types[e].IsNil() {
		f.refuse(e, "a pointer that is compared or kept as a value; use an index")
	}
	switch e := e.(type) {
	case *ast.ParenExpr:
		return f.expression(e.X)
	case *ast.Ident, *ast.SelectorExpr, *ast.IndexExpr, *ast.StarExpr, *ast.SliceExpr, *ast.CompositeLit:
		return f.read(f.place(e))
	case *ast.UnaryExpr:
		return f.unary(e)
	case *ast.BinaryExpr:
		return f.binary(e, kind)
	case *ast.CallExpr:
		return f.call(e, false)
	}
	f.refuse(e, "this expression; use integers, booleans, arrays and structs")
	return nil
}

// value is an expression that is assigned to a type.
func (f *pass) value(e ast.Expr, to types.Type) code {
	f.typeName(e, to)
	return f.convert(e, typed{f.expression(e), f.typeOf(e)}, to)
}

// count is an index or a shift's count, which may have any integer type.
func (f *pass) count(e ast.Expr) code {
	known := f.info.Types[e].Value
	if known != nil && !f.fits(e, f.typeOf(e)) { // such as 2.0
		return text(literal(known))
	}
	return f.expression(e)
}

// convert changes a value's type. Only integers and structs need code for that.
func (f *pass) convert(at ast.Node, from typed, to types.Type) code {
	switch {
	case f.resolvedName(at, from.kind) == f.resolvedName(at, to):
		return from.value
	case primitive(from.kind) != "" && primitive(to) != "":
		return f.support(strings.NewReplacer("i", "int", "u", "uint").Replace(primitive(to)), anchored(from.value, from.kind))
	case !isStruct(to) || isView(to):
		f.refuse(at, "this conversion; use copy, or a loop")
	}
	members := f.declare(at, from.kind).members
	if !simple.MatchString(from.value.String()) && len(members) > 0 {
		from.value = f.temporary("from", from.value)
	} else if len(members) == 0 {
		f.emit(cairosrc.Let(text("_"), from.value))
	}
	return f.construct(at, to, func(i int) code {
		return f.convert(at, typed{from.value.Member(text(members[i].name)), members[i].kind}, f.declare(at, to).members[i].kind)
	})
}

func (f *pass) unary(e *ast.UnaryExpr) code {
	switch e.Op {
	case token.NOT:
		return join(text("!"), f.operand(e.X, token.UnaryPrec))
	case token.SUB:
		return f.support("neg", f.expression(e.X))
	case token.XOR:
		return f.support("not", f.expression(e.X))
	default:
		return f.expression(e.X)
	}
}

// operand is an expression beside an operator. Cairo ranks those that remain as Go does, and chains no comparisons.
func (f *pass) operand(e ast.Expr, precedence int) code {
	value := f.expression(e)
	if rank := value.Precedence(); rank < precedence || rank == precedence && rank == token.EQL.Precedence() {
		return value.Paren()
	}
	return value
}

func (f *pass) binary(e *ast.BinaryExpr, kind types.Type) code {
	switch e.Op {
	case token.LAND, token.LOR:
		return f.logical(e)
	case token.SHL, token.SHR:
		return f.support(operators[e.Op], anchored(f.expression(e.X), kind), f.count(e.Y))
	}
	if function, ok := operators[e.Op]; ok {
		return f.support(function, f.value(e.X, kind), f.expression(e.Y))
	}
	return f.compare(e, typed{f.expression(e.X), f.typeOf(e.X)}, e.Op, e.Y)
}

func (f *pass) compare(at ast.Node, x typed, op token.Token, y ast.Expr) code {
	f.partName(at, x.kind)
	f.derive(at, x.kind, "PartialEq")
	sides := []code{x.value, f.value(y, x.kind)}
	for i, side := range sides {
		if sides[i] = enclosed(side); side.Precedence() <= token.EQL.Precedence() {
			sides[i] = side.Paren()
		}
	}
	return cairosrc.Binary(sides[0], op.String(), sides[1])
}

// logical is && or ||.
func (f *pass) logical(e *ast.BinaryExpr) code {
	x := f.operand(e.X, e.Op.Precedence())
	return f.ordered(e, "holds", f.shortCircuit(x, e.Op, e.Y.End(), func() code { return f.operand(e.Y, e.Op.Precedence()) }))
}

// shortCircuit emits what the right side needs where only that side runs it.
func (f *pass) shortCircuit(x code, op token.Token, end token.Pos, right func() code) code {
	defer func(horizon token.Pos) { f.horizon = horizon }(f.horizon)
	f.horizon = end
	var y code
	needed := f.capture(func() { y = right() })
	if len(needed) == 0 {
		return cairosrc.Binary(x, op.String(), y)
	}
	result := text(f.claim("holds"))
	f.emit(cairosrc.Let(join(text("mut "), result), x))
	head := text("if ")
	if op == token.LOR {
		head = text("if !")
	}
	f.emitBlock(join(head, result), append(needed, statement{code: cairosrc.Assign(result, y)}))
	return result
}

// ordered works out a value now if a later call in the same statement writes anything, since Go keeps their order.
func (f *pass) ordered(e ast.Expr, name string, value code) code {
	for fact := range f.known {
		if call, ok := fact.about.(*ast.CallExpr); ok && fact.is == effectful && e.End() <= call.Pos() && call.End() <= f.horizon {
			return f.temporary(name, value)
		}
	}
	return value
}
