package plan

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
)

// call matches a function's parameters, inside a pass over k or outside any if k is nil.
func (p *planner) call(fn Func, k *Kind) (*Call, error) {
	c := &Call{Func: fn}
	if err := distinct(slices.Collect(fn.Value.Type().Ins())); err != nil {
		return nil, fmt.Errorf("%s takes %w", fn.place(), err)
	}
	for t := range fn.Value.Type().Ins() {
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
		m, ok := find(p.Kinds[0].Components, t.Elem())
		if err := p.refuseWhole(t.Elem()); !ok && err != nil {
			return Arg{}, err
		}
		if !ok && p.isComponent(t.Elem()) {
			return Arg{}, fmt.Errorf("needs every player's %v, which %s lacks; a slice holds only the players', "+
				"so to count or compare other entities, run a system over them that keeps the result in a resource", t.Elem(), p.Kinds[0].Name)
		}
		if !ok {
			return Arg{}, fmt.Errorf("needs every player's %v, which %s lacks; add it there", t.Elem(), p.Kinds[0].Name)
		}
		return Arg{Source: Column, Type: t, Field: m}, nil
	case target.Kind() == reflect.Struct && slices.ContainsFunc(fieldTypes(target), IsOther):
		return p.view(c, t, k)
	}
	return p.data(t, k)
}

// data finds a resource, or a component of the current entity.
func (p *planner) data(t reflect.Type, k *Kind) (Arg, error) {
	target := Pointee(t)
	if m, ok := p.resources[target]; ok {
		return Arg{Source: Resource, Type: t, Field: m}, nil
	}
	switch whole := p.refuseWhole(target); {
	case k != nil && k.has(target):
		return Arg{Source: Component, Type: t, Field: k.Component(target)}, nil
	case isBundle(target):
		return Arg{}, fmt.Errorf("takes %v, which is a bundle; take those of its fields that are needed, one by one", target)
	case whole != nil:
		return Arg{}, whole
	case k != nil:
		return Arg{}, fmt.Errorf("needs %v, which %s lacks; add it there, or to the state as a resource%s", target, k.Name, p.buried(target))
	case p.isComponent(target):
		return Arg{}, fmt.Errorf("needs the component %v, but no entity is at hand; put it inside a world.Each", target)
	}
	return Arg{}, fmt.Errorf("needs %v, which %v lacks; add it to a kind as a component, or to the state as a resource%s", target, p.State, p.buried(target))
}

// refuseWhole explains that no system is given the state, an array or a pool of it, or a whole entity. It is nil for any other type.
func (p *planner) refuseWhole(t reflect.Type) error {
	if t == p.State {
		return fmt.Errorf("takes the whole state, %v; take the components and resources that it needs, one by one", t)
	}
	for _, k := range p.Kinds {
		switch {
		case p.isComponent(t):
		case t == k.Entity:
			return fmt.Errorf("takes %v, a whole entity of %s; take the components that it needs, one by one, and it runs for each entity that has them", t, k.Name)
		case k.Pool && isPool(t) && t.Field(1).Type.Elem() == k.Entity:
			return fmt.Errorf("takes the pool %s; to add to it take a *world.Spawner[%v], and to visit its entities take their components", k.Name, k.Entity)
		case t == k.Field.Type:
			return fmt.Errorf("takes the array %s; to visit its entities take their components, or a view that embeds world.Other", k.Name)
		}
	}
	return nil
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
	if isBundle(t) {
		return Arg{}, fmt.Errorf("takes %v, a view that embeds a bundle; list the components that it needs, one by one", t)
	}
	needs, err := componentsOf(t, members(t))
	if err != nil {
		return Arg{}, err
	}
	needs = slices.DeleteFunc(needs, IsOther)
	fitting := p.kindsWhere(func(k *Kind) bool { return len(k.lacks(needs)) == 0 })
	c.Others = p.kindsWhere(func(k *Kind) bool { return !k.Pool && slices.Contains(fitting, k) })
	switch {
	case len(c.Others) > 0:
		return Arg{Source: View, Type: t}, nil
	case len(fitting) == 0:
		arrays := p.kindsWhere(func(k *Kind) bool { return !k.Pool })
		return Arg{}, fmt.Errorf("takes %v, and no array has its components: %s", t, nearest(arrays, needs))
	case k.Pool:
		return Arg{}, fmt.Errorf("pairs an entity of the pool %s with one of the pool %s, which alone has the components of %v, and a second entity "+
			"cannot be in a pool; make %[2]s an array, with a flag for the entities in play", k.Name, fitting[0].Name, t)
	}
	return Arg{}, fmt.Errorf("takes %v, whose components only the pool %s has, and a second entity cannot be in a pool; "+
		"turn the pair around: run the system over %[2]s, with a view of %s", t, fitting[0].Name, k.Name)
}

func (p *planner) spawner(c *Call, t reflect.Type, k *Kind) (Arg, error) {
	if t.Kind() != reflect.Pointer {
		return Arg{}, errors.New("takes a world.Spawner by value, which would lose what it adds; take a pointer")
	}
	spawned := SpawnedType(t)
	if spawned.Kind() != reflect.Struct {
		return Arg{}, fmt.Errorf("spawns %v; spawn a struct of components", spawned)
	}
	given := members(spawned)
	needs, err := componentsOf(spawned, given)
	if err != nil {
		return Arg{}, err
	}
	if slices.ContainsFunc(given, func(m Member) bool { return m.Type.Kind() == reflect.Pointer }) {
		return Arg{}, fmt.Errorf("spawns %v, which has a pointer; spawn a struct of components", spawned)
	}
	pools := p.kindsWhere(func(k *Kind) bool { return k.Pool && len(k.lacks(needs)) == 0 })
	switch {
	case len(pools) == 0:
		pools = p.kindsWhere(func(k *Kind) bool { return k.Pool })
		return Arg{}, fmt.Errorf("spawns %v, and no pool has its components: %s", spawned, nearest(pools, needs))
	case len(pools) > 1:
		return Arg{}, fmt.Errorf("spawns %v, which fits both %s and %s; give it a component that only one has", spawned, pools[0].Name, pools[1].Name)
	case pools[0] == k:
		return Arg{}, fmt.Errorf("spawns into %s while it runs over that pool; raise an event, and spawn in a later step", k.Name)
	case slices.ContainsFunc(c.Args, func(a Arg) bool { return a.Pool == pools[0] }):
		return Arg{}, fmt.Errorf("takes two spawners for %s; take one", pools[0].Name)
	}
	return Arg{Source: Spawner, Type: t, Pool: pools[0], Spawned: given}, nil
}

// componentsOf returns the components that a view or a spawned struct lists.
func componentsOf(owner reflect.Type, list []Member) (components []reflect.Type, err error) {
	var types []reflect.Type
	for _, m := range list {
		if m.Name == "_" {
			return nil, fmt.Errorf("takes %v, whose %v is blank; name it", owner, m.Type)
		}
		types, components = append(types, m.Type), append(components, Pointee(m.Type))
	}
	if err := distinct(types); err != nil {
		return nil, fmt.Errorf("takes %v, which has %w", owner, err)
	}
	return components, nil
}

// distinct refuses two parameters, or two fields, that would be given the same data.
func distinct(types []reflect.Type) error {
	for i, t := range types {
		switch first := slices.IndexFunc(types, func(u reflect.Type) bool { return Pointee(u) == Pointee(t) }); {
		case first == i:
		case t.Kind() == reflect.Pointer || types[first].Kind() == reflect.Pointer:
			return fmt.Errorf("%v twice, as %v and %v, which alias one value; keep one pointer, and copy from it to remember the old value",
				Pointee(t), types[first], t)
		default:
			return fmt.Errorf("%v twice; keep one", t)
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
