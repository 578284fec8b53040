package systems

import (
	c "github.com/tickproof/tickproof/components"
	"github.com/tickproof/tickproof/sim"
)

// DefaultThrust returns a Thrust at rest with the gain of Urban Terror in flight, 8. It is a helper for Start, not a step.
func DefaultThrust(topSpeed int32, scale sim.Scale) c.Thrust {
	return c.Thrust{TopSpeed: topSpeed, Gain: 8 * scale.One()}
}

// Accelerate speeds a body up along its thrust, until it moves that way as fast as the largest axis asks.
// So a diagonal is no faster. Speed across the thrust is not limited.
func Accelerate(v *c.Velocity, t c.Thrust, dt c.Timestep, scale sim.Scale) {
	const fine = 1 << 14 // the command's length has its own precision, whatever the game's scale
	wish := c.Velocity{X: t.X * fine, Y: t.Y * fine, Z: t.Z * fine}
	length := max(sim.Length(wish.X, wish.Y, wish.Z), fine) // only a zero command is shorter, and it adds nothing
	wishSpeed := sim.MulDiv(t.TopSpeed, max(sim.Abs(t.X), sim.Abs(t.Y), sim.Abs(t.Z)), 127)

	along := (int64(v.X)*int64(wish.X) + int64(v.Y)*int64(wish.Y) + int64(v.Z)*int64(wish.Z)) / int64(length)
	most := times(wishSpeed, t.Gain, scale) * int64(dt.Num) / int64(dt.Den)
	add := scaled(wish, int32(min(max(int64(wishSpeed)-along, 0), most)), length)
	v.X += add.X
	v.Y += add.Y
	v.Z += add.Z
}

// Travel applies one tick of a velocity that is measured per second.
func Travel(p *c.Position, v c.Velocity, dt c.Timestep) { Move(p, scaled(v, dt.Num, dt.Den)) }

// scaled rounds toward zero, so that no direction is favoured.
func scaled(v c.Velocity, num, den int32) c.Velocity {
	return c.Velocity{X: sim.MulDiv(v.X, num, den), Y: sim.MulDiv(v.Y, num, den), Z: sim.MulDiv(v.Z, num, den)}
}
