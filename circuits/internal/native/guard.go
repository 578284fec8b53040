package native

import (
	"reflect"
	"strings"

	"github.com/tickproof/tickproof/internal/plan"
)

// guard ends the file with what it relies on. Once that changes, the file no longer compiles,
// and the line directive makes the compiler's error say why. It covers no code that runs.
func (g *generator) guard() string {
	var b block
	b.line("\n// The tick above relies on these. The directive names the cure in the compiler's errors.")
	b.line("//\n//line the generated tick is stale, so run go generate:1")
	b.line("var (")
	for f := range g.plan.State.Fields() {
		b.line("_ = %s{}.%s", g.typeName(g.plan.State), f.Name)
	}
	b.line("")
	seen := map[string]bool{}
	for step := range plan.Walk(g.plan.Steps) {
		call, _ := step.(*plan.Call)
		if branch, ok := step.(*plan.If); ok {
			call = branch.Condition
		}
		if call != nil && !seen[g.funcName(call.Func)] {
			seen[g.funcName(call.Func)] = true
			b.line("_ = (%s)(%s)", g.signature(call.Func.Value.Type()), g.funcName(call.Func))
		}
	}
	b.line(")")
	return b.String()
}

func (g *generator) signature(f reflect.Type) string {
	var parameters []string
	for t := range f.Ins() {
		if t.Kind() == reflect.Slice && t.Name() == "" {
			parameters = append(parameters, "[]"+g.typeName(t.Elem()))
		} else {
			parameters = append(parameters, g.typeName(t))
		}
	}
	text := "func(" + strings.Join(parameters, ", ") + ")"
	for t := range f.Outs() {
		text += " " + g.typeName(t)
	}
	return text
}
