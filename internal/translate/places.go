package translate

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/tickproof/tickproof/internal/cairosrc"
	"github.com/tickproof/tickproof/internal/subset"
)

// A variable is one of Cairo's.
type variable struct {
	name   string
	key    any  // what its facts are about
	origin any  // the key of the variable that a write to it is a write to
	isView bool // it is a copy of a second entity, whose pointers alone are shared with the caller
}

// A place is a variable, or a value that is in none, and the way to a part of it.
// That of a pointer is what it points to, and that of a slice is its elements.
type place struct {
	root  *variable
	value code // if it has no root
	steps []step
	kind  types.Type
}

// A step goes to a member, an element, or the elements from low to high.
type step struct {
	from      types.Type
	member    string
	pointer   bool // the member is one
	index     code
	constant  string // the index, if it is known
	checked   bool   // the index is in range, and will not change
	low, high code
}

func (p place) then(s step, kind types.Type) place {
	s.from = p.kind
	p.steps, p.kind = append(slices.Clone(p.steps), s), kind
	return p
}

// before returns the place that a step starts from.
func (p place) before(step int) place {
	p.steps, p.kind = p.steps[:step], p.steps[step].from
	return p
}

// through returns the place that a step leads to.
func (p place) through(step int) place {
	if step == len(p.steps)-1 {
		return p
	}
	return p.before(step + 1)
}

// overlaps reports whether two places may share a value.
func (p place) overlaps(q place) bool {
	if p.root == nil || p.root != q.root {
		return false
	}
	for i := range min(len(p.steps), len(q.steps)) {
		a, b := p.steps[i], q.steps[i]
		if a.low != nil || b.low != nil {
			break
		}
		if a.member != b.member || a.constant != "" && b.constant != "" && a.constant != b.constant {
			return false
		}
	}
	return true
}

// place returns what an expression names, or points to.
func (f *pass) place(e ast.Expr) place {
	kind := f.typeOf(e)
	if f.exclude(e, subset.ExcludedType(kind)); f.info.Types[e].IsNil() {
		f.refuse(e, "nil; keep a boolean beside an index")
	}
	switch e := e.(type) {
	case *ast.ParenExpr:
		return f.place(e.X)
	case *ast.StarExpr:
		return f.place(e.X)
	case *ast.UnaryExpr:
		if e.Op == token.AND {
			if f.typeName(e, f.typeOf(e.X)); subset.IsSlice(f.typeOf(e.X)) {
				f.refuse(e, "a pointer to a slice; pass the slice")
			}
			return f.place(e.X)
		}
	case *ast.Ident:
		if v, ok := f.info.Uses[e].(*types.Var); ok {
			return f.variable(e, v)
		}
	case *ast.SelectorExpr:
		if selection := f.info.Selections[e]; selection != nil {
			return f.descend(e.X, selection.Index())
		}
		if v, ok := f.info.Uses[e.Sel].(*types.Var); ok {
			return f.variable(e.Sel, v)
		}
	case *ast.IndexExpr:
		list := f.list(e.X)
		s := step{index: f.count(e.Index)}
		if known := f.info.Types[e.Index].Value; known != nil {
			s.constant, s.checked = literal(known), !subset.IsSlice(list.kind)
		}
		return list.then(s, kind)
	case *ast.SliceExpr:
		return f.slice(e)
	case *ast.CompositeLit:
		return place{value: f.composite(e, subset.Pointee(kind)), kind: subset.Pointee(kind)}
	case *ast.CallExpr:
		if typeutil.Callee(f.info, e) == types.Universe.Lookup("new") {
			return f.allocation(e.Args[0], subset.Pointee(kind))
		}
		if subset.HasRefs(kind) {
			f.call(e, false) // which refuses it
		}
	}
	return place{value: anchored(f.expression(e), kind), kind: kind}
}

func (f *pass) variable(at ast.Node, v *types.Var) place {
	if p, ok := f.variables[v]; ok {
		return p
	}
	if v.Kind() == types.ResultVar { // the next pass declares it
		f.found[fact{v, used}] = true
		return place{root: &variable{name: variableName(v), key: v, origin: v}, kind: f.typeArgs.Concrete(v.Type())}
	}
	table := f.table(at, v)
	f.found[fact{table, called}] = true
	return place{value: cairosrc.Call(table.name), kind: v.Type()}
}

func (f *pass) allocation(argument ast.Expr, kind types.Type) place {
	if f.partName(argument, kind); f.info.Types[argument].IsType() {
		return place{value: f.zero(argument, kind), kind: kind}
	}
	return place{value: anchored(f.value(argument, kind), kind), kind: kind}
}

// descend follows a selector's fields from e.
func (f *pass) descend(e ast.Expr, fields []int) place {
	p := f.place(e)
	for _, i := range fields {
		member := f.declare(e, p.kind).members[i]
		p = p.then(step{member: member.name, pointer: subset.IsPointer(member.kind)}, subset.Pointee(member.kind))
	}
	return p
}

// list returns the place of an array, of one that is pointed to, or of a slice.
func (f *pass) list(e ast.Expr) place {
	f.typeName(e, subset.Pointee(f.typeOf(e)))
	return f.place(e)
}

// length returns a list's, as a u32.
func (f *pass) length(list place) code {
	if array, ok := list.kind.Underlying().(*types.Array); ok {
		return text(strconv.FormatInt(array.Len(), 10))
	}
	return f.read(list).Member(cairosrc.Call("len"))
}

func (f *pass) slice(e *ast.SliceExpr) place {
	list := f.list(e.X)
	if e.Max != nil || e.High != nil && subset.IsSlice(list.kind) {
		f.refuse(e, "a slice whose end depends on a capacity; slice the array, or loop to that end")
	}
	list = f.pin(f.settle(e, list, "list"), "list")
	s := step{low: text("0"), high: f.length(list)}
	var low code
	if e.Low != nil {
		low = f.count(e.Low)
	}
	if e.High != nil {
		s.high = f.temporary("high", f.support("bound", f.count(e.High), s.high))
	}
	if low != nil {
		s.low = f.temporary("low", f.support("bound", low, s.high))
	}
	return list.then(s, f.typeOf(e))
}

// settle gives a place a variable if it has none.
func (f *pass) settle(key any, p place, name string) place {
	if p.root == nil {
		var pattern code
		p.root, pattern = f.newVariable(key, name)
		f.emit(cairosrc.Let(pattern, p.value))
	}
	return p
}

// pin works out a place's indices now and checks them, as Go does when it takes an address.
func (f *pass) pin(p place, name string) place {
	p.steps = slices.Clone(p.steps)
	for i, s := range p.steps {
		if s.index != nil && !s.checked {
			p.steps[i].index, p.steps[i].checked = f.temporary(name+"_index", f.support("index", s.index, f.length(p.before(i)))), true
		}
	}
	return p
}

func (f *pass) read(p place) code {
	value := p.value
	if p.root != nil {
		value, f.found[fact{p.root.key, used}], f.reads = text(p.root.name), true, append(f.reads, p)
	}
	for _, s := range p.steps {
		switch {
		case s.index != nil:
			value = f.support("at", value, s.index)
		case s.low != nil:
			value = f.support("slice", value, s.low, s.high)
		default:
			value = enclosed(value).Member(text(s.member))
		}
	}
	return value
}
