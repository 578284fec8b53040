package subset

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/types/typeutil"
)

// ExcludedType returns the reason against a type, if there is one. It does not look at the type's parts.
func ExcludedType(t types.Type) string {
	switch t := t.Underlying().(type) {
	case *types.Map:
		return "a map; use an array"
	case *types.Chan:
		return "a channel; keep an event in the state"
	case *types.Signature:
		return "a function value; call a top-level function or a method"
	case *types.Interface:
		return "an interface value; use a concrete type"
	case *types.Basic:
		if t.Kind() == types.UnsafePointer {
			return "unsafe; convert the value instead"
		}
		if t.Info()&(types.IsFloat|types.IsComplex) != 0 {
			return "floating point; use integers, with sim.Scale for fractions"
		}
	}
	return ""
}

// ExcludedStatement returns the reason against a sort of statement, if there is one.
func ExcludedStatement(s ast.Stmt) string {
	switch s := s.(type) {
	case *ast.GoStmt, *ast.SelectStmt, *ast.SendStmt:
		return "goroutines or channels; systems run one after another"
	case *ast.DeferStmt:
		return "defer; make the call before each return"
	case *ast.TypeSwitchStmt:
		return "a type switch; use a concrete type"
	case *ast.BranchStmt:
		if s.Tok == token.GOTO {
			return "goto; use a loop, break or continue"
		}
	}
	return ""
}

// ExcludedBuiltin returns the reason against a built-in function that its caller does not know.
func ExcludedBuiltin(name string) string {
	switch name {
	case "append", "make":
		return "a slice that grows or is made; use an array and a count, or a world.Pool in the state"
	case "print", "println":
		return fmt.Sprintf("a call of %s: %s", name, insteadOf("fmt"))
	}
	return fmt.Sprintf("a call of %s; use variables, assignments and loops", name)
}

// Recursion is the reason against a function that calls itself.
func Recursion(f *Function) string {
	return fmt.Sprintf("recursion: %s calls itself; write it as a loop with a constant bound", Name(f.Object))
}

// Callee returns the function that a call runs, or else a reason. The call is no conversion and no built-in.
func (s *Source) Callee(info *types.Info, e *ast.CallExpr) (_ *Function, why string) {
	callee := typeutil.StaticCallee(info, e)
	if callee == nil {
		return nil, "a call through a function value or an interface; call a top-level function or a method"
	}
	f := s.functions[callee.Origin()]
	if f == nil {
		return nil, fmt.Sprintf("a call of %s: %s", Name(callee.Origin()), insteadOf(callee.Pkg().Path()))
	}
	if selector, ok := ast.Unparen(e.Fun).(*ast.SelectorExpr); ok && callee.Signature().Recv() != nil && info.Selections[selector].Kind() != types.MethodVal {
		return nil, "a method expression; call the method on its value"
	}
	return f, ""
}

// IsPanic reports whether an expression calls panic.
func IsPanic(info *types.Info, e ast.Expr) bool {
	call, ok := ast.Unparen(e).(*ast.CallExpr)
	return ok && typeutil.Callee(info, call) == types.Universe.Lookup("panic")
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

// EvaluatesRange reports whether Go evaluates what a loop ranges over, and so checks its indices. It does not
// for an array whose length is a constant, as a type parameter's is not, unless there is a second variable, even _.
func EvaluatesRange(info *types.Info, s *ast.RangeStmt) bool {
	if _, fixed := Pointee(info.TypeOf(s.X)).Underlying().(*types.Array); !fixed || s.Value != nil {
		return true
	}
	for node := range ast.Preorder(s.X) {
		if call, ok := node.(*ast.CallExpr); ok && !info.Types[call.Fun].IsType() && info.Types[call].Value == nil {
			return true
		}
	}
	return false
}
