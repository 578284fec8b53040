package world

import (
	"fmt"

	"github.com/tickproof/tickproof/internal/plan"
)

// A Schedule is a game's tick as plain data, in the names of its [Description]. With the systems
// themselves, it is all that a contract needs to run the game.
type Schedule struct {
	Tick []Action `json:"tick"`

	// Missing is the missing-input rule: for each of [Description.Input], the value that it takes, or nil for its last.
	Missing []*int64 `json:"missing"`
}

// An Action is one step of a [Schedule]. One of its first four fields is set.
type Action struct {
	Call *Call  `json:"call,omitempty"`
	Each string `json:"each,omitempty"` // a kind
	If   *Call  `json:"if,omitempty"`
	On   string `json:"on,omitempty"` // a component of the entity at hand, or a resource

	Steps []Action `json:"steps,omitempty"` // of an Each, If or On
}

// A Call is a system or a condition, with where its arguments come from.
type Call struct {
	System string   `json:"system"`
	Args   []Arg    `json:"args,omitempty"`   // a second entity is its id, and then each of its components
	Others []string `json:"others,omitempty"` // the kinds of its second entity, if it takes one
}

// An Arg is one argument of a [Call].
type Arg struct {
	From    Source `json:"from"`
	Name    string `json:"name,omitempty"` // of a component or a resource
	Pointer bool   `json:"pointer,omitempty"`
}

// A Source is where an [Arg] comes from.
type Source string

// The sources of an argument.
const (
	FromEntity   Source = "entity"   // a component of the entity at hand
	FromID       Source = "id"       // that entity's id
	FromOther    Source = "other"    // a component of the second entity
	FromOtherID  Source = "other id" // that entity's id
	FromResource Source = "resource"
	FromPlayers  Source = "players" // a copy of each seated player's component
	FromSpawner  Source = "spawner" // room in the pool that Name gives
)

// Schedule returns the game's tick as plain data. Unless its missing-input rule is shown to be such data,
// it returns the schedule without that rule, together with [ErrMissingRule].
func (g *Game[S, U, I]) Schedule() (*Schedule, error) {
	r, err := g.check()
	if err != nil {
		return nil, err
	}
	schedule := &Schedule{Tick: actions(r.plan.Steps)}
	if schedule.Missing, err = r.missingAsData(); err != nil {
		return schedule, fmt.Errorf("%w: %w", ErrMissingRule, err)
	}
	return schedule, nil
}

func actions(steps []plan.Step) (list []Action) {
	for _, step := range steps {
		switch s := step.(type) {
		case *plan.Call:
			list = append(list, Action{Call: callOf(s)})
		case *plan.Pass:
			list = append(list, Action{Each: s.Kind.Name, Steps: actions(s.Steps)})
		case *plan.If:
			list = append(list, Action{If: callOf(s.Condition), Steps: actions(s.Steps)})
		case *plan.On:
			list = append(list, Action{On: s.Event.Field.Type.String(), Steps: actions(s.Steps)})
		}
	}
	return list
}

func callOf(c *plan.Call) *Call {
	call := &Call{System: c.Func.String()}
	for _, kind := range c.Others {
		call.Others = append(call.Others, kind.Name)
	}
	for _, arg := range c.Args {
		call.Args = append(call.Args, argsOf(arg)...)
	}
	return call
}

func argsOf(arg plan.Arg) []Arg {
	target := plan.Pointee(arg.Type)
	switch arg.Source {
	case plan.Component:
		return []Arg{{FromEntity, target.String(), target != arg.Type}}
	case plan.Resource:
		return []Arg{{FromResource, target.String(), target != arg.Type}}
	case plan.Self:
		return []Arg{{From: FromID}}
	case plan.Column:
		return []Arg{{From: FromPlayers, Name: target.Elem().String()}}
	case plan.Spawner:
		return []Arg{{From: FromSpawner, Name: arg.Pool.Name}}
	}
	args := []Arg{{From: FromOtherID}}
	for f := range target.Fields() {
		if component := plan.Pointee(f.Type); !plan.IsOther(f.Type) {
			args = append(args, Arg{FromOther, component.String(), component != f.Type})
		}
	}
	return args
}
