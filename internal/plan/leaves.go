package plan

import (
	"fmt"
	"reflect"
	"strings"
)

// A site is a value on the way down to its leaves, with what they inherit from above.
type site struct {
	Leaf
	ranges   string // the range tags that apply; of two for one field, the first holds
	unranged Role   // the role of an integer that has no range
}

// A flattener lists the leaves below sites.
type flattener struct {
	input  reflect.Type
	lastID int
	leaves []Leaf
}

// Flatten returns the leaves of a type that stands alone, such as a game's setup.
// An integer with no range has its type's.
func Flatten(t reflect.Type) ([]Leaf, error) {
	f := flattener{lastID: -1}
	err := f.value(site{Leaf: Leaf{Type: t, Entity: -1, Component: t.String()}})
	return f.leaves, err
}

// flatten fills in the plan's leaves.
func (p *planner) flatten() {
	f := &flattener{input: p.Input, lastID: p.lastID()}
	root, kinds := site{Leaf: Leaf{Type: p.State, Entity: -1}, unranged: Constant}, p.Kinds
	for _, m := range p.Members {
		var k *Kind
		if len(kinds) > 0 && kinds[0].Field.Number == m.Number {
			k, kinds = kinds[0], kinds[1:]
		}
		switch at, err := root.member(m); {
		case err != nil:
			p.refuse(err)
		case k != nil:
			p.flattenKind(f, at, k)
		default:
			p.refuse(p.flattenData(f, at))
		}
	}
	p.Leaves = f.leaves
	p.InputLeaves = p.inputLeaves()
}

// inputLeaves returns the first player's input leaves, as those of an input that stands alone.
func (p *planner) inputLeaves() (leaves []Leaf) {
	players, seat := p.Kinds[0], p.Seat
	for _, l := range p.Leaves {
		if l.Role == Input && l.Entity == 0 {
			l.Path = strings.TrimPrefix(l.Path, players.Name+"[0]."+seat.Name)
			if l.Path = strings.TrimPrefix(l.Path, "."); l.Path == "" || l.Path[0] == '[' {
				l.Path = seat.Name + l.Path
			}
			l.Offset -= players.Field.Offset + seat.Offset
			l.Kind, l.Entity = nil, -1
			leaves = append(leaves, l)
		}
	}
	return leaves
}

func (p *planner) flattenKind(f *flattener, at site, k *Kind) {
	if at.ranges != "" || at.Posted {
		p.refuse(fmt.Errorf("%s: an array or pool of entities takes no tag; tag the components of an array's entities", at.Path))
		return
	}
	at.Kind = k
	if k.Pool {
		f.leaves = append(f.leaves, Leaf{
			Path: at.Path + ".Len", Type: at.Type.Field(0).Type, Offset: at.Offset,
			Max: int64(k.Count), Kind: k, Entity: -1, Component: "world.Pool",
		})
		slots := at.Type.Field(1)
		at.Type, at.Offset = slots.Type, at.Offset+slots.Offset
	}
	before := len(p.refused)
	for i := 0; i < k.Count && len(p.refused) == before; i++ { // the entities are alike, so one's errors do for all
		entity := at.element(i)
		entity.Entity = i
		for _, m := range k.Components {
			component, err := entity.member(m)
			if err == nil {
				err = p.flattenData(f, component)
			}
			p.refuse(err)
		}
	}
}

// flattenData lists the leaves of a component or a resource, and gives them the roles that come with its type.
func (p *planner) flattenData(f *flattener, at site) error {
	at.Component = at.Type.String()
	first := len(f.leaves)
	if err := f.value(at); err != nil {
		return err
	}
	for i := first; i < len(f.leaves); i++ {
		if err := p.assignRole(&f.leaves[i], at); err != nil {
			return fmt.Errorf("%s: %w", f.leaves[i].Path, err)
		}
	}
	if at.Kind != nil && at.Kind.Pool {
		return refuseConstants(at.Path, f.leaves[first:])
	}
	return nil
}

func (f *flattener) value(at site) error {
	if at.Type == f.input {
		at.unranged = Variable
	}
	switch kind := at.Type.Kind(); {
	case isPool(at.Type):
		return fmt.Errorf("%s: a world.Pool must be a field of the state itself, or of a world.Bundle that it embeds; move it there", at.Path)
	case kind == reflect.Struct:
		return f.fields(at)
	case kind == reflect.Array:
		for i := range at.Type.Len() {
			if err := f.value(at.element(i)); err != nil {
				return err
			}
		}
		return nil
	}
	leaf, err := f.leaf(at)
	if err != nil {
		return fmt.Errorf("%s: %w", at.Path, err)
	}
	f.leaves = append(f.leaves, leaf)
	return nil
}

func (f *flattener) fields(at site) error {
	if err := checkOverrides(at.Type, at.ranges); err != nil {
		return fmt.Errorf("%s: %w", at.Path, err)
	}
	for field := range at.Type.Fields() {
		inner, err := at.field(field)
		if err == nil {
			err = f.value(inner)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (at site) element(i int) site {
	at.Type = at.Type.Elem()
	at.Path = fmt.Sprintf("%s[%d]", at.Path, i)
	at.Offset += uintptr(i) * at.Type.Size()
	return at
}

// member goes down to a member. A bundle on the way hands on its tags, but is no part of the path.
func (at site) member(m Member) (site, error) {
	last := len(m.Index) - 1
	for _, i := range m.Index[:last] {
		bundle, err := at.field(at.Type.Field(i))
		if err != nil {
			return at, err
		}
		if err := checkOverrides(bundle.Type, bundle.ranges); err != nil {
			return at, fmt.Errorf("%s: %w", bundle.Path, err)
		}
		bundle.Path = at.Path
		at = bundle
	}
	return at.field(at.Type.Field(m.Index[last]))
}

func (at site) field(f reflect.StructField) (site, error) {
	at.Path = strings.TrimPrefix(at.Path+"."+f.Name, ".")
	at.Type, at.Offset = f.Type, at.Offset+f.Offset
	if f.Name == "_" {
		return at, fmt.Errorf("%s: a blank field cannot be read or hashed; name it or remove it", at.Path)
	}
	if err := checkTags(f); err != nil {
		return at, fmt.Errorf("%s: %w", at.Path, err)
	}
	at.ranges = rangesOf(f, at.ranges)
	at.Posted = at.Posted || f.Tag.Get("tick") == "post"
	return at, nil
}
