package native

import (
	"fmt"
	"strconv"

	"github.com/tickproof/tickproof/internal/plan"
)

const (
	// mostUnrolled is the longest array whose entities each get their own code in Step.
	// Their addresses are then constants, and the processor predicts each one's branches apart.
	mostUnrolled = 4

	// stepRoom is the weight of the passes that Step takes in. Go inlines far less into
	// a function of over 5,000 nodes, and a unit of weight is about 6.
	stepRoom = 600
)

// An entity is the one that a pass is at, with what the code written for it has come to need.
type entity struct {
	kind  *plan.Kind
	index string // a variable, or a number where the pass is unrolled

	named, placed bool   // the code names a component; it uses the index
	label         string // of the loop, if the code may remove the entity
}

func (e *entity) place() string {
	e.placed = true
	return e.index
}

// pass writes a pass in place if it is hot and Step has room, and else as a method.
func (g *generator) pass(b *block, pass *plan.Pass, in scope) {
	k := pass.Kind
	if w := copies(k) * weight(pass.Steps); in.hot && w <= g.room {
		g.room -= w
		if unrolled(k) {
			g.each(b, k, g.i, in, func(index string) { b.WriteString(g.visit(pass.Steps, &entity{kind: k, index: index}, true)) })
		} else {
			g.loop(b, pass, true)
		}
		return
	}
	g.passes++
	name := fmt.Sprintf("pass%dOver%s", g.passes, title(k.Name))
	g.method(name+"()", func(b *block) { g.loop(b, pass, false) })
	b.line("%s.%s()", g.s, name)
}

func (g *generator) loop(b *block, pass *plan.Pass, hot bool) {
	k := pass.Kind
	e := &entity{kind: k, index: g.i}
	body := g.visit(pass.Steps, e, hot)
	if e.label != "" {
		b.line("%s:", e.label)
	}
	switch {
	case k.Pool:
		b.line("for %[1]s := 0; %[1]s < %s.Len(); %[1]s++ {", g.i, g.resource(k.Field))
	case e.placed:
		b.line("for %s := range %s {", g.i, g.seated(k))
	default:
		b.line("for range %s {", g.seated(k))
	}
	b.line("%s}", body)
}

// visit returns the code that takes one entity through some steps.
func (g *generator) visit(steps []plan.Step, e *entity, hot bool) string {
	var b block
	g.steps(&b, steps, scope{entity: e, hot: hot})
	switch {
	case !e.named:
		return b.String()
	case e.kind.Pool:
		return fmt.Sprintf("%s := %s.At(%s)\n%s", g.e, g.resource(e.kind.Field), e.place(), &b)
	}
	return fmt.Sprintf("%s := &%s[%s]\n%s", g.e, g.resource(e.kind.Field), e.place(), &b)
}

// each writes a block for every entity of an array that is in play, but the scope's own.
func (g *generator) each(b *block, k *plan.Kind, variable string, in scope, body func(index string)) {
	own := in.entity != nil && in.kind == k
	if !in.hot || !unrolled(k) {
		b.line("for %s := range %s {", variable, g.seated(k))
		if own {
			b.line("if %s != %s {", variable, in.place())
			defer b.line("}")
		}
		body(variable)
		b.line("}")
		return
	}
	for n := range k.Count {
		index := strconv.Itoa(n)
		if own && in.index == index { // a hot pass over this array is unrolled too
			continue
		}
		if k == g.plan.Kinds[0] {
			b.line("if %s > %d {", g.players(), n)
		} else {
			b.line("{")
		}
		body(index)
		b.line("}")
	}
}

// rare writes steps that are seldom reached. The copies of an unrolled pass share them, as a method.
func (g *generator) rare(b *block, steps []plan.Step, in scope) {
	if !in.hot || in.entity == nil || !unrolled(in.kind) || len(steps) == 0 {
		in.hot = false
		g.steps(b, steps, in)
		return
	}
	name, written := g.asides[&steps[0]]
	if !written {
		name = fmt.Sprintf("rare%dIn%s", len(g.asides)+1, title(in.kind.Name))
		g.asides[&steps[0]] = name
		g.method(fmt.Sprintf("%s(%s int)", name, g.i), func(b *block) {
			b.WriteString(g.visit(steps, &entity{kind: in.kind, index: g.i}, false))
		})
	}
	b.line("%s.%s(%s)", g.s, name, in.index)
}

func unrolled(k *plan.Kind) bool { return !k.Pool && k.Count <= mostUnrolled }

func copies(k *plan.Kind) int {
	if unrolled(k) {
		return k.Count
	}
	return 1
}

// weight counts the calls and arguments that steps may add to Step for one entity.
func weight(steps []plan.Step) (sum int) {
	for s := range plan.Walk(steps) {
		switch s := s.(type) {
		case *plan.If:
			sum += 1 + len(s.Condition.Args)
		case *plan.Call:
			calls := 0
			for _, k := range s.Others {
				calls += copies(k)
			}
			sum += max(calls, 1) * (1 + len(s.Args))
		}
	}
	return sum
}
