// Package interpret runs a plan by reflection. It is slow, needs no generated code,
// and is the reference for what a schedule means.
package interpret

import (
	"reflect"

	"github.com/tickproof/tickproof/internal/plan"
)

// A frame is a tick in progress.
type frame struct {
	plan    *plan.Plan
	state   reflect.Value
	players int
	self    entity
}

type entity struct {
	kind  *plan.Kind
	value reflect.Value
	id    int // 0 in a pool
}

// Tick runs one tick on a pointer to a state, with a slice of each seated player's input.
func Tick(p *plan.Plan, state, inputs any) {
	f := &frame{plan: p, state: reflect.ValueOf(state).Elem()}
	round := member(f.state, p.Round)
	tick := round.FieldByName("Tick")
	tick.SetInt(tick.Int() + 1)
	f.players = int(round.FieldByName("Players").Int())
	for seat := range f.players {
		member(f.entity(p.Kinds[0], seat).value, p.Seat).Set(reflect.ValueOf(inputs).Index(seat))
	}
	f.run(p.Steps)
}

// run takes the steps in order, and stops if one removes the current entity.
func (f *frame) run(steps []plan.Step) (removed bool) {
	for _, s := range steps {
		switch s := s.(type) {
		case *plan.Pass:
			f.pass(s)
		case *plan.If:
			removed = f.call(s.Condition, entity{}) && f.run(s.Steps)
		case *plan.On:
			if event := f.data(s.Event); !event.IsZero() {
				removed = f.run(s.Steps)
				event.SetZero()
			}
		case *plan.Call:
			removed = f.system(s)
		}
		if removed {
			return true
		}
	}
	return false
}

func (f *frame) pass(pass *plan.Pass) {
	for i := 0; i < f.len(pass.Kind); {
		if f.self = f.entity(pass.Kind, i); f.run(pass.Steps) {
			f.pool(pass.Kind).Remove(i)
		} else {
			i++
		}
	}
}

func (f *frame) system(c *plan.Call) (removed bool) {
	if c.Others == nil {
		return f.call(c, entity{})
	}
	for _, k := range c.Others {
		for i := range f.len(k) {
			if other := f.entity(k, i); other.id != f.self.id && f.call(c, other) {
				return true
			}
		}
	}
	return false
}

// call runs a function once, and returns its bool or its Fate, if it has one.
func (f *frame) call(c *plan.Call, other entity) bool {
	args := make([]reflect.Value, len(c.Args))
	for i, arg := range c.Args {
		args[i] = f.argument(arg, other)
	}
	results := c.Func.Value.Call(args)
	for i, arg := range c.Args {
		if arg.Source == plan.Spawner {
			f.spawn(arg, args[i])
		}
	}
	return len(results) > 0 && results[0].Bool()
}

func (f *frame) argument(arg plan.Arg, other entity) reflect.Value {
	switch arg.Source {
	case plan.Self:
		return reflect.ValueOf(f.self.id).Convert(arg.Type)
	case plan.Column:
		column := reflect.MakeSlice(arg.Type, f.players, f.players)
		for seat := range f.players {
			column.Index(seat).Set(member(f.entity(f.plan.Kinds[0], seat).value, arg.Field))
		}
		return column
	case plan.View:
		return view(arg.Type, other)
	case plan.Spawner:
		spawner, free := reflect.New(arg.Type.Elem()), f.pool(arg.Pool).Room()
		room := field(spawner.Elem(), 0)
		room.Set(reflect.MakeSlice(room.Type(), free, free))
		return spawner
	}
	return as(arg.Type, f.data(arg))
}

func (f *frame) data(arg plan.Arg) reflect.Value {
	if arg.Source == plan.Resource {
		return member(f.state, arg.Field)
	}
	return member(f.self.value, arg.Field)
}

func view(t reflect.Type, of entity) reflect.Value {
	v := reflect.New(t).Elem()
	for i := range t.NumField() {
		if slot := field(v, i); plan.IsOther(slot.Type()) {
			slot.Field(0).SetInt(int64(of.id))
		} else {
			slot.Set(as(slot.Type(), of.component(plan.Pointee(slot.Type()))))
		}
	}
	return v
}

// spawn moves what a spawner holds into its pool.
func (f *frame) spawn(arg plan.Arg, spawner reflect.Value) {
	room, added := field(spawner.Elem(), 0), int(spawner.Elem().Field(1).Int())
	for i := range added {
		length := field(member(f.state, arg.Pool.Field), 0)
		e := f.entity(arg.Pool, int(length.Int()))
		for _, m := range arg.Spawned {
			e.component(m.Type).Set(member(room.Index(i), m))
		}
		length.SetInt(length.Int() + 1)
	}
}

type pool interface {
	Len() int
	Room() int
	Remove(i int)
}

func (f *frame) pool(k *plan.Kind) pool { return member(f.state, k.Field).Addr().Interface().(pool) }

func (f *frame) len(k *plan.Kind) int {
	switch {
	case k.Pool:
		return f.pool(k).Len()
	case k == f.plan.Kinds[0]:
		return f.players
	}
	return k.Count
}

func (f *frame) entity(k *plan.Kind, i int) entity {
	if k.Pool {
		return entity{kind: k, value: field(member(f.state, k.Field), 1).Index(i)}
	}
	return entity{k, member(f.state, k.Field).Index(i), k.First + i}
}

func (e entity) component(t reflect.Type) reflect.Value { return member(e.value, e.kind.Component(t)) }

func member(owner reflect.Value, m plan.Member) reflect.Value { return field(owner, m.Index...) }

// field returns a struct's field, writable even if it is not exported.
func field(v reflect.Value, index ...int) reflect.Value {
	f := v.FieldByIndex(index)
	return reflect.NewAt(f.Type(), f.Addr().UnsafePointer()).Elem()
}

// as returns v, or its address if t is a pointer.
func as(t reflect.Type, v reflect.Value) reflect.Value {
	if t.Kind() == reflect.Pointer {
		return v.Addr()
	}
	return v
}
