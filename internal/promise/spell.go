package promise

import (
	"fmt"
	"go/types"
	"iter"
	"strings"
)

// spell writes a type as the package from would, and reaches the types that it names.
// Unlike types.TypeString it leaves out the names of parameters, which no caller relies on.
func (l *lister) spell(from *types.Package, t types.Type) string {
	spell := func(t types.Type) string { return l.spell(from, t) }
	switch t := t.(type) {
	case *types.Named:
		return l.named(from, t.Origin().Obj(), t.TypeArgs())
	case *types.Alias:
		return l.named(from, t.Origin().Obj(), t.TypeArgs())
	case *types.Pointer:
		return "*" + spell(t.Elem())
	case *types.Slice:
		return "[]" + spell(t.Elem())
	case *types.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), spell(t.Elem()))
	case *types.Map:
		return "map[" + spell(t.Key()) + "]" + spell(t.Elem())
	case *types.Chan:
		return [...]string{types.SendRecv: "chan ", types.SendOnly: "chan<- ", types.RecvOnly: "<-chan "}[t.Dir()] + spell(t.Elem())
	case *types.Signature:
		return "func" + l.signature(from, t)
	case *types.Struct:
		var fields []string
		for i := range t.NumFields() {
			name := t.Field(i).Name() + " "
			if t.Field(i).Embedded() {
				name = ""
			}
			fields = append(fields, name+spell(t.Field(i).Type())+tag(t, i))
		}
		return "struct{" + strings.Join(fields, "; ") + "}"
	case *types.Interface:
		if t.IsImplicit() {
			return spell(t.EmbeddedType(0))
		}
		parts := each(t.EmbeddedTypes(), spell)
		for method := range t.ExplicitMethods() {
			parts = append(parts, method.Name()+l.signature(from, method.Signature()))
		}
		return "interface{" + strings.Join(parts, "; ") + "}"
	case *types.Union:
		return strings.Join(each(t.Terms(), func(term *types.Term) string {
			if term.Tilde() {
				return "~" + spell(term.Type())
			}
			return spell(term.Type())
		}), " | ")
	}
	return t.String()
}

func (l *lister) named(from *types.Package, name *types.TypeName, arguments *types.TypeList) string {
	l.reach(name)
	text := name.Name()
	if name.Pkg() != nil && name.Pkg() != from {
		text = l.path(name.Pkg()) + "." + text
	}
	return text + bracketed(each(arguments.Types(), func(t types.Type) string { return l.spell(from, t) }))
}

func (l *lister) signature(from *types.Package, s *types.Signature) string {
	spell := func(v *types.Var) string { return l.spell(from, v.Type()) }
	parameters, results := each(s.Params().Variables(), spell), each(s.Results().Variables(), spell)
	if last := len(parameters) - 1; s.Variadic() {
		parameters[last] = "..." + strings.TrimPrefix(parameters[last], "[]")
	}
	text := "(" + strings.Join(parameters, ", ") + ")"
	switch len(results) {
	case 0:
		return text
	case 1:
		return text + " " + results[0]
	}
	return text + " (" + strings.Join(results, ", ") + ")"
}

func (l *lister) typeParameters(from *types.Package, list *types.TypeParamList) string {
	return bracketed(each(list.TypeParams(), func(p *types.TypeParam) string { return p.Obj().Name() + " " + l.spell(from, p.Constraint()) }))
}

func tag(s *types.Struct, field int) string {
	if s.Tag(field) == "" {
		return ""
	}
	return " `" + s.Tag(field) + "`"
}

func bracketed(items []string) string {
	if len(items) == 0 {
		return ""
	}
	return "[" + strings.Join(items, ", ") + "]"
}

func each[T any](items iter.Seq[T], spell func(T) string) (spelled []string) {
	for item := range items {
		spelled = append(spelled, spell(item))
	}
	return spelled
}
