// Package plan matches a game's systems to its state.
//
// A [Plan] is the one reading of a game's definition. The interpreter, the generated
// native tick and the circuit compiler each walk the same plan.
package plan

import "reflect"

// A Plan is a definition that has passed the safety check, with every parameter matched.
type Plan struct {
	State reflect.Type
	Input reflect.Type

	Members []Member // the state's kinds and resources
	Kinds   []*Kind  // in the order of the state; the first is the players
	Round   Member   // the resource that is the world.Round
	Seat    Member   // the players' component that is the input

	// Leaves are the state's integers and booleans, depth first in the order of declaration,
	// with unexported fields, a pool's length and all of a pool's slots.
	Leaves []Leaf
	// InputLeaves are those of one player's input, in the same order.
	InputLeaves []Leaf

	Steps []Step
}

// A Kind is an array or a pool of the state.
type Kind struct {
	Name   string       // the state's field
	Field  Member       // where it is in the state
	Entity reflect.Type // a struct of components
	Count  int          // an array's length, or a pool's capacity
	Pool   bool
	First  int // the ID of an array's first entity; 0 for a pool

	Components []Member
}

// A Step is a [*Pass], [*If], [*On], [*Call] or [Rare].
type Step interface{ step() }

// A Pass takes each entity of a kind through the steps. A system that stands outside any Each
// and names components becomes one Pass for each kind that has them.
type Pass struct {
	Kind  *Kind
	Steps []Step
}

// An If runs the steps when the condition returns true.
type If struct {
	Condition *Call
	Steps     []Step
}

// An On runs the steps when the event is not zero, and then zeroes it.
type On struct {
	Event Arg // a Component or a Resource
	Steps []Step
}

// Rare says that the steps after it in the same list are seldom reached.
type Rare struct{}

// A Call is a system or a condition with its parameters matched.
type Call struct {
	Func    Func
	Args    []Arg
	Others  []*Kind // the arrays that its View ranges over; nil if it takes none
	Removes bool    // it returns a world.Fate
}

func (*Pass) step() {}
func (*If) step()   {}
func (*On) step()   {}
func (Rare) step()  {}
func (*Call) step() {}

// A Func is a top-level function.
type Func struct {
	Value   reflect.Value
	Package string // import path
	Name    string
	File    string
	Line    int
}

// An Arg says where one parameter's value comes from.
type Arg struct {
	Source Source
	Type   reflect.Type // the parameter's own type: a pointer where the system writes

	// Field is of the current entity for a Component, of the state for a Resource, and of a player for a Column.
	Field Member

	Pool    *Kind    // where a Spawner's entities go
	Spawned []Member // the components that it gives them
}

// A Source is a sort of parameter.
type Source int

// The sorts of parameter.
const (
	Component Source = iota // of the current entity
	Resource
	Self    // the current entity's world.ID
	Column  // a copy of every seated player's component
	View    // a struct that embeds world.Other; its other fields match components by type
	Spawner // a *world.Spawner[B]; B's members match components by type
)

// A Leaf is one integer or boolean of the state or of the input.
type Leaf struct {
	Path   string // such as "Players[0].Position.X", "Shots.Len" or "Shots[3].Lifetime.Left"
	Type   reflect.Type
	Offset uintptr
	Role   Role
	// Min and Max are the declared range, both ends included. Without one they are those of the
	// type, cut to what an int64 holds. A boolean is 0..1, a world.ID runs from 0 to the last
	// entity's, Round.Winner from 0 to the last seat's, and an event is 0..0.
	Min, Max int64
	Posted   bool

	Kind      *Kind  // nil in a resource
	Entity    int    // the index in Kind; -1 in a resource and for a pool's length
	Component string // the type of its component or resource, such as "components.Position"
}

// A Role is what a leaf is to a proof.
type Role int

// The roles.
const (
	Variable Role = iota // has a range, which holds between ticks
	Constant             // has none: Start sets it and no system may change it
	Event                // is zero between ticks
	Input                // is a player's, and is written before each tick
	Random               // is the state of the sim.Rand resource, which starts as the seed
)
