package translate

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/tickproof/tickproof/internal/cairosrc"
	"github.com/tickproof/tickproof/internal/subset"
)

// A target is what is assigned to: a new variable, a place, or nothing.
type target struct {
	at       ast.Expr
	declares *types.Var
	place    *place
	kind     types.Type // nil for _
}

func (f *pass) target(e ast.Expr, pinned bool) target {
	if id, ok := ast.Unparen(e).(*ast.Ident); ok && id.Name == "_" {
		return target{at: e}
	} else if v, ok := f.info.Defs[id].(*types.Var); ok {
		return target{at: e, declares: v, kind: f.typeOf(e)}
	}
	if f.exclude(e, subset.ExcludedType(f.typeOf(e))); subset.HasRefs(f.typeOf(e)) {
		f.refuse(e, "a pointer or a slice that is assigned again; keep an index, or declare another")
	}
	p := f.place(e)
	if pinned || slices.ContainsFunc(p.steps, func(s step) bool { return s.index != nil && !simple.MatchString(s.index.String()) }) {
		p = f.pin(f.settle(e, p, "unseen"), "target")
	}
	return target{at: e, place: &p, kind: f.typeOf(e)}
}

func (f *pass) set(t target, value code) {
	switch {
	case t.declares != nil:
		f.declareVariable(t.at, t.declares, value)
	case t.place != nil:
		f.store(t.at, *t.place, value)
	default:
		f.emit(cairosrc.Let(text("_"), value))
	}
}

// assign finds every place and value before it stores any, as Go does.
func (f *pass) assign(left, right []ast.Expr) {
	var targets []target
	for _, e := range left {
		targets = append(targets, f.target(e, len(left) > 1))
	}
	if len(left) != len(right) {
		f.assignResults(targets, right[0])
		return
	}
	values := make([]code, len(right))
	for i, e := range right {
		t := targets[i]
		f.reads = nil
		switch call, isCall := ast.Unparen(e).(*ast.CallExpr); {
		case t.declares != nil && subset.HasRefs(t.kind):
			f.exclude(e, subset.ExcludedType(t.kind))
			f.alias(t.declares, e)
		case t.kind == nil:
			values[i] = f.read(f.place(e))
		case isCall && len(left) == 1 && t.declares != nil && types.Identical(t.kind, f.typeOf(call)):
			values[i] = f.whole(call)
		default:
			values[i] = f.value(e, t.kind)
		}
		if values[i] != nil && slices.ContainsFunc(targets[:i], func(t target) bool { return t.place != nil && slices.ContainsFunc(f.reads, t.place.overlaps) }) {
			values[i] = f.temporary("next", values[i])
		}
	}
	for i, t := range targets {
		if values[i] != nil {
			f.set(t, values[i])
		}
	}
}

// assignResults takes the several results of one call.
func (f *pass) assignResults(targets []target, e ast.Expr) {
	call, ok := ast.Unparen(e).(*ast.CallExpr)
	if !ok {
		f.refuse(e, "a map, a channel or an interface value; use arrays and concrete types")
	}
	value, results := f.whole(call), f.info.TypeOf(call).(*types.Tuple)
	patterns, later := make([]code, len(targets)), map[int]typed{}
	for i, t := range targets {
		switch kind := f.typeArgs.Concrete(results.At(i).Type()); {
		case t.kind == nil:
			patterns[i] = text("_")
		case t.declares != nil && types.Identical(t.kind, kind):
			patterns[i] = f.bind(t.at, t.declares)
		default:
			patterns[i] = text(f.claim("result"))
			later[i] = typed{patterns[i], kind}
		}
	}
	f.emit(cairosrc.Let(cairosrc.Tuple(patterns...), value))
	for i, t := range targets {
		if result, ok := later[i]; ok {
			f.set(t, f.convert(t.at, result, t.kind))
		}
	}
}

// update is x op= y.
func (f *pass) update(e ast.Expr, op token.Token, operand func() code) {
	t := f.target(e, false)
	f.typeName(e, t.kind)
	by := operand()
	f.set(t, f.support(operators[op], f.read(*t.place), by))
}
