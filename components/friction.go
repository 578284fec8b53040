package components

// Timestep is the length of a tick, Num/Den seconds. It is a resource. The systems
// that take it measure Velocity per second, not per tick.
type Timestep struct{ Num, Den int32 }

// Friction is how quickly bodies lose speed, as a resource or for one body. All of it is fixed-point.
type Friction struct {
	StopSpeed int32 // on the ground and in flight, a slower body loses as much as one at this speed
	Slide     int32 // the speed that a sliding body loses in a second

	Ground, Water, Brake, Float int32 // the speed lost in a second, as a multiple of the speed
	Flight                      int32 // the same in flight, as a multiple of Ground
}

// Surface is what a body is in touch with. A game's own system keeps it current.
type Surface struct {
	Walking, Slick, KnockedBack bool
	Braking, Floating, Sliding  bool
	Depth                       int32 `range:"0..3"` // how deep in water
}

// Thrust is where a body wants to go, and how hard it can.
type Thrust struct {
	X, Y, Z int32 `range:"-127..127"` // a command, as from a stick

	TopSpeed int32 // fixed-point, at full stick
	Gain     int32 // fixed-point: the speed gained in a second, as a multiple of the speed wished for
}
