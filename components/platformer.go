package components

// Buttons are the buttons of an Input. A transcript writes them as a bit mask.
type Buttons struct{ Left, Right, Jump, Shoot bool }

// Input is one player's pad for one tick: four buttons and a stick to aim with.
type Input struct {
	Buttons
	AimX, AimY int8
}

// LastButtons are the buttons of the tick before.
type LastButtons Buttons

// Legs are how a body runs.
type Legs struct{ Speed, Gain, Brake int32 }

// Facing is where a body looks: -1 is left and 1 right.
type Facing struct {
	Dir int32 `range:"-1..1"`
}

// Footing is what holds a body up.
type Footing struct {
	Grounded bool
	Wall     int32 `range:"-1..1"` // the side on which it slides down a wall, or 0

	SlideSpeed, Reach int32
}

// Jumps are how often and how hard a body can jump.
type Jumps struct {
	Left int32 `range:"0..7"`

	Count, Speed        int32
	WallSpeed, WallPush int32
}
