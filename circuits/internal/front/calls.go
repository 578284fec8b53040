package front

import (
	"go/ast"
	"go/types"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/tickproof/tickproof/circuits/internal/ir"
)

// A frame is a function being inlined.
type frame struct {
	object    *types.Func
	info      *types.Info
	caller    *frame
	typeArgs  map[*types.TypeParam]types.Type
	expanding map[*types.Named]bool
	variables map[*types.Var][]*cell
	labels    map[string]ast.Stmt
	enclosing []ast.Stmt // loops and switches, the innermost last
}

func newFrame(object *types.Func, info *types.Info, caller *frame) *frame {
	return &frame{
		object: object, info: info, caller: caller,
		variables: map[*types.Var][]*cell{}, labels: map[string]ast.Stmt{}, expanding: map[*types.Named]bool{},
	}
}

// A reading is an operand that has been read but not yet used.
// Go does not say whether such a read comes before or after a call in the same statement.
type reading struct {
	at  *cell
	was slot
}

func (c *compiler) call(e *ast.CallExpr, t types.Type) []slot {
	info := c.frame.info
	if info.Types[e.Fun].IsType() {
		return c.conversion(e.Args[0], t)
	}
	if builtin, ok := typeutil.Callee(info, e).(*types.Builtin); ok {
		return c.builtin(e, builtin.Name())
	}
	callee := typeutil.StaticCallee(info, e)
	if callee == nil {
		c.refuse(e, "cannot prove a call through a function value or an interface; call a top-level function or a method")
	}
	callee = callee.Origin()
	f := c.source.functions[callee]
	if f == nil {
		c.refuse(e, "cannot prove a call of %s: %s", name(callee), insteadOf(callee.Pkg().Path()))
	}

	earlier := len(c.unordered)
	args, typeArgs := c.arguments(e, callee)
	pending := c.unordered[:earlier:earlier]
	results, isIntrinsic := c.intrinsic(e, callee, args)
	if !isIntrinsic {
		results = c.inline(e, f, typeArgs, args)
	}
	c.requireUnchanged(e, pending)
	c.unordered = pending
	return results
}

func (c *compiler) requireUnchanged(call ast.Node, operands []reading) {
	for _, r := range operands {
		if r.at.slot != r.was {
			c.refuse(call, "cannot prove this call: it changes an operand of the same statement, "+
				"and Go leaves their order open; make the call in a statement of its own")
		}
	}
}

func insteadOf(library string) string {
	switch library {
	case "math/rand", "math/rand/v2", "crypto/rand":
		return "every player must draw the same numbers; take a *sim.Rand"
	case "time":
		return "a tick has no clock; count ticks, or read world.Round"
	case "fmt", "log", "log/slog", "os", "io", "net", "net/http":
		return "a system can do no I/O; show the state with Draw or Trace"
	}
	return "the standard library is outside the circuit; write it as a function of your own"
}

// arguments returns a call's receiver and arguments, end to end.
func (c *compiler) arguments(e *ast.CallExpr, callee *types.Func) (args []slot, typeArgs map[*types.TypeParam]types.Type) {
	info, signature := c.frame.info, callee.Signature()
	typeArgs = map[*types.TypeParam]types.Type{}
	if selector, ok := ast.Unparen(e.Fun).(*ast.SelectorExpr); ok && signature.Recv() != nil {
		var owner types.Type
		args, owner = c.receiver(selector, signature.Recv().Type())
		if named, ok := types.Unalias(owner).(*types.Named); ok {
			for i := range signature.RecvTypeParams().Len() {
				typeArgs[signature.RecvTypeParams().At(i)] = named.TypeArgs().At(i)
			}
		}
	}
	if signature.TypeParams().Len() > 0 {
		for i, t := range c.frame.concreteAll(info.Instances[calledName(e.Fun)].TypeArgs) {
			typeArgs[signature.TypeParams().At(i)] = t
		}
	}

	params := info.TypeOf(e.Fun).Underlying().(*types.Signature).Params()
	c.requireAllProvable(e, params)
	fixed := e.Args
	packs := signature.Variadic() && !e.Ellipsis.IsValid()
	if packs {
		if len(e.Args) == 1 && isTuple(info.TypeOf(e.Args[0])) {
			c.refuse(e, "cannot prove several results passed to a variadic function; name them first")
		}
		fixed = e.Args[:params.Len()-1]
	}
	for i, arg := range fixed {
		args = append(args, c.expressionAs(arg, c.frame.concrete(params.At(i).Type()))...)
	}
	if packs {
		var rest []slot
		for _, arg := range e.Args[len(fixed):] {
			rest = append(rest, c.expression(arg)...)
		}
		args = append(args, slot{ref: sliceOf(c.allocate(rest), ir.Int(int64(len(e.Args)-len(fixed))))})
	}
	return args, typeArgs
}

func isTuple(t types.Type) bool {
	_, ok := t.(*types.Tuple)
	return ok
}

func calledName(e ast.Expr) *ast.Ident {
	switch e := ast.Unparen(e).(type) {
	case *ast.IndexExpr:
		return calledName(e.X)
	case *ast.IndexListExpr:
		return calledName(e.X)
	case *ast.SelectorExpr:
		return e.Sel
	default:
		return e.(*ast.Ident)
	}
}

// receiver returns a method's receiver as the method wants it, and the type that has the method.
func (c *compiler) receiver(e *ast.SelectorExpr, want types.Type) ([]slot, types.Type) {
	selection := c.frame.info.Selections[e]
	if selection.Kind() != types.MethodVal {
		c.refuse(e, "cannot prove a method expression; call the method on its value")
	}
	at, t := c.descend(e.X, selection.Index()[:len(selection.Index())-1])
	if isPointer(t) {
		at, t = c.load(e, at)[0].ref, pointee(t)
	}
	if isPointer(want) {
		return []slot{{ref: at}}, t
	}
	return c.load(e, c.part(e, at, 0, size(t))), t
}

func (c *compiler) inline(at ast.Node, f *function, typeArgs map[*types.TypeParam]types.Type, args []slot) []slot {
	for outer := c.frame; outer != nil; outer = outer.caller {
		if outer.object == f.object {
			c.refuse(at, "cannot prove recursion: %s calls itself; write it as a loop with a constant bound", name(f.object))
		}
	}
	callee := newFrame(f.object, f.info, c.frame)
	callee.typeArgs, c.frame = typeArgs, callee
	signature := f.object.Signature()
	c.requireAllProvable(at, signature.Results())
	take := func(v *types.Var) {
		n := size(callee.concrete(v.Type()))
		callee.variables[v], args = c.allocate(args[:n]), args[n:]
	}
	if signature.Recv() != nil {
		take(signature.Recv())
	}
	for v := range signature.Params().Variables() {
		take(v)
	}
	var results []slot
	for v := range signature.Results().Variables() {
		zero := zeros(callee.concrete(v.Type()))
		callee.variables[v], results = c.allocate(zero), append(results, zero...)
	}
	if returned := c.block(f.decl.Body.List).results; returned != nil {
		results = returned
	}
	c.frame = callee.caller
	return results
}

func (c *compiler) conversion(e ast.Expr, to types.Type) []slot {
	if kind, ok := integerOf(to); ok {
		return scalar(c.graph.Wrap(c.number(e), kind.bits, kind.signed))
	}
	from := c.typeOf(e)
	if isSliceType(from) != isSliceType(to) || isText(from) != isText(to) {
		c.refuse(e, "cannot prove this conversion; use copy, or a loop")
	}
	return c.expression(e)
}

func isSliceType(t types.Type) bool {
	_, ok := t.Underlying().(*types.Slice)
	return ok
}

func isText(t types.Type) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&types.IsString != 0
}
