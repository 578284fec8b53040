package plan

import (
	"fmt"
	"reflect"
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
	resources map[reflect.Type]int // the state's field that holds each
	events    map[reflect.Type]bool
}

// New runs the safety check on a game's state type, input type and steps, and returns its plan.
// A step is a function, an [EachStep], an [IfStep] or an [OnStep].
func New(state, input reflect.Type, steps []any) (*Plan, error) {
	p := &planner{
		Plan:      &Plan{State: state, Input: input, Round: -1},
		resources: map[reflect.Type]int{},
		events:    map[reflect.Type]bool{},
	}
	if err := p.readState(); err != nil {
		return nil, err
	}
	var err error
	if p.Steps, err = p.steps(steps, nil); err != nil {
		return nil, err
	}
	if err := p.flatten(); err != nil {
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
	for f := range p.State.Fields() {
		add := p.addResource
		if f.Type.Kind() == reflect.Array || isPool(f.Type) {
			add = p.addKind
		}
		if err := add(f); err != nil {
			return err
		}
	}
	if len(p.Kinds) == 0 || p.Kinds[0].Pool || FieldOf(p.Kinds[0].Entity, p.Input) < 0 {
		return fmt.Errorf("the first array or pool in %v must be the players: an array of structs that have the input, %v", p.State, p.Input)
	}
	p.Seat = FieldOf(p.Kinds[0].Entity, p.Input)
	if p.Round < 0 {
		return fmt.Errorf("%v has no world.Round; add one as a field", p.State)
	}
	for _, k := range p.Kinds {
		for f := range k.Entity.Fields() {
			if i, ok := p.resources[f.Type]; ok {
				return fmt.Errorf("%v is both a component of %s and the resource %s; give one of them a type of its own",
					f.Type, k.Name, p.State.Field(i).Name)
			}
		}
	}
	return nil
}

func (p *planner) addResource(f reflect.StructField) error {
	if err := checkMatchable(p.State, f, ""); err != nil {
		return err
	}
	p.resources[f.Type] = f.Index[0]
	if isRound(f.Type) {
		p.Round = f.Index[0]
	}
	return nil
}

func (p *planner) addKind(f reflect.StructField) error {
	k := &Kind{Name: f.Name, Field: f.Index[0], Pool: isPool(f.Type)}
	slots := f.Type
	if k.Pool {
		slots = f.Type.Field(1).Type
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
	for component := range k.Entity.Fields() {
		if err := checkMatchable(k.Entity, component, k.Name+"."); err != nil {
			return err
		}
	}
	p.Kinds = append(p.Kinds, k)
	return nil
}

// checkMatchable refuses a component or resource that a parameter's type could not single out.
func checkMatchable(owner reflect.Type, f reflect.StructField, prefix string) error {
	if isID(f.Type) {
		return fmt.Errorf("%s%s: a parameter of type world.ID is an entity's own id; wrap this one in a struct", prefix, f.Name)
	}
	if first := FieldOf(owner, f.Type); first != f.Index[0] {
		return fmt.Errorf("%s%s and %s%s are both a %v, and systems find them by type; give one a type of its own",
			prefix, owner.Field(first).Name, prefix, f.Name, f.Type)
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

// FieldOf returns the index of the first field of a struct that has type t, or -1.
func FieldOf(owner, t reflect.Type) int {
	for f := range owner.Fields() {
		if f.Type == t {
			return f.Index[0]
		}
	}
	return -1
}

// Pointee returns what t points to, or t if it is no pointer.
func Pointee(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Pointer {
		return t.Elem()
	}
	return t
}

// Bundle returns the B of a parameter of type *world.Spawner[B].
func Bundle(spawner reflect.Type) reflect.Type { return spawner.Elem().Field(0).Type.Elem() }
