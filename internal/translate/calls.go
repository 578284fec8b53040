package translate

import (
	"go/ast"
	"go/types"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/tickproof/tickproof/internal/cairosrc"
	"github.com/tickproof/tickproof/internal/subset"
)

// whole is an expression that nothing else in its statement is evaluated beside, so a call in it may stay where it is.
func (f *pass) whole(e ast.Expr) code {
	if call, ok := ast.Unparen(e).(*ast.CallExpr); ok && f.info.Types[e].Value == nil {
		return f.call(call, true)
	}
	return f.expression(e)
}

// call returns nil for a call that has no result and was emitted.
func (f *pass) call(e *ast.CallExpr, whole bool) code {
	if f.info.Types[e.Fun].IsType() {
		if to := f.typeOf(e); subset.HasRefs(to) {
			f.exclude(e, subset.ExcludedType(to))
			f.refuse(e, "this conversion; use copy, or a loop")
		}
		return anchored(f.value(e.Args[0], f.typeOf(e)), f.typeOf(e)) // T(1) is no constant in a generic function
	}
	if builtin, ok := typeutil.Callee(f.info, e).(*types.Builtin); ok {
		return f.builtin(e, builtin.Name())
	}
	source, why := f.source.Callee(f.info, e)
	if f.exclude(e, why); subset.LibraryName(source.Object) == "sim.Rare" { // it changes only a proof's cost
		return nil
	}
	arguments, owner := f.arguments(e, source.Object)
	callee := f.module.function(e, source, f.typeArgs.Of(f.info, e, source.Object, owner))
	f.found[fact{callee, called}] = true
	passed, after := f.passed(e, callee, arguments)
	call, name := cairosrc.Call(callee.name, passed...), cairosrc.ShortName(source.Object.Name()+" result")
	switch {
	case whole && after == nil:
		return call
	case source.Object.Signature().Results().Len() == 0:
		f.emit(join(call, text(";")))
		call = nil
	case f.found[fact{e, effectful}]:
		call = f.temporary(name, call)
	default:
		call = f.ordered(e, name, call)
	}
	for _, store := range after {
		store()
	}
	return call
}

// arguments returns a call's receiver and arguments, and the type that has the method. Each that holds no pointer is a value.
func (f *pass) arguments(e *ast.CallExpr, callee *types.Func) (arguments []place, owner types.Type) {
	if receiver := callee.Signature().Recv(); receiver != nil {
		selector := ast.Unparen(e.Fun).(*ast.SelectorExpr)
		path := f.info.Selections[selector].Index()
		p := f.descend(selector.X, path[:len(path)-1])
		if owner = p.kind; !subset.IsPointer(receiver.Type()) && !subset.HasRefs(owner) {
			p = place{value: f.read(p), kind: owner}
		} else if subset.IsPointer(receiver.Type()) && subset.IsSlice(owner) {
			f.refuse(e, "a pointer to a slice; pass the slice")
		}
		arguments = append(arguments, p)
	}
	signature := f.info.TypeOf(e.Fun).Underlying().(*types.Signature)
	parameters, packs := signature.Params(), signature.Variadic() && !e.Ellipsis.IsValid()
	if len(e.Args) == 1 {
		if results, ok := f.info.TypeOf(e.Args[0]).(*types.Tuple); ok {
			return append(arguments, f.spread(e.Args[0], results, signature)...), owner
		}
	}
	for i := range parameters.Len() {
		switch kind := f.typeArgs.Concrete(parameters.At(i).Type()); {
		case packs && i == parameters.Len()-1:
			rest := map[int]code{}
			for n, argument := range e.Args[i:] {
				rest[n] = f.value(argument, elementOf(kind))
			}
			arguments = append(arguments, place{value: f.span(e, types.NewArray(elementOf(kind), int64(len(rest))), rest), kind: kind})
		case subset.HasRefs(kind):
			f.exclude(e.Args[i], subset.ExcludedType(kind))
			arguments = append(arguments, f.place(e.Args[i]))
		default:
			arguments = append(arguments, place{value: f.value(e.Args[i], kind), kind: kind})
		}
	}
	return arguments, owner
}

// spread names the several results of a call, which are the arguments of another.
func (f *pass) spread(e ast.Expr, results *types.Tuple, signature *types.Signature) (arguments []place) {
	if signature.Variadic() {
		f.refuse(e, "several results passed to a variadic function; name them first")
	}
	value, names := f.whole(e), make([]code, results.Len())
	for i := range names {
		names[i] = text(f.claim("result"))
	}
	f.emit(cairosrc.Let(cairosrc.Tuple(names...), value))
	for i, name := range names {
		kind := f.typeArgs.Concrete(signature.Params().At(i).Type())
		arguments = append(arguments, place{value: f.convert(e, typed{name, f.typeArgs.Concrete(results.At(i).Type())}, kind), kind: kind})
	}
	return arguments
}

// passed returns the arguments in Cairo. A ref is a copy that is written back, which is the same as a pointer
// if no other argument reaches the same value. One into a list goes through a variable, and is stored afterwards.
func (f *pass) passed(e *ast.CallExpr, callee *function, arguments []place) (passed []code, after []func()) {
	for i, p := range arguments {
		if !callee.parameters[i].byRef {
			passed = append(passed, f.read(p))
			continue
		}
		for j, other := range arguments {
			if j != i && p.overlaps(other) {
				f.refuse(e, "a call whose arguments may point to one value, which it writes; pass indices, or a copy of the one that it only reads")
			}
		}
		f.found[fact{e, effectful}] = true
		name := callee.parameters[i].name
		p = f.pin(f.settle([2]any{e, i}, p, name), name)
		if f.willWrite(e, p); len(p.steps) == 0 && subset.IsPointer(callee.parameters[i].kind) {
			f.requireOwn(e, p)
		}
		value := f.read(p)
		if p.lastElement() >= 0 {
			variable := text(f.claim(name))
			f.emit(cairosrc.Let(join(text("mut "), variable), value))
			value, after = variable, append(after, func() { f.store(e, p, variable) })
		}
		passed = append(passed, join(text("ref "), value))
	}
	return passed, after
}
