package systems

import (
	c "github.com/tickproof/tickproof/components"
	"github.com/tickproof/tickproof/sim"
)

// DefaultFriction returns the coefficients of Urban Terror at a game's scale: a stop speed of 100,
// slide 150, ground 4, water 1, brake 3000, float 5 and flight 1.5. It is a helper for Start, not a step.
func DefaultFriction(scale sim.Scale) c.Friction {
	one := scale.One()
	return c.Friction{
		StopSpeed: 100 * one, Slide: 150 * one,
		Ground: 4 * one, Water: one, Brake: 3000 * one, Float: 5 * one, Flight: 3 * one / 2,
	}
}

// SurfaceFriction slows a body by what it touches. A walking body's speed leaves out z, though z slows too.
// Below a speed of 1, x and y stop and z stays.
func SurfaceFriction(v *c.Velocity, on c.Surface, f c.Friction, dt c.Timestep, scale sim.Scale) {
	z := v.Z
	if on.Walking {
		z = 0
	}
	speed := sim.Length(v.X, v.Y, z)
	if speed < scale.One() {
		v.X, v.Y = 0, 0
		return
	}
	loss := times(speed, f.Water, scale) * int64(on.Depth)
	if on.Walking && on.Depth <= 1 && !on.Slick && !on.KnockedBack {
		loss += times(max(speed, f.StopSpeed), f.Ground, scale)
	}
	if on.Braking {
		loss += times(speed, f.Brake, scale)
	}
	if on.Floating {
		loss += times(speed, f.Float, scale)
	}
	if on.Sliding {
		loss = int64(f.Slide)
	}
	slow(v, speed, loss, dt)
}

// FlightFriction slows a body in the air. Below a speed of 1, it stops on every axis.
func FlightFriction(v *c.Velocity, f c.Friction, dt c.Timestep, scale sim.Scale) {
	speed := sim.Length(v.X, v.Y, v.Z)
	if speed < scale.One() {
		Halt(v)
		return
	}
	slow(v, speed, times(max(speed, f.StopSpeed), scale.Mul(f.Ground, f.Flight), scale), dt)
}

// times is Scale.Mul for a product that may not fit an int32.
func times(a, b int32, scale sim.Scale) int64 { return int64(a) * int64(b) >> scale }

// slow takes one tick of loss, which is per second, off the speed, and keeps the direction.
func slow(v *c.Velocity, speed int32, loss int64, dt c.Timestep) {
	const whole = 1 << 20 // the share that is kept has its own precision, whatever the game's scale
	before := int64(speed) * int64(dt.Den)
	after := max(before-loss*int64(dt.Num), 0)
	// The share is never above the whole; min says so to the prover, which sees only ranges.
	*v = scaled(*v, int32(min(after*whole/before, whole)), whole)
}
