package front

import (
	"go/ast"
	"go/types"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/tickproof/tickproof/circuits/internal/ir"
	"github.com/tickproof/tickproof/internal/subset"
)

// A frame is a function being inlined.
type frame struct {
	object    *types.Func
	info      *types.Info
	caller    *frame
	typeArgs  subset.TypeArgs
	variables map[*types.Var][]*cell
	labels    map[string]ast.Stmt
	enclosing []ast.Stmt // loops and switches, the innermost last
}

func newFrame(object *types.Func, info *types.Info, caller *frame) *frame {
	return &frame{
		object: object, info: info, caller: caller,
		variables: map[*types.Var][]*cell{}, labels: map[string]ast.Stmt{},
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
	f, why := c.source.Callee(info, e)
	c.exclude(e, why)
	callee := f.Object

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

// arguments returns a call's receiver and arguments, end to end.
func (c *compiler) arguments(e *ast.CallExpr, callee *types.Func) (args []slot, typeArgs subset.TypeArgs) {
	info, signature := c.frame.info, callee.Signature()
	var owner types.Type
	if selector, ok := ast.Unparen(e.Fun).(*ast.SelectorExpr); ok && signature.Recv() != nil {
		args, owner = c.receiver(selector, signature.Recv().Type())
	}
	typeArgs = c.frame.typeArgs.Of(info, e, callee, owner)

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
		args = append(args, c.expressionAs(arg, c.frame.typeArgs.Concrete(params.At(i).Type()))...)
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

// receiver returns a method's receiver as the method wants it, and the type that has the method.
func (c *compiler) receiver(e *ast.SelectorExpr, want types.Type) ([]slot, types.Type) {
	selection := c.frame.info.Selections[e]
	at, t := c.descend(e.X, selection.Index()[:len(selection.Index())-1])
	if subset.IsPointer(t) {
		at, t = c.load(e, at)[0].ref, subset.Pointee(t)
	}
	if subset.IsPointer(want) {
		return []slot{{ref: at}}, t
	}
	return c.load(e, c.part(e, at, 0, size(t))), t
}

func (c *compiler) inline(at ast.Node, f *subset.Function, typeArgs subset.TypeArgs, args []slot) []slot {
	for outer := c.frame; outer != nil; outer = outer.caller {
		if outer.object == f.Object {
			c.exclude(at, subset.Recursion(f))
		}
	}
	callee := newFrame(f.Object, f.Info, c.frame)
	callee.typeArgs, c.frame = typeArgs, callee
	signature := f.Object.Signature()
	c.requireAllProvable(at, signature.Results())
	take := func(v *types.Var) {
		n := size(callee.typeArgs.Concrete(v.Type()))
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
		zero := zeros(callee.typeArgs.Concrete(v.Type()))
		callee.variables[v], results = c.allocate(zero), append(results, zero...)
	}
	if returned := c.block(f.Decl.Body.List).results; returned != nil {
		results = returned
	}
	c.frame = callee.caller
	return results
}

func (c *compiler) conversion(e ast.Expr, to types.Type) []slot {
	if kind, ok := subset.IntegerOf(to); ok {
		return scalar(c.graph.Wrap(c.number(e), kind.Bits, kind.Signed))
	}
	from := c.typeOf(e)
	if subset.IsSlice(from) != subset.IsSlice(to) || isText(from) != isText(to) {
		c.refuse(e, "cannot prove this conversion; use copy, or a loop")
	}
	return c.expression(e)
}

func isText(t types.Type) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&types.IsString != 0
}
