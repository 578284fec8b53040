// Package probe is a game of one body and one tick, which tries the friction systems in a circuit.
package probe

//go:generate go tool tickgen

import (
	c "github.com/tickproof/tickproof/components"
	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/systems"
	"github.com/tickproof/tickproof/world"
)

// The fixed-point scale, and 1.0 in it.
const (
	Scale = 10
	Unit  = 1 << Scale
)

// A Policy is what the tick does to the body.
type Policy int32

// The policies.
const (
	Surface Policy = iota // surface friction
	Flight                // flight friction
	Step                  // flight friction, acceleration and travel
)

// State is the body and its surroundings.
type State struct {
	Bodies [1]Body

	Round    world.Round
	Policy   Policy
	Friction c.Friction
	Timestep c.Timestep
	Scale    sim.Scale
}

// Body is what is probed.
type Body struct {
	Input
	c.Position `range:"X=-2097152..2097152 Y=-2097152..2097152 Z=-2097152..2097152"`
	c.Velocity `range:"X=-2097152..2097152 Y=-2097152..2097152 Z=-2097152..2097152"`
	c.Surface
	c.Thrust
}

// Input is the command.
type Input struct {
	X, Y, Z int32 `range:"-127..127"`
}

// Setup is one probe.
type Setup struct {
	Policy   Policy     `range:"0..2"`
	Millis   int32      `range:"0..500"`
	Velocity c.Velocity `range:"X=-1048576..1048576 Y=-1048576..1048576 Z=-1048576..1048576"`
	Surface  c.Surface
}

// Game is the probe.
var Game = world.Game[State, Setup, Input]{
	Name:   "probe",
	Setups: []Setup{{Policy: Step, Millis: 16}},
	Start:  start,
	Tick: []world.Step{
		world.If(onSurface, systems.SurfaceFriction),
		world.If(inFlight, systems.FlightFriction),
		world.If(stepping, command, systems.Accelerate, systems.Travel),
		finish,
	},
}

func start(s *State, setup *Setup) {
	s.Scale, s.Policy, s.Friction = Scale, setup.Policy, systems.DefaultFriction(Scale)
	s.Timestep = c.Timestep{Num: setup.Millis, Den: 1000}
	s.Bodies[0] = Body{
		Position: c.Position{X: 10 * Unit, Y: 20 * Unit, Z: 30 * Unit},
		Velocity: setup.Velocity, Surface: setup.Surface, Thrust: systems.DefaultThrust(320*Unit, Scale),
	}
}

func onSurface(p Policy) bool { return p == Surface }

func inFlight(p Policy) bool { return p != Surface }

func stepping(p Policy) bool { return p == Step }

func command(t *c.Thrust, in Input) { t.X, t.Y, t.Z = in.X, in.Y, in.Z }

func finish(r *world.Round) { r.Over = true }
