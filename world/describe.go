package world

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/tickproof/tickproof/internal/plan"
)

// Describe runs the safety check and describes the game. The caller must not change the result.
func (g *Game[S, U, I]) Describe() (*Description, error) {
	r, err := g.check()
	if err != nil {
		return nil, err
	}
	return r.description, nil
}

var roles = [...]Role{
	plan.Variable: RoleVariable, plan.Constant: RoleConstant, plan.Event: RoleEvent,
	plan.Input: RoleInput, plan.Random: RoleRandom,
}

// describe fills in the part of a description that follows from the plan.
func describe(p *plan.Plan) (*Description, error) {
	components, err := describeComponents(p)
	if err != nil {
		return nil, err
	}
	d := &Description{
		Seats: p.Kinds[0].Count, Fingerprint: p.Fingerprint(), Components: components,
		Fields: describeLeaves(p.Leaves), Input: describeLeaves(p.InputLeaves), Systems: describeSystems(p),
	}
	for _, k := range p.Kinds {
		kind := Kind{Name: k.Name, Count: k.Count, Pool: k.Pool, First: ID(k.First), Components: []string{}}
		for _, m := range k.Components {
			kind.Components = append(kind.Components, m.Type.String())
		}
		d.Kinds = append(d.Kinds, kind)
	}
	return d, nil
}

// describeComponents lists each type of component and resource once. A ledger knows them by name alone.
func describeComponents(p *plan.Plan) (types []Type, err error) {
	named := map[string]reflect.Type{}
	for _, member := range p.Members {
		held := []plan.Member{member}
		if i := slices.IndexFunc(p.Kinds, func(k *plan.Kind) bool { return k.Field.Number == member.Number }); i >= 0 {
			held = p.Kinds[i].Components
		}
		for _, m := range held {
			switch other, seen := named[m.Type.String()]; {
			case !seen:
				named[m.Type.String()], types = m.Type, append(types, describeType(m.Type))
			case other != m.Type:
				return nil, fmt.Errorf("two types are called %v, in %q and in %q, and a ledger could not tell them apart; rename one",
					m.Type, other.PkgPath(), m.Type.PkgPath())
			}
		}
	}
	return types, nil
}

// TypeFor describes T as a [Description] does a component or a resource.
// One that is no struct is described as a struct with one member, Value.
func TypeFor[T any]() Type { return describeType(reflect.TypeFor[T]()) }

func describeType(t reflect.Type) Type {
	if t.Kind() == reflect.Struct {
		return describePart(t)
	}
	return Type{Name: t.String(), Members: []Member{{Name: "Value", Type: describePart(t)}}}
}

func describePart(t reflect.Type) Type {
	part := Type{Name: t.Kind().String()}
	switch t.Kind() {
	case reflect.Array:
		part.Len, part.Element = t.Len(), new(describePart(t.Elem()))
	case reflect.Struct:
		part.Name = t.String()
		for f := range t.Fields() {
			part.Members = append(part.Members, Member{Name: f.Name, Type: describePart(f.Type)})
		}
	}
	return part
}

func describeLeaves(leaves []plan.Leaf) []Field {
	fields := make([]Field, len(leaves))
	for i, l := range leaves {
		fields[i] = Field{
			Path: l.Path, Type: l.Type.Kind().String(), Role: roles[l.Role], Min: l.Min, Max: l.Max,
			Posted: l.Posted, Component: l.Component,
		}
		if l.Kind != nil && !l.Kind.Pool {
			fields[i].Entity = ID(l.Kind.First + l.Entity)
		}
	}
	return fields
}

// describeSystems lists each function once, where it first appears.
func describeSystems(p *plan.Plan) []System {
	changes := map[string]bool{}
	for _, l := range p.Leaves {
		changes[l.Component] = changes[l.Component] || l.Role != plan.Constant
	}
	systems, seen := []System{}, map[[2]string]bool{}
	for step := range plan.Walk(p.Steps) {
		call, isSystem := step.(*plan.Call)
		if branch, ok := step.(*plan.If); ok {
			call = branch.Condition
		}
		if call == nil || seen[[2]string{call.Func.Package, call.Func.Name}] {
			continue
		}
		seen[[2]string{call.Func.Package, call.Func.Name}] = true
		system := System{Name: call.Func.String(), Reads: []string{}, Writes: []string{}}
		for _, t := range taken(call) {
			// A pointer only saves a copy when a condition takes it, or when it leads to nothing but constants.
			name, list := plan.Pointee(t).String(), &system.Reads
			if t.Kind() == reflect.Pointer && isSystem && changes[name] {
				list = &system.Writes
			}
			if !slices.Contains(*list, name) {
				*list = append(*list, name)
			}
		}
		systems = append(systems, system)
	}
	return systems
}

// taken lists the components and resources that a call takes, as pointers where it may write.
func taken(call *plan.Call) (types []reflect.Type) {
	for _, arg := range call.Args {
		switch arg.Source {
		case plan.Component, plan.Resource:
			types = append(types, arg.Type)
		case plan.Column:
			types = append(types, arg.Type.Elem())
		case plan.View:
			for f := range arg.Type.Fields() {
				types = append(types, f.Type)
			}
		case plan.Spawner:
			for _, m := range arg.Spawned {
				types = append(types, reflect.PointerTo(m.Type))
			}
		}
	}
	return slices.DeleteFunc(types, plan.IsOther)
}
