package components

import "github.com/tickproof/tickproof/sim"

// Position is a point, or the corner of a body with the least x and y.
type Position struct{ X, Y, Z int32 }

// Velocity is a change of position per tick, or per second in a game with a Timestep.
type Velocity struct{ X, Y, Z int32 }

// Size is the extent of a body along x and y.
type Size struct{ W, H int32 }

// Weight is how a body falls.
type Weight struct{ Pull, Terminal int32 }

// RandomSpeed is the farthest that a wanderer strays along an axis in one tick.
type RandomSpeed struct{ Max int32 }

// Terrain is the map, a resource. Its corner is the origin.
type Terrain struct {
	Width, Height int32
	Walls         sim.Boxes // what blocks bodies
	Stops         sim.Boxes // what ends projectiles
}
