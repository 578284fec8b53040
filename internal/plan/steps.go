package plan

import (
	"fmt"
	"iter"
	"reflect"
	"slices"
)

// An EachStep is what world.Each returns.
type EachStep struct {
	Kind  reflect.Type
	Steps []any
	Place string // file:line
}

// An IfStep is what world.If returns.
type IfStep struct {
	Condition any
	Steps     []any
}

// An OnStep is what world.On returns.
type OnStep struct {
	Event reflect.Type
	Steps []any
	Place string // file:line
}

// findEvents notes the types that an On names, whatever else is wrong with the steps.
func (p *planner) findEvents(list []any) {
	for _, s := range list {
		switch s := s.(type) {
		case EachStep:
			p.findEvents(s.Steps)
		case IfStep:
			p.findEvents(s.Steps)
		case OnStep:
			p.events[s.Event] = p.mayBeEvent(s.Event)
			p.findEvents(s.Steps)
		case []any:
			p.findEvents(s)
		}
	}
}

func (p *planner) mayBeEvent(t reflect.Type) bool {
	return t != p.Input && !isRound(t) && !isRand(t) && t.Kind() != reflect.Pointer
}

// steps plans a list inside an Each over k, or outside any if k is nil. It refuses each step that it cannot plan.
func (p *planner) steps(list []any, k *Kind) (planned []Step) {
	for _, s := range list {
		var more []Step
		var err error
		switch s := s.(type) {
		case EachStep:
			more, err = p.each(s, k)
		case IfStep:
			more, err = p.when(s, k)
		case OnStep:
			more, err = p.on(s, k)
		case []any:
			more = p.steps(s, k)
		default:
			more, err = p.system(s, k)
		}
		p.refuse(err)
		planned = append(planned, more...)
	}
	return planned
}

func (p *planner) each(s EachStep, k *Kind) ([]Step, error) {
	if k != nil {
		return nil, fmt.Errorf("%s: world.Each[%v] is inside a pass over %s; to reach a second entity, use a system that takes a world.Other", s.Place, s.Kind, k.Name)
	}
	kinds := p.kindsWhere(func(k *Kind) bool { return k.is(s.Kind) })
	switch {
	case len(kinds) > 0:
		return p.passes(kinds, s.Steps), nil
	case p.isComponent(s.Kind):
		return nil, fmt.Errorf("%s: world.Each[%v]: that is a component; name a kind, or embed world.Bundle in it if its fields are the components", s.Place, s.Kind)
	}
	return nil, fmt.Errorf("%s: world.Each[%v]: %v has no array or pool of them; add one, or name another kind", s.Place, s.Kind, p.State)
}

func (p *planner) passes(kinds []*Kind, steps []any) (passes []Step) {
	before := len(p.refused)
	for _, k := range kinds {
		if passes = append(passes, &Pass{Kind: k, Steps: p.steps(steps, k)}); len(p.refused) > before {
			break // the other kinds would mostly repeat it
		}
	}
	return passes
}

func (p *planner) when(s IfStep, k *Kind) ([]Step, error) {
	fn, err := FuncOf(s.Condition)
	if err != nil {
		return nil, fmt.Errorf("world.If: %w", err)
	}
	if t := fn.Value.Type(); t.NumOut() != 1 || t.Out(0) != reflect.TypeFor[bool]() {
		return nil, fmt.Errorf("%s is not a condition; it must return one bool", fn.place())
	}
	condition, err := p.call(fn, k)
	if err != nil {
		return nil, err
	}
	for _, arg := range condition.Args {
		if arg.Source == View || arg.Source == Spawner {
			return nil, fmt.Errorf("%s is a condition, which is asked once and writes nothing, so it cannot take %v; do that in a system", fn.place(), arg.Type)
		}
	}
	return []Step{&If{Condition: condition, Steps: p.steps(s.Steps, k)}}, nil
}

func (p *planner) on(s OnStep, k *Kind) ([]Step, error) {
	if !p.mayBeEvent(s.Event) {
		return nil, fmt.Errorf("%s: world.On[%v]: that cannot be an event, which is zeroed once handled; use world.If", s.Place, s.Event)
	}
	event, err := p.data(s.Event, k)
	if err != nil {
		return nil, fmt.Errorf("%s: world.On[%v] %w", s.Place, s.Event, err)
	}
	return []Step{&On{Event: event, Steps: p.steps(s.Steps, k)}}, nil
}

func (p *planner) system(step any, k *Kind) ([]Step, error) {
	fn, err := FuncOf(step)
	if err != nil {
		return nil, err
	}
	if fn.Package == simPath && fn.Name == "Rare" {
		return []Step{Rare{}}, nil
	}
	if k == nil {
		if needs, ok := p.entityNeeds(fn); ok {
			return p.everyKindWith(needs, fn)
		}
	}
	call, err := p.call(fn, k)
	if err != nil {
		return nil, err
	}
	switch t := fn.Value.Type(); {
	case t.NumOut() == 0:
	case t.NumOut() > 1 || !is(t.Out(0), worldPath, "Fate"):
		return nil, fmt.Errorf("%s returns %v; a system returns nothing or a world.Fate, and a condition goes first in a world.If", fn.place(), t.Out(0))
	case k == nil || !k.Pool:
		return nil, fmt.Errorf("%s returns a world.Fate, but only a pool's entities can be removed; put it in a world.Each over a pool", fn.place())
	default:
		call.Removes = true
	}
	return []Step{call}, nil
}

// entityNeeds lists the components that a system takes, and reports whether it needs an entity at all.
func (p *planner) entityNeeds(fn Func) (needs []reflect.Type, ok bool) {
	for t := range fn.Value.Type().Ins() {
		if p.isComponent(Pointee(t)) {
			needs = append(needs, Pointee(t))
		}
		ok = ok || isID(t)
	}
	return needs, ok || needs != nil
}

func (p *planner) everyKindWith(needs []reflect.Type, fn Func) ([]Step, error) {
	kinds := p.kindsWhere(func(k *Kind) bool { return len(k.lacks(needs)) == 0 })
	if len(kinds) == 0 {
		return nil, fmt.Errorf("%s needs an entity with %v, and no kind has them all: %s", fn.place(), needs, nearest(p.Kinds, needs))
	}
	return p.passes(kinds, []any{fn.Value.Interface()}), nil
}

// nearest says what the kind that comes closest to having the components lacks.
func nearest(kinds []*Kind, needs []reflect.Type) string {
	if len(kinds) == 0 {
		return "add one to the state"
	}
	k := slices.MinFunc(kinds, func(a, b *Kind) int { return len(a.lacks(needs)) - len(b.lacks(needs)) })
	return fmt.Sprintf("%s lacks %v; add it there", k.Name, k.lacks(needs)[0])
}

func (p *planner) kindsWhere(match func(*Kind) bool) []*Kind {
	return slices.DeleteFunc(slices.Clone(p.Kinds), func(k *Kind) bool { return !match(k) })
}

func (p *planner) isComponent(t reflect.Type) bool {
	return slices.ContainsFunc(p.Kinds, func(k *Kind) bool { return k.has(t) })
}

// Walk yields the steps and all those inside them, in the order in which they are written.
func Walk(steps []Step) iter.Seq[Step] {
	return func(yield func(Step) bool) { walk(steps, yield) }
}

func walk(steps []Step, yield func(Step) bool) bool {
	for _, s := range steps {
		if !yield(s) || !walk(inside(s), yield) {
			return false
		}
	}
	return true
}

func inside(s Step) []Step {
	switch s := s.(type) {
	case *Pass:
		return s.Steps
	case *If:
		return s.Steps
	case *On:
		return s.Steps
	}
	return nil
}
