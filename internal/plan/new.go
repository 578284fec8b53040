package plan

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// The toolkit's types are known by name, because world imports this package.
const (
	worldPath = "github.com/tickproof/tickproof/world"
	simPath   = "github.com/tickproof/tickproof/sim"
)

// is reports whether t is a package's named type, or an instance of it.
func is(t reflect.Type, path, name string) bool {
	base, _, _ := strings.Cut(t.Name(), "[")
	return t.PkgPath() == path && base == name
}

func isID(t reflect.Type) bool    { return is(t, worldPath, "ID") }
func isPool(t reflect.Type) bool  { return is(t, worldPath, "Pool") }
func isRound(t reflect.Type) bool { return is(t, worldPath, "Round") }
func isRand(t reflect.Type) bool  { return is(t, simPath, "Rand") }

// IsOther reports whether t is world.Other, the field that makes a struct a view.
func IsOther(t reflect.Type) bool { return is(t, worldPath, "Other") }

// A planner is a plan being made.
type planner struct {
	*Plan
	resources map[reflect.Type]Member
	events    map[reflect.Type]bool
	refused   []error
}

// mostRefusals is how many the safety check lists at once.
const mostRefusals = 10

// refuse notes an error, if there is one, and lets the check go on: each try costs its user a build.
func (p *planner) refuse(err error) {
	if err != nil && !slices.ContainsFunc(p.refused, func(known error) bool { return known.Error() == err.Error() }) {
		p.refused = append(p.refused, err)
	}
}

// refusal has a line for each thing refused.
func (p *planner) refusal() error {
	if more := len(p.refused) - mostRefusals; more > 0 {
		return errors.Join(append(p.refused[:mostRefusals], fmt.Errorf("and %d more", more))...)
	}
	return errors.Join(p.refused...)
}

// New runs the safety check on a game's state type, input type and steps, and returns its plan.
// A step is a function, an [EachStep], an [IfStep], an [OnStep] or a list of steps.
func New(state, input reflect.Type, steps []any) (*Plan, error) {
	p := &planner{
		Plan:      &Plan{State: state, Input: input},
		resources: map[reflect.Type]Member{},
		events:    map[reflect.Type]bool{},
	}
	if err := p.readState(); err != nil {
		return nil, err
	}
	p.findEvents(steps)
	p.flatten()
	p.Steps = p.steps(steps, nil)
	if err := p.refusal(); err != nil {
		return nil, err
	}
	return p.Plan, nil
}

// readState sorts the state's fields into kinds and resources.
func (p *planner) readState() error {
	if p.State.Kind() != reflect.Struct {
		return fmt.Errorf("the state is a %v; make it a struct", p.State)
	}
	if p.Input.PkgPath() == "" && p.Input.Kind() != reflect.Struct {
		return fmt.Errorf("the input is a bare %v; declare a type for it", p.Input)
	}
	p.Members = members(p.State)
	if err := checkMembers(p.State, p.Members, ""); err != nil {
		return err
	}
	for _, m := range p.Members {
		add := p.addResource
		if m.Type.Kind() == reflect.Array || isPool(m.Type) {
			add = p.addKind
		}
		if err := add(m); err != nil {
			return err
		}
	}
	if len(p.Kinds) == 0 || p.Kinds[0].Pool || !p.Kinds[0].has(p.Input) {
		return fmt.Errorf("the first array or pool in %v must be the players: an array of structs that have the input, %v%s", p.State, p.Input, p.buried(p.Input))
	}
	p.Seat = p.Kinds[0].Component(p.Input)
	if p.Round.Type == nil {
		return fmt.Errorf("%v has no world.Round; add one as a field", p.State)
	}
	for _, k := range p.Kinds {
		for _, m := range k.Components {
			if resource, ok := p.resources[m.Type]; ok {
				return fmt.Errorf("%v is both a component of %s and the resource %s; give one of them a type of its own", m.Type, k.Name, resource.Name)
			}
		}
	}
	return nil
}

// buried returns what to add to a message about a missing t, if it is a field of a component or a resource.
func (p *planner) buried(t reflect.Type) string {
	all := slices.Clone(p.Members)
	for _, k := range p.Kinds {
		all = append(all, k.Components...)
	}
	for _, m := range all {
		if m.Type.Kind() == reflect.Struct && t.PkgPath() != "" && slices.Contains(fieldTypes(m.Type), t) {
			return fmt.Sprintf(" (the one inside %v counts only if that type embeds world.Bundle)", m.Type)
		}
	}
	return ""
}

func (p *planner) addResource(m Member) error {
	if err := checkMatchable(p.Members, m, ""); err != nil {
		return err
	}
	p.resources[m.Type] = m
	if isRound(m.Type) {
		p.Round = m
	}
	return nil
}

func (p *planner) addKind(m Member) error {
	k := &Kind{Name: m.Name, Field: m, Pool: isPool(m.Type)}
	slots := m.Type
	if k.Pool {
		slots = m.Type.Field(1).Type
	} else {
		k.First = p.lastID() + 1
	}
	k.Entity, k.Count = slots.Elem(), slots.Len()
	switch {
	case k.Entity.Kind() != reflect.Struct:
		return fmt.Errorf("%s: an array or pool of the state holds entities, which are structs of components; for a table of %v, wrap it in a struct", k.Name, k.Entity)
	case k.Count == 0:
		return fmt.Errorf("%s has room for no entity; lengthen it or remove it", k.Name)
	}
	k.Components = members(k.Entity)
	if err := checkMembers(k.Entity, k.Components, k.Name+"."); err != nil {
		return err
	}
	for _, component := range k.Components {
		if err := checkMatchable(k.Components, component, k.Name+"."); err != nil {
			return err
		}
	}
	p.Kinds = append(p.Kinds, k)
	return nil
}

// checkMatchable refuses a component or resource that a parameter's type could not single out.
func checkMatchable(among []Member, m Member, prefix string) error {
	if isID(m.Type) {
		return fmt.Errorf("%s%s: a parameter of type world.ID is an entity's own id; wrap this one in a struct", prefix, m.Name)
	}
	if first, _ := find(among, m.Type); first.Number != m.Number {
		return fmt.Errorf("%s%s and %s%s are both a %v, and systems find them by type; give one a type of its own",
			prefix, first.Name, prefix, m.Name, m.Type)
	}
	return nil
}

// lastID returns the ID of the last entity of the arrays.
func (p *Plan) lastID() (id int) {
	for _, k := range p.Kinds {
		if !k.Pool {
			id += k.Count
		}
	}
	return id
}

// Pointee returns what t points to, or t if it is no pointer.
func Pointee(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Pointer {
		return t.Elem()
	}
	return t
}

// SpawnedType returns the B of a parameter of type *world.Spawner[B].
func SpawnedType(spawner reflect.Type) reflect.Type { return spawner.Elem().Field(0).Type.Elem() }
