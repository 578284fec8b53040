package promise

import (
	"fmt"
	"go/types"
	"slices"
	"strings"
)

// Go lists the exported API of a module's packages, one line for each thing that a caller can rely on.
// It follows signatures into the module's other types, internal or unexported, since callers reach those too.
func Go(module string, packages []*types.Package) []string {
	l := &lister{module: module + "/", reached: map[*types.TypeName]bool{}}
	for _, p := range packages {
		for _, name := range p.Scope().Names() {
			if object := p.Scope().Lookup(name); object.Exported() {
				l.object(object)
			}
		}
	}
	return l.lines
}

type lister struct {
	module  string
	reached map[*types.TypeName]bool
	lines   []string
}

// add writes a line that starts with a name, so that sorting keeps a type's members together.
func (l *lister) add(owner types.Object, format string, args ...any) {
	l.lines = append(l.lines, l.path(owner.Pkg())+"."+owner.Name()+fmt.Sprintf(format, args...))
}

func (l *lister) path(p *types.Package) string { return strings.TrimPrefix(p.Path(), l.module) }

func (l *lister) object(object types.Object) {
	from := object.Pkg()
	switch object := object.(type) {
	case *types.Const:
		l.add(object, " const %s = %s", l.spell(from, object.Type()), object.Val().ExactString())
	case *types.Var:
		l.add(object, " var %s", l.spell(from, object.Type()))
	case *types.Func:
		l.add(object, " func%s%s", l.typeParameters(from, object.Signature().TypeParams()), l.signature(from, object.Signature()))
	case *types.TypeName:
		l.reach(object)
	}
}

// reach lists a type of the module, once.
func (l *lister) reach(name *types.TypeName) {
	from := name.Pkg()
	if from == nil || !strings.HasPrefix(from.Path()+"/", l.module) || l.reached[name] {
		return
	}
	l.reached[name] = true
	switch t := name.Type().(type) {
	case *types.Alias:
		l.add(name, " type%s = %s", l.typeParameters(from, t.TypeParams()), l.spell(from, t.Rhs()))
	case *types.Named:
		head := " type" + l.typeParameters(from, t.TypeParams())
		switch underlying := t.Underlying().(type) {
		case *types.Struct:
			l.add(name, "%s struct", head)
			l.fields(name, underlying, map[*types.Struct]bool{})
			if types.Comparable(t) {
				l.add(name, " is comparable")
			}
		case *types.Interface:
			l.add(name, "%s %s", head, l.demands(from, underlying))
		default:
			l.add(name, "%s %s", head, l.spell(from, underlying))
		}
		l.methods(name)
	}
}

// fields lists the fields that a selector on owner finds in s, which is its struct or one embedded in it.
func (l *lister) fields(owner *types.TypeName, s *types.Struct, seen map[*types.Struct]bool) {
	seen[s] = true
	for i := range s.NumFields() {
		field := s.Field(i)
		if found, _, _ := types.LookupFieldOrMethod(owner.Type(), true, nil, field.Name()); field.Exported() && found == field {
			kind := "field"
			if field.Embedded() {
				kind = "embedded"
			}
			if s != owner.Type().Underlying() {
				kind = "promoted " + kind
			}
			l.add(owner, ".%s %s %s%s", field.Name(), kind, l.spell(owner.Pkg(), field.Type()), tag(s, i))
		}
		inner := field.Type().Underlying()
		if pointer, isPointer := inner.(*types.Pointer); isPointer {
			inner = pointer.Elem().Underlying()
		}
		if inner, isStruct := inner.(*types.Struct); isStruct && field.Embedded() && !seen[inner] {
			l.fields(owner, inner, seen)
		}
	}
}

func (l *lister) methods(owner *types.TypeName) {
	onValue := types.NewMethodSet(owner.Type())
	all := onValue
	if !types.IsInterface(owner.Type()) {
		all = types.NewMethodSet(types.NewPointer(owner.Type()))
	}
	for method := range all.Methods() {
		if !method.Obj().Exported() {
			continue
		}
		kind := "method"
		if onValue.Lookup(nil, method.Obj().Name()) == nil {
			kind = "pointer method"
		}
		l.add(owner, ".%s %s%s", method.Obj().Name(), kind, l.signature(owner.Pkg(), method.Type().(*types.Signature)))
	}
}

// demands names all that an interface asks of a type. It is one line, because one more method breaks those who implement it.
func (l *lister) demands(from *types.Package, i *types.Interface) string {
	var demands []string
	for method := range i.Methods() {
		if !method.Exported() {
			return "sealed interface"
		}
		demands = append(demands, method.Name())
	}
	slices.Sort(demands)
	if !i.IsMethodSet() {
		for embedded := range i.EmbeddedTypes() {
			demands = append(demands, l.spell(from, embedded))
		}
	}
	return "interface{" + strings.Join(demands, "; ") + "}"
}
