package native

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/tickproof/tickproof/internal/plan"
)

// A view is a view type over one array.
type view struct {
	of   reflect.Type
	kind *plan.Kind
}

// An other is the entity that a view is of.
type other struct {
	kind  *plan.Kind
	index string
}

// system writes a system's call, once or for each other entity.
func (g *generator) system(b *block, c *plan.Call, in scope) {
	if c.Others == nil {
		g.invoke(b, c, in, other{})
	}
	for _, k := range c.Others {
		g.each(b, k, g.j, in, func(index string) { g.invoke(b, c, in, other{k, index}) })
	}
}

// invoke writes one call, with what its spawners and its Fate ask for.
func (g *generator) invoke(b *block, c *plan.Call, in scope, viewed other) {
	spawners := map[*plan.Kind]string{}
	for _, arg := range c.Args {
		if arg.Source == plan.Spawner {
			spawners[arg.Pool] = g.openSpawner(b, arg)
		}
	}
	call := g.call(c, in, viewed, spawners)
	if !c.Removes {
		b.line("%s", call)
	} else if len(spawners) > 0 { // spawns join even if their spawner is removed
		fate := g.claim("fate")
		b.line("%s := %s", fate, call)
		call = fate
	}
	for _, arg := range c.Args {
		if arg.Source == plan.Spawner {
			g.spawn(b, arg, spawners[arg.Pool])
		}
	}
	if c.Removes {
		b.line("if %s == %s {", call, g.world("Remove"))
		if in.label == "" {
			in.label = g.claim("entities")
		}
		for _, reset := range in.events {
			b.line("%s", reset)
		}
		b.line("%s.Remove(%s)\n%[2]s--\ncontinue %[3]s\n}", g.resource(in.kind.Field), g.i, in.label)
	}
}

// openSpawner declares a spawner whose room is on the stack, and returns its name.
func (g *generator) openSpawner(b *block, arg plan.Arg) string {
	room, spawner := g.claim("room"), g.claim("spawner")
	b.line("var %s [%d]%s", room, arg.Pool.Count, g.typeName(plan.SpawnedType(arg.Type)))
	b.line("%s := %s(%s[:%s.Room()])", spawner, g.world("NewSpawner"), room, g.resource(arg.Pool.Field))
	return spawner
}

func (g *generator) spawn(b *block, arg plan.Arg, spawner string) {
	if arg.Spawned == nil {
		b.line("for range %s.Added() {", spawner)
	} else {
		b.line("for _, %s := range %s.Added() {", g.o, spawner)
	}
	b.line("%s.Add(%s)\n}", g.resource(arg.Pool.Field), g.literal(arg, arg.Pool.Entity, nil))
}

// literal returns a spawned entity, or the bundle of type t that an index leads to in one.
func (g *generator) literal(arg plan.Arg, t reflect.Type, index []int) string {
	var fields []string
	done := map[int]bool{}
	for _, from := range arg.Spawned {
		to, depth := arg.Pool.Component(from.Type).Index, len(index)
		if len(to) <= depth || !slices.Equal(to[:depth], index) || done[to[depth]] {
			continue
		}
		done[to[depth]] = true
		value := g.o + "." + g.memberName(plan.SpawnedType(arg.Type), from)
		if len(to) > depth+1 {
			value = g.literal(arg, t.Field(to[depth]).Type, to[:depth+1])
		}
		fields = append(fields, g.fieldName(t, to[depth])+": "+value)
	}
	return fmt.Sprintf("%s{%s}", g.typeName(t), strings.Join(fields, ", "))
}

// call returns a call's expression.
func (g *generator) call(c *plan.Call, in scope, viewed other, spawners map[*plan.Kind]string) string {
	args := make([]string, len(c.Args))
	for i, arg := range c.Args {
		switch arg.Source {
		case plan.Component, plan.Resource:
			args[i] = address(arg.Type) + g.data(arg, in)
		case plan.Self:
			args[i] = g.id(in.kind, in.place())
		case plan.Column:
			args[i] = g.column(arg)
		case plan.View:
			args[i] = fmt.Sprintf("%s.%s(%s)", g.s, g.view(view{arg.Type, viewed.kind}), viewed.index)
		case plan.Spawner:
			args[i] = "&" + spawners[arg.Pool]
		}
	}
	return fmt.Sprintf("%s(%s)", g.funcName(c.Func), strings.Join(args, ", "))
}

func (g *generator) data(arg plan.Arg, in scope) string {
	if arg.Source == plan.Resource {
		return g.resource(arg.Field)
	}
	in.named = true
	return g.e + "." + g.memberName(in.kind.Entity, arg.Field)
}

func (g *generator) id(k *plan.Kind, index string) string {
	if k.Pool {
		return g.world("None")
	}
	return fmt.Sprintf("%s(%d + %s)", g.world("ID"), k.First, index)
}

func (g *generator) column(arg plan.Arg) string {
	players := g.plan.Kinds[0]
	items := make([]string, players.Count)
	for seat := range items {
		items[seat] = fmt.Sprintf("%s[%d].%s", g.resource(players.Field), seat, g.memberName(players.Entity, arg.Field))
	}
	return fmt.Sprintf("[]%s{%s}[:%s]", g.typeName(arg.Type.Elem()), strings.Join(items, ", "), g.players())
}

// view returns the name of the method that makes a view of an array's entity, and writes it if it is new.
func (g *generator) view(v view) string {
	if name, ok := g.views[v]; ok {
		return name
	}
	base, _, _ := strings.Cut(v.of.Name(), "[")
	name := "view" + title(base) + "In" + title(v.kind.Name)
	if slices.Contains(slices.Collect(maps.Values(g.views)), name) {
		name += fmt.Sprint(len(g.views))
	}
	g.views[v] = name

	g.method(fmt.Sprintf("%s(%s int) %s", name, g.j, g.typeName(v.of)), func(b *block) {
		if v.of.NumField() > 1 {
			b.line("%s := &%s[%s]", g.o, g.resource(v.kind.Field), g.j)
		}
		b.line("return %s{", g.typeName(v.of))
		for i := range v.of.NumField() {
			if t := v.of.Field(i).Type; plan.IsOther(t) {
				b.line("%s: %s{ID: %s},", g.fieldName(v.of, i), g.world("Other"), g.id(v.kind, g.j))
			} else {
				from := g.memberName(v.kind.Entity, v.kind.Component(plan.Pointee(t)))
				b.line("%s: %s%s.%s,", g.fieldName(v.of, i), address(t), g.o, from)
			}
		}
		b.line("}")
	})
	return name
}

// address returns what turns a value into a parameter of type t.
func address(t reflect.Type) string {
	if t.Kind() == reflect.Pointer {
		return "&"
	}
	return ""
}
