package translate

import (
	"go/ast"
	"slices"

	"github.com/tickproof/tickproof/internal/cairosrc"
)

// willWrite notes that a place, or what it points to, changes.
func (f *pass) willWrite(at ast.Node, p place) {
	shared := slices.ContainsFunc(p.steps, func(s step) bool { return s.pointer })
	if p.root.isView && len(p.steps) > 0 && !shared && len(f.calling) > 1 {
		f.refuse(at, "a helper's write to its own copy of a second entity; copy that component to a variable first")
	}
	f.found[fact{p.root.origin, written}] = true
}

// lastElement returns the last step that goes to no member, or -1.
func (p place) lastElement() int {
	for i, s := range slices.Backward(p.steps) {
		if s.member == "" {
			return i
		}
	}
	return -1
}

// store writes a place. Cairo assigns only to variables and their members, so a list on the way is made anew.
func (f *pass) store(at ast.Node, p place, value code) {
	p = f.settle(at, p, "unseen")
	f.willWrite(at, p)
	switch last := p.lastElement(); {
	case last < 0:
		f.emitAssignment(f.read(p), value)
	case last < len(p.steps)-1:
		element := p.before(last + 1)
		item := place{root: &variable{name: f.claim("item")}, steps: p.steps[last+1:]}
		f.emit(cairosrc.Let(text("mut "+item.root.name), "", f.read(element)))
		f.emitAssignment(f.read(item), value)
		f.store(at, element, text(item.root.name))
	case p.steps[last].index != nil:
		f.store(at, p.before(last), f.support("replace", f.read(p.before(last)), p.steps[last].index, value))
	default:
		f.store(at, p.before(last), f.support("copy", f.read(p.before(last)), p.steps[last].low, value))
	}
}

// emitAssignment names a long value first, since the formatter would break the target at its dots.
func (f *pass) emitAssignment(target, value code) {
	s := statement{code: cairosrc.Assign(target, value)}
	s.instead, _ = f.nested(func() bool {
		f.emit(cairosrc.Assign(target, f.temporary("value", value)))
		return false
	})
	f.out = append(f.out, s)
}
