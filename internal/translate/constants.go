package translate

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/tickproof/tickproof/internal/cairosrc"
	"github.com/tickproof/tickproof/internal/subset"
)

// A namedConstant is a Go constant at one of the types that it is used at.
type namedConstant struct {
	object     *types.Const
	kind, name string
	lines      []string
}

var (
	number = regexp.MustCompile(`^-?(\d+|0x[0-9A-Fa-f]+)$`)
	simple = regexp.MustCompile(`^-?[\w.]+$`) // a number, a variable or a member of one
)

// anchored makes a number show its type, for where nothing else would.
func anchored(value code, t types.Type) code {
	if number.MatchString(value.String()) {
		return text(value.String() + "_" + primitive(t))
	}
	return value
}

// constant keeps the names in a constant expression if each part has a value of the type, and otherwise folds it.
func (f *pass) constant(e ast.Expr, t types.Type) code {
	f.typeName(e, t.Underlying())
	value := f.info.Types[e].Value
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		if object, ok := f.info.Uses[e].(*types.Const); ok && object.Pkg() != nil {
			return f.named(e, object, t)
		}
	case *ast.SelectorExpr:
		return f.named(e, f.info.Uses[e.Sel].(*types.Const), t)
	case *ast.BasicLit:
		if e.Kind == token.INT && strings.HasPrefix(e.Value, "0x") {
			return text(strings.ReplaceAll(e.Value, "_", ""))
		}
	case *ast.CallExpr:
		if f.info.Types[e.Fun].IsType() && f.fits(e.Args[0], t) {
			return f.constant(e.Args[0], t)
		}
	case *ast.UnaryExpr:
		if e.Op == token.SUB && f.namesConstant(e) && f.fits(e.X, t) {
			return f.support("neg", f.constant(e.X, t))
		}
	case *ast.BinaryExpr:
		exact := slices.Contains([]token.Token{token.ADD, token.SUB, token.MUL, token.QUO, token.REM, token.AND, token.OR}, e.Op)
		if exact && f.namesConstant(e) && f.fits(e.X, t) && f.fits(e.Y, t) {
			return f.support(operators[e.Op], anchored(f.constant(e.X, t), t), f.constant(e.Y, t))
		}
	}
	return text(literal(value))
}

func literal(value constant.Value) string {
	if value.Kind() == constant.Bool {
		return value.String()
	}
	return constant.ToInt(value).ExactString()
}

// fits reports whether a constant is an integer that a type can hold.
func (f *pass) fits(e ast.Expr, t types.Type) bool {
	integer, ok := subset.IntegerOf(t)
	if _, whole := subset.IntegerOf(f.typeOf(e)); !ok || !whole {
		return false
	}
	value, least := constant.ToInt(f.info.Types[e].Value), constant.MakeInt64(0)
	size := constant.Shift(constant.MakeInt64(1), token.SHL, uint(integer.Bits))
	if integer.Signed {
		least = constant.Shift(constant.MakeInt64(-1), token.SHL, uint(integer.Bits-1))
	}
	return constant.Compare(value, token.GEQ, least) && constant.Compare(value, token.LSS, constant.BinaryOp(least, token.ADD, size))
}

func (f *pass) namesConstant(e ast.Expr) bool {
	for node := range ast.Preorder(e) {
		if id, ok := node.(*ast.Ident); ok {
			if _, ok := f.info.Uses[id].(*types.Const); ok {
				return true
			}
		}
	}
	return false
}

// named declares a constant. One that Go leaves untyped is declared again for each further type.
func (m *module) named(at ast.Node, object *types.Const, t types.Type) code {
	kind, name := m.typeName(at, t.Underlying()), strings.ToUpper(strings.TrimSuffix(cairosrc.ShortName(object.Name()), "_"))
	suffix := ""
	for _, c := range m.constants {
		if c.object == object && c.kind == kind {
			return text(c.name)
		} else if c.object == object {
			suffix = "_" + strings.ToUpper(kind)
		}
	}
	name = m.names.Claim(name+suffix, "_")
	lines := append(cairosrc.Comment("///", m.source.Doc(object)), fmt.Sprintf("const %s: %s = %s;", name, kind, literal(object.Val())))
	m.constants = append(m.constants, namedConstant{object, kind, name, lines})
	return text(name)
}
