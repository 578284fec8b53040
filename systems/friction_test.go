package systems

import (
	"testing"

	"github.com/stretchr/testify/require"

	c "github.com/tickproof/tickproof/components"
	"github.com/tickproof/tickproof/sim"
)

const (
	scale1024 = sim.Scale(10)
	one       = 1 << 10
)

// sixteenth makes the expected values exact in fixed point.
var sixteenth = c.Timestep{Num: 1, Den: 16}

func TestSurfaceFriction(t *testing.T) {
	for on, want := range map[c.Surface]int32{
		{}:                                 256,
		{Walking: true}:                    192,
		{Walking: true, Slick: true}:       256,
		{Walking: true, KnockedBack: true}: 256,
		{Walking: true, Depth: 1}:          176,
		{Walking: true, Depth: 2}:          224,
		{Floating: true}:                   176,
		{Braking: true}:                    0,
	} {
		v := c.Velocity{X: -256 * one}
		SurfaceFriction(&v, on, DefaultFriction(scale1024), sixteenth, scale1024)
		require.Equal(t, c.Velocity{X: -want * one}, v, "%+v", on)
	}
}

func TestSlidingReplacesEveryOtherLoss(t *testing.T) {
	v := c.Velocity{Y: 150 * one}
	SurfaceFriction(&v, c.Surface{Walking: true, Braking: true, Depth: 3, Sliding: true}, DefaultFriction(scale1024), sixteenth, scale1024)
	require.Equal(t, c.Velocity{Y: 150 * one * 15 / 16}, v)
}

func TestWalkingLeavesZOutOfTheSpeedButSlowsIt(t *testing.T) {
	v := c.Velocity{X: 50 * one, Z: 800 * one}
	SurfaceFriction(&v, c.Surface{Walking: true}, DefaultFriction(scale1024), sixteenth, scale1024)
	require.Equal(t, c.Velocity{X: 25 * one, Z: 400 * one}, v)
}

func TestFlightFriction(t *testing.T) {
	for from, want := range map[int32]int32{256 * one: 160 * one, 75 * one: 75 * one / 2, 30 * one: 0} {
		v := c.Velocity{Z: from}
		FlightFriction(&v, DefaultFriction(scale1024), sixteenth, scale1024)
		require.Equal(t, c.Velocity{Z: want}, v)
	}
}

func TestThePoliciesStopASlowBodyDifferently(t *testing.T) {
	surface, instant := c.Velocity{X: 500, Y: -500, Z: 500}, c.Timestep{Den: 1}
	flight := surface
	SurfaceFriction(&surface, c.Surface{}, DefaultFriction(scale1024), instant, scale1024)
	FlightFriction(&flight, DefaultFriction(scale1024), instant, scale1024)
	require.Equal(t, []c.Velocity{{Z: 500}, {}}, []c.Velocity{surface, flight})
}

func TestAGameCanChangeEachCoefficient(t *testing.T) {
	f := c.Friction{StopSpeed: 512 * one, Slide: 16 * one, Ground: one / 2, Water: one / 4, Brake: 2 * one, Float: 3 * one, Flight: 5 * one / 2}
	for on, want := range map[c.Surface]int32{
		{Walking: true}: 240, {Depth: 2}: 248, {Braking: true}: 224, {Floating: true}: 208, {Sliding: true}: 255,
	} {
		v := c.Velocity{X: 256 * one}
		SurfaceFriction(&v, on, f, sixteenth, scale1024)
		require.Equal(t, want*one, v.X, "%+v", on)
	}
	v := c.Velocity{X: 256 * one}
	FlightFriction(&v, f, sixteenth, scale1024)
	require.EqualValues(t, 216*one, v.X)
}

func TestFrictionWorksAtAnyScale(t *testing.T) {
	for _, scale := range []sim.Scale{1, 8, 16} {
		ground := c.Velocity{X: 256 << scale}
		air := ground
		SurfaceFriction(&ground, c.Surface{Walking: true}, DefaultFriction(scale), sixteenth, scale)
		FlightFriction(&air, DefaultFriction(scale), sixteenth, scale)
		require.Equal(t, []int32{192 << scale, 160 << scale}, []int32{ground.X, air.X})
	}
}

func TestAccelerate(t *testing.T) {
	thrust := DefaultThrust(320*one, scale1024)
	thrust.X = 127
	for from, want := range map[int32]int32{0: 160, -500: -340, 300: 320, 320: 320, 900: 900} {
		v := c.Velocity{X: from * one, Z: 7}
		Accelerate(&v, thrust, sixteenth, scale1024)
		require.Equal(t, c.Velocity{X: want * one, Z: 7}, v)
	}

	var v c.Velocity
	thrust.Gain = one / 2
	Accelerate(&v, thrust, sixteenth, scale1024)
	require.Equal(t, c.Velocity{X: 10 * one}, v)
}

func TestTheLargestAxisSetsTheSpeed(t *testing.T) {
	for command, want := range map[[3]int32]int32{{127, -127, 127}: 254, {0, 0, -127}: 254, {10, 50, -20}: 100, {1, 1, 0}: 2, {}: 0} {
		var v c.Velocity
		thrust := DefaultThrust(254*one, scale1024)
		thrust.X, thrust.Y, thrust.Z = command[0], command[1], command[2]
		Accelerate(&v, thrust, c.Timestep{Num: 1, Den: 1}, scale1024)
		require.InDelta(t, want*one, sim.Length(v.X, v.Y, v.Z), 3, command)
	}
}

func TestTravel(t *testing.T) {
	p := c.Position{X: 1, Y: 2, Z: 3}
	Travel(&p, c.Velocity{X: 165, Y: -165, Z: 32}, sixteenth)
	require.Equal(t, c.Position{X: 11, Y: -8, Z: 5}, p)
}
