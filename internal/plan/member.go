package plan

import (
	"fmt"
	"reflect"
	"slices"
)

// A Member is a field of a state, a kind or a spawned struct, or of a bundle that one embeds.
type Member struct {
	Name   string
	Type   reflect.Type
	Index  []int   // the way to it through any bundles, as for reflect's FieldByIndex
	Offset uintptr // from the start of its owner
	Number int     // its place among its owner's members
}

func isMarker(t reflect.Type) bool { return is(t, worldPath, "Bundle") }

// isBundle reports whether t is world.Bundle, or a struct that embeds a bundle.
func isBundle(t reflect.Type) bool { return isMarker(t) || embeds(t, isMarker) }

// embeds reports whether t embeds a type that matches, at any depth.
func embeds(t reflect.Type, match func(reflect.Type) bool) bool {
	if t.Kind() == reflect.Struct {
		for f := range t.Fields() {
			if f.Anonymous && (match(f.Type) || embeds(f.Type, match)) {
				return true
			}
		}
	}
	return false
}

// members lists a struct's fields, with those of each embedded bundle in its place.
func members(owner reflect.Type) (list []Member) {
	for f := range owner.Fields() {
		found := []Member{{Name: f.Name, Type: f.Type}}
		if f.Anonymous && isBundle(f.Type) {
			found = members(f.Type)
		}
		for _, m := range found {
			m.Index, m.Offset, m.Number = slices.Concat(f.Index, m.Index), f.Offset+m.Offset, len(list)
			list = append(list, m)
		}
	}
	return list
}

// checkMembers refuses members that a path could not tell apart, and a bundle that was left closed.
func checkMembers(owner reflect.Type, list []Member, prefix string) error {
	for i, m := range list {
		if isBundle(m.Type) {
			return fmt.Errorf("%s%s is a %v, a bundle, whose fields count only if it is embedded; remove the field's name", prefix, m.Name, m.Type)
		}
		if m.Name != "_" && slices.ContainsFunc(list[:i], func(other Member) bool { return other.Name == m.Name }) {
			return fmt.Errorf("%v has two fields named %s, counting those of its bundles, and neither replaces the other; rename or remove one", owner, m.Name)
		}
	}
	return nil
}

// find returns the first member that has type t.
func find(list []Member, t reflect.Type) (Member, bool) {
	for _, m := range list {
		if m.Type == t {
			return m, true
		}
	}
	return Member{}, false
}

// Component returns the kind's component of type t, which it must have.
func (k *Kind) Component(t reflect.Type) Member {
	m, _ := find(k.Components, t)
	return m
}

func (k *Kind) has(t reflect.Type) bool {
	_, ok := find(k.Components, t)
	return ok
}

func (k *Kind) lacks(components []reflect.Type) []reflect.Type {
	return slices.DeleteFunc(slices.Clone(components), k.has)
}

// is reports whether the kind's entities are of type t, or embed the bundle t.
func (k *Kind) is(t reflect.Type) bool {
	return k.Entity == t || isBundle(t) && embeds(k.Entity, func(inner reflect.Type) bool { return inner == t })
}
