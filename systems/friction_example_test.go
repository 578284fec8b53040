package systems_test

import (
	"fmt"

	c "github.com/tickproof/tickproof/components"
	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/systems"
)

func ExampleSurfaceFriction() {
	const scale = sim.Scale(10)
	ice := systems.DefaultFriction(scale)
	ice.Ground = scale.One() / 2

	v := c.Velocity{X: 320 * scale.One()}
	systems.SurfaceFriction(&v, c.Surface{Walking: true}, ice, c.Timestep{Num: 1, Den: 8}, scale)
	fmt.Println(v.X / scale.One())
	// Output: 300
}

func ExampleFlightFriction() {
	const scale = sim.Scale(10)
	v := c.Velocity{Z: -800 * scale.One()}
	systems.FlightFriction(&v, systems.DefaultFriction(scale), c.Timestep{Num: 1, Den: 8}, scale)
	fmt.Println(v.Z / scale.One())
	// Output: -200
}

// A flight step is friction, then acceleration, then travel.
func ExampleAccelerate() {
	const scale = sim.Scale(10)
	var p c.Position
	var v c.Velocity
	thrust, dt := systems.DefaultThrust(320*scale.One(), scale), c.Timestep{Num: 1, Den: 60}
	thrust.Z = 127
	for range 60 {
		systems.FlightFriction(&v, systems.DefaultFriction(scale), dt, scale)
		systems.Accelerate(&v, thrust, dt, scale)
		systems.Travel(&p, v, dt)
	}
	fmt.Println("speed", v.Z/scale.One(), "height", p.Z/scale.One())
	// Output: speed 320 height 294
}
