package translate

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"

	"github.com/tickproof/tickproof/internal/cairosrc"
	"github.com/tickproof/tickproof/internal/subset"
)

// newVariable returns a variable with the pattern that declares it.
func (f *pass) newVariable(key any, name string) (*variable, code) {
	v := &variable{name: f.claim(name), key: key, origin: key}
	switch {
	case f.known[fact{key, written}]:
		return v, text("mut " + v.name)
	case f.known[fact{key, used}]:
		return v, text(v.name)
	}
	return v, text("_" + v.name)
}

// temporary works out a value now.
func (f *pass) temporary(name string, value code) code {
	variable := text(f.claim(name))
	f.emit(cairosrc.Let(variable, value))
	return variable
}

// bind returns the pattern that declares a Go variable which holds no pointer.
func (f *pass) bind(at ast.Node, v *types.Var) code {
	kind := f.typeArgs.Concrete(v.Type())
	f.partName(at, kind)
	root, pattern := f.newVariable(v, variableName(v))
	f.variables[v] = place{root: root, kind: kind}
	return pattern
}

func (f *pass) declareVariable(at ast.Node, v *types.Var, value code) {
	f.emit(cairosrc.Let(f.bind(at, v), anchored(value, f.typeArgs.Concrete(v.Type()))))
}

// alias makes a new pointer or slice stand for the place that it starts at.
func (f *pass) alias(v *types.Var, e ast.Expr) {
	if isView(f.typeArgs.Concrete(v.Type())) {
		f.refuse(e, "a copy of a second entity; copy its components, or pass it on")
	}
	p := f.place(e)
	switch name := variableName(v); {
	case p.root == nil:
		p = f.pin(f.settle(v, p, name), name)
	case p.lastElement() >= 0 && !f.known[fact{p.root.origin, written}]: // so a copy is as good
		origin := p.root.origin
		p = f.settle(v, place{value: f.read(p), kind: p.kind}, name)
		p.root.origin = origin
	default:
		p = f.pin(p, name)
		f.out = append(f.out, statement{comment: fmt.Sprintf("`%s` stands for `%s`.", name, p)})
	}
	f.variables[v] = p
}

// String writes a place as Go would.
func (p place) String() string {
	path := p.root.name
	for _, s := range p.steps {
		switch {
		case s.index != nil:
			path += fmt.Sprintf("[%v]", s.index)
		case s.low != nil:
			path += fmt.Sprintf("[%v..%v]", s.low, s.high)
		default:
			path += "." + s.member
		}
	}
	return path
}

func (f *pass) declarations(d *ast.GenDecl) {
	for _, spec := range d.Specs {
		spec, ok := spec.(*ast.ValueSpec)
		if !ok || d.Tok != token.VAR {
			continue
		}
		var targets []ast.Expr
		for _, id := range spec.Names {
			if targets = append(targets, id); spec.Values != nil {
				continue
			}
			if f.exclude(id, subset.ExcludedType(f.typeOf(id))); subset.IsPointer(f.typeOf(id)) || subset.IsSlice(f.typeOf(id)) {
				f.refuse(id, "a pointer or a slice that starts as nil; give it its value where it is declared, or keep an index")
			}
			f.declareVariable(id, f.info.Defs[id].(*types.Var), f.zero(id, f.typeOf(id)))
		}
		if spec.Values != nil {
			f.assign(targets, spec.Values)
		}
	}
}
