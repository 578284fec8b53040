package translate

import (
	"go/ast"
	"go/constant"
	"go/types"
	"strings"

	"github.com/tickproof/tickproof/internal/cairosrc"
)

// enclosed puts a struct's literal in parentheses, since in a condition a block would seem to start.
func enclosed(value code) code {
	if strings.HasSuffix(value.String(), "}") {
		return value.Paren()
	}
	return value
}

func (f *pass) composite(e *ast.CompositeLit, kind types.Type) code {
	if f.typeName(e, kind); isView(kind) {
		f.refuse(e, "a second entity that the system makes; take it as a parameter")
	}
	given, next, length := map[int]code{}, 0, 0
	s, isStruct := kind.Underlying().(*types.Struct)
	for _, value := range e.Elts {
		if pair, ok := value.(*ast.KeyValueExpr); ok {
			next, value = f.key(pair.Key, s), pair.Value
		}
		switch {
		case !isStruct:
			given[next] = f.value(value, elementOf(kind))
		case s.Field(next).Name() == "_":
			f.refuse(value, "a value for a blank field; name the literal's other fields")
		default:
			given[next] = f.value(value, s.Field(next).Type())
		}
		next++
		length = max(length, next)
	}
	if isStruct {
		return f.construct(e, kind, func(field int) code { return given[field] })
	}
	if array, ok := kind.Underlying().(*types.Array); ok && length == 0 {
		return f.zero(e, kind)
	} else if ok {
		return f.array(e, array, given)
	}
	return f.span(e, types.NewArray(elementOf(kind), int64(length)), given)
}

// key returns the number of a literal's field, or of its element if it is no struct.
func (f *pass) key(e ast.Expr, s *types.Struct) (i int) {
	if s == nil {
		index, _ := constant.Int64Val(constant.ToInt(f.info.Types[e].Value))
		return int(index)
	}
	for s.Field(i).Name() != e.(*ast.Ident).Name {
		i++
	}
	return i
}

func (f *pass) array(at ast.Node, kind *types.Array, given map[int]code) code {
	f.requireSize(at, kind)
	items := make([]code, kind.Len())
	for i := range items {
		if items[i] = given[i]; items[i] == nil {
			items[i] = f.zero(at, kind.Elem())
		}
	}
	items[0] = anchored(items[0], kind.Elem())
	return cairosrc.Array(items)
}

// span is a slice of a new array.
func (f *pass) span(at ast.Node, kind *types.Array, given map[int]code) code {
	if kind.Len() == 0 {
		return f.support("slice", cairosrc.Repeat(f.zero(at, kind.Elem()), "1"), text("0"), text("0"))
	}
	return f.array(at, kind, given).Member(cairosrc.Call("span"))
}
