package translate

import (
	"go/ast"
	"go/constant"
	"go/types"
	"regexp"
	"strconv"

	"github.com/tickproof/tickproof/internal/cairosrc"
	"github.com/tickproof/tickproof/internal/subset"
)

func (f *pass) builtin(e *ast.CallExpr, name string) code {
	switch name {
	case "min", "max":
		value := f.value(e.Args[0], f.typeOf(e))
		for _, argument := range e.Args[1:] {
			value = f.support(name, value, f.expression(argument))
		}
		return value
	case "len", "cap":
		list := f.list(e.Args[0])
		if array, ok := list.kind.Underlying().(*types.Array); ok { // it is no constant, so its operand has a call
			f.emit(cairosrc.Let(text("_"), f.read(list)))
			return text(strconv.FormatInt(array.Len(), 10) + "_i64")
		}
		if name == "cap" {
			f.refuse(e, "a slice's capacity; use the array's length")
		}
		return f.support("len", f.read(list))
	case "clear":
		list := f.list(e.Args[0])
		f.change(e, list, f.zero(e, elementOf(list.kind)), f.procedure("clear"))
		return nil
	case "copy":
		to, from := f.list(e.Args[0]), f.list(e.Args[1])
		f.found[fact{e, effectful}] = true
		to = f.pin(f.settle(e, to, "list"), "list")
		items := f.temporary("items", f.read(from))
		f.change(e, to, items, f.procedure("copy", text("0")))
		return f.support("min", f.support("len", f.read(to)), f.support("len", items))
	case "new":
		f.refuse(e, "a pointer that is compared or kept as a value; use an index")
	}
	f.exclude(e, subset.ExcludedBuiltin(name))
	return nil
}

var unquotable = regexp.MustCompile(`[^ -~]|['\\]`)

// revert is panic. The reason is as much of its text as a felt holds.
func (f *pass) revert(e *ast.CallExpr) code {
	const room = 31
	reason := "panic"
	if known := f.info.Types[e.Args[0]].Value; known != nil && known.Kind() == constant.String && constant.StringVal(known) != "" {
		reason = unquotable.ReplaceAllString(constant.StringVal(known), "?")
	}
	return cairosrc.Call("core::panic_with_felt252", text("'"+reason[:min(len(reason), room)]+"'"))
}
