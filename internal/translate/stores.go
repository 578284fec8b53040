package translate

import (
	"go/ast"
	"slices"

	"github.com/tickproof/tickproof/internal/cairosrc"
)

// willWrite notes that a place, or what it points to, changes.
func (f *pass) willWrite(at ast.Node, p place) {
	if len(p.steps) > 0 && !slices.ContainsFunc(p.steps, func(s step) bool { return s.pointer }) {
		f.requireOwn(at, p)
	}
	f.found[fact{p.root.origin, written}] = true
}

// requireOwn refuses a write to a helper's copy of a second entity. That is a ref in Cairo, so the caller would see it.
func (f *pass) requireOwn(at ast.Node, p place) {
	if p.root.isView && len(f.calling) > 1 {
		f.refuse(at, "a helper's write to its own copy of a second entity; copy that component to a variable first, or take a pointer")
	}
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

// store writes a place.
func (f *pass) store(at ast.Node, p place, value code) {
	last := len(p.steps) - 1
	switch {
	case last < 0 || p.steps[last].member != "":
		f.change(at, p, value, cairosrc.Assign)
	case p.steps[last].index != nil:
		f.change(at, p.before(last), value, f.procedure("set", p.steps[last].index))
	default:
		f.change(at, p.before(last), value, f.procedure("copy", p.steps[last].low))
	}
}

// procedure is a statement that calls the module go with a list by reference, some arguments and a value.
func (f *pass) procedure(function string, arguments ...code) func(list, value code) code {
	return func(list, value code) code {
		return join(f.support(function, slices.Concat([]code{join(text("ref "), list)}, arguments, []code{value})...), text(";"))
	}
}

// change emits a statement that changes a place with a value. Cairo changes only variables and
// their members, so an element on the way is taken out, and put back afterwards.
func (f *pass) change(at ast.Node, p place, value code, write func(target, value code) code) {
	p = f.settle(at, p, "unseen")
	f.willWrite(at, p)
	target, last := f.read(p), p.lastElement()
	var item code
	if last >= 0 {
		item = text(f.claim("item"))
		f.emit(cairosrc.Let(join(text("mut "), item), f.read(p.through(last))))
		target = f.read(place{value: item, steps: p.steps[last+1:]})
	}
	s := statement{code: write(target, value)}
	if !simple.MatchString(value.String()) { // a long value is named first, since the formatter would break the target at its dots
		s.instead, _ = f.nested(func() bool {
			f.emit(write(target, f.temporary("value", value)))
			return false
		})
	}
	if f.out = append(f.out, s); last >= 0 {
		f.store(at, p.through(last), item)
	}
}
