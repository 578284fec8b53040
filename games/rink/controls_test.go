package rink

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/world"
)

func holding(keys ...string) world.Pad { return world.Pad{Held: keys} }

func TestKeysSkateHopAndBrake(t *testing.T) {
	s := newScene(t, 2)
	for want, keys := range map[Input][]string{
		{X: -127}: {"KeyA", "ArrowLeft"}, {X: 127}: {"KeyD", "ArrowRight"},
		{Y: -127}: {"KeyW", "ArrowUp"}, {Y: 127}: {"KeyS", "ArrowDown"},
		hopping: {"Space"}, braking: {"KeyE", "KeyK", world.MouseRight},
	} {
		for _, key := range keys {
			require.Equal(t, want, newControls(0).Read(s.State, holding(key)), key)
		}
	}
}

func TestAClickOnASkaterKnocksItDownWhileTheThrowerSkatesAway(t *testing.T) {
	s, controls := newScene(t, 2), newControls(1)
	target := figureOf(draw(s.State), "Skaters[0]")
	pad := world.Pad{Held: []string{"KeyD", world.MouseLeft}, Pointer: &world.Point{X: target.X, Y: target.Y - 16*unit}}
	for range 20 {
		s.run(1, Input{}, controls.Read(s.State, pad))
	}
	require.Equal(t, []int32{0, 1}, s.scores())
	require.Positive(t, s.Skaters[1].Velocity.X)
}

func TestAKeyThrowsTheWayTheSkaterLastSteered(t *testing.T) {
	s, controls := newScene(t, 2), newControls(0)
	first := controls.Read(s.State, holding("KeyF"))
	require.True(t, first.Throw)
	require.EqualValues(t, 127, first.X, "toward the centre")

	controls.Read(s.State, holding("KeyW"))
	require.Equal(t, Input{Buttons: Buttons{Throw: true}, Y: -127}, controls.Read(s.State, holding("KeyJ")))
}

func TestAPointerFarOffTheRinkIsStillALegalThrow(t *testing.T) {
	pad := world.Pad{Held: []string{world.MouseLeft}, Pointer: &world.Point{X: math.MinInt32, Y: math.MaxInt32}}
	s := newScene(t, 2)
	in := newControls(0).Read(s.State, pad)
	require.True(t, in.X < -100 && in.Y > 100, "%+v", in)
	s.run(1, in)
}

func TestAPersonIsShownTheirOwnSkater(t *testing.T) {
	s := newScene(t, 3)
	var marks world.Scene
	newControls(2).Draw(s.State, world.Pad{}, &marks)
	require.Len(t, marks.Figures, 1)
	require.Equal(t, figureOf(draw(s.State), "Skaters[2]").X, marks.Figures[0].X)
}
