package plan

import (
	"errors"
	"fmt"
	"go/token"
	"net/url"
	"path"
	"reflect"
	"runtime"
	"slices"
	"strings"
)

// String returns the function's name as code would write it, such as "systems.Gravity".
func (f Func) String() string { return path.Base(f.Package) + "." + f.Name }

func (f Func) place() string { return fmt.Sprintf("%s:%d: %v", f.File, f.Line, f) }

// FuncOf refuses all but a plain top-level function, since generated code must call it by name.
func FuncOf(step any) (Func, error) {
	value := reflect.ValueOf(step)
	if value.Kind() != reflect.Func {
		return Func{}, fmt.Errorf("a %T is not a step; list a function, or world.Each, world.If or world.On", step)
	}
	if value.IsNil() {
		return Func{}, fmt.Errorf("a step is a nil %T; list a top-level function", step)
	}
	info := runtime.FuncForPC(value.Pointer())
	symbol, _, generic := strings.Cut(info.Name(), "[")
	folder, base := path.Split(symbol)
	pkg, name, _ := strings.Cut(base, ".")
	if plain, err := url.PathUnescape(pkg); err == nil { // the linker escapes the dots in a package's name
		pkg = plain
	}
	fn := Func{Value: value, Package: folder + pkg, Name: name}
	fn.File, fn.Line = info.FileLine(info.Entry())
	if generic || !token.IsIdentifier(name) || fn.Package == "reflect" {
		return fn, fmt.Errorf("%s is a closure, a method or a generic function; write a plain top-level function, and keep its settings in a component or resource", fn.place())
	}
	if value.Type().IsVariadic() {
		return fn, fmt.Errorf("%s is variadic; take a slice", fn.place())
	}
	return fn, nil
}

// call matches a function's parameters, inside a pass over k or outside any if k is nil.
func (p *planner) call(fn Func, k *Kind) (*Call, error) {
	c := &Call{Func: fn}
	for t := range fn.Value.Type().Ins() {
		if slices.ContainsFunc(c.Args, func(a Arg) bool { return Pointee(a.Type) == Pointee(t) }) {
			return nil, fmt.Errorf("%s takes %v twice; take it once", fn.place(), Pointee(t))
		}
		arg, err := p.argument(c, t, k)
		if err != nil {
			return nil, fmt.Errorf("%s %w", fn.place(), err)
		}
		c.Args = append(c.Args, arg)
	}
	return c, nil
}

// argument matches one parameter. Its error reads on from the function's name.
func (p *planner) argument(c *Call, t reflect.Type, k *Kind) (Arg, error) {
	switch target := Pointee(t); {
	case is(target, worldPath, "Spawner"):
		return p.spawner(c, t, k)
	case isID(target):
		if k == nil || t != target {
			return Arg{}, fmt.Errorf("takes %v; an entity's id is a plain world.ID, inside a world.Each", t)
		}
		return Arg{Source: Self, Type: t}, nil
	case t.Kind() == reflect.Slice:
		i := FieldOf(p.Kinds[0].Entity, t.Elem())
		if i < 0 {
			return Arg{}, fmt.Errorf("needs every player's %v, which %s lacks; add it there", t.Elem(), p.Kinds[0].Name)
		}
		return Arg{Source: Column, Type: t, Field: i}, nil
	case target.Kind() == reflect.Struct && slices.ContainsFunc(fieldTypes(target), IsOther):
		return p.view(c, t, k)
	}
	return p.data(t, k)
}

// data finds a resource, or a component of the current entity.
func (p *planner) data(t reflect.Type, k *Kind) (Arg, error) {
	target := Pointee(t)
	if i, ok := p.resources[target]; ok {
		return Arg{Source: Resource, Type: t, Field: i}, nil
	}
	switch {
	case k != nil && FieldOf(k.Entity, target) >= 0:
		return Arg{Source: Component, Type: t, Field: FieldOf(k.Entity, target)}, nil
	case k != nil:
		return Arg{}, fmt.Errorf("needs %v, which %s lacks; add it there, or to the state as a resource", target, k.Name)
	case p.isComponent(target):
		return Arg{}, fmt.Errorf("needs the component %v, but no entity is at hand; put it inside a world.Each", target)
	}
	return Arg{}, fmt.Errorf("needs %v, which %v lacks; add it to a kind as a component, or to the state as a resource", target, p.State)
}

func (p *planner) view(c *Call, t reflect.Type, k *Kind) (Arg, error) {
	switch {
	case t.Kind() == reflect.Pointer:
		return Arg{}, fmt.Errorf("takes %v; take a view by value, with pointers for the components that it writes", t)
	case k == nil:
		return Arg{}, fmt.Errorf("takes a second entity, %v, but has no first; take a component or world.ID too", t)
	case c.Others != nil:
		return Arg{}, errors.New("takes two views; a system reaches one other entity at a time")
	}
	var needs []reflect.Type
	for _, f := range fieldTypes(t) {
		needs = append(needs, Pointee(f))
	}
	if err := distinct(t, needs); err != nil {
		return Arg{}, err
	}
	needs = slices.DeleteFunc(needs, IsOther)
	c.Others = p.kindsWhere(func(k *Kind) bool { return !k.Pool && k.lacks(needs) == nil })
	if len(c.Others) == 0 {
		arrays := p.kindsWhere(func(k *Kind) bool { return !k.Pool })
		return Arg{}, fmt.Errorf("takes %v, and no array has its components (a second entity cannot be in a pool): %s", t, nearest(arrays, needs))
	}
	return Arg{Source: View, Type: t}, nil
}

func (p *planner) spawner(c *Call, t reflect.Type, k *Kind) (Arg, error) {
	if t.Kind() != reflect.Pointer {
		return Arg{}, errors.New("takes a world.Spawner by value, which would lose what it adds; take a pointer")
	}
	bundle := Bundle(t)
	if bundle.Kind() != reflect.Struct {
		return Arg{}, fmt.Errorf("spawns %v; spawn a struct of components", bundle)
	}
	needs := fieldTypes(bundle)
	if err := distinct(bundle, needs); err != nil {
		return Arg{}, err
	}
	pools := p.kindsWhere(func(k *Kind) bool { return k.Pool && k.lacks(needs) == nil })
	switch {
	case len(pools) == 0:
		pools = p.kindsWhere(func(k *Kind) bool { return k.Pool })
		return Arg{}, fmt.Errorf("spawns %v, and no pool has its components: %s", bundle, nearest(pools, needs))
	case len(pools) > 1:
		return Arg{}, fmt.Errorf("spawns %v, which fits both %s and %s; give it a component that only one has", bundle, pools[0].Name, pools[1].Name)
	case pools[0] == k:
		return Arg{}, fmt.Errorf("spawns into %s while it runs over that pool; raise an event, and spawn in a later step", k.Name)
	case slices.ContainsFunc(c.Args, func(a Arg) bool { return a.Pool == pools[0] }):
		return Arg{}, fmt.Errorf("takes two spawners for %s; take one", pools[0].Name)
	}
	return Arg{Source: Spawner, Type: t, Pool: pools[0]}, nil
}

// distinct refuses a view or a bundle whose fields do not each name a component of their own.
func distinct(owner reflect.Type, components []reflect.Type) error {
	for i, t := range components {
		if slices.Index(components, t) != i || owner.Field(i).Name == "_" {
			return fmt.Errorf("takes %v, whose %v is blank or there twice; list each component once, by name", owner, t)
		}
	}
	return nil
}

func fieldTypes(t reflect.Type) (types []reflect.Type) {
	for f := range t.Fields() {
		types = append(types, f.Type)
	}
	return types
}
