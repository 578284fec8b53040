package duel

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	c "github.com/tickproof/tickproof/components"
	"github.com/tickproof/tickproof/world"
)

func holding(keys ...string) world.Pad { return world.Pad{Held: keys} }

// beside returns a place some pixels from the middle of player 1.
func beside(s *State, dx, dy int32) *world.Point {
	at := centre(s.Players[1].Position, s.Players[1].Size)
	return &world.Point{X: at.x + dx*px, Y: at.y + dy*px}
}

func startOfRound(t *testing.T) *State {
	play, err := Game.NewPlay(nil, 2, 1)
	require.NoError(t, err)
	return &play.State
}

func TestKeysRunJumpAimAndShoot(t *testing.T) {
	s := startOfRound(t)
	for want, keys := range map[c.Input][]string{
		{}: {"KeyZ"},
		{Buttons: c.Buttons{Left: true}, AimX: -1}: {"KeyA", "ArrowLeft"},
		{Buttons: c.Buttons{Right: true}, AimX: 1}: {"KeyD", "ArrowRight"},
		{Buttons: c.Buttons{Jump: true}}:           {"KeyW", "ArrowUp", "Space"},
		{Buttons: c.Buttons{Shoot: true}}:          {"KeyF", "KeyJ", world.MouseLeft},
		{AimY: -1}:                                 {"KeyE", "KeyI"},
		{AimY: 1}:                                  {"KeyS", "KeyK", "ArrowDown"},
	} {
		for _, key := range keys {
			require.Equal(t, want, newControls(1).Read(s, holding(key)), "holding %s", key)
			require.Equal(t, want, newControls(1).Read(s, world.Pad{Pressed: []string{key}}), "tapping %s", key)
		}
	}
}

func TestThePointerAimsInTheNearestOfEightDirections(t *testing.T) {
	s := startOfRound(t)
	for at, want := range map[world.Point][2]int8{
		*beside(s, 100, 40): {1, 0}, *beside(s, 100, 43): {1, 1}, *beside(s, 43, 100): {1, 1}, *beside(s, 40, 100): {0, 1},
		*beside(s, -100, 0): {-1, 0}, *beside(s, 0, -100): {0, -1}, *beside(s, 0, 0): {0, 0},
		{X: math.MinInt32, Y: math.MinInt32}: {-1, -1},
	} {
		in := newControls(1).Read(s, world.Pad{Pointer: &at})
		require.Equal(t, want, [2]int8{in.AimX, in.AimY}, "%v", at)
	}
	touch := world.Pad{Clicks: []world.Click{{Point: *beside(s, 0, -50), Button: world.MouseLeft}}}
	require.Equal(t, c.Input{Buttons: c.Buttons{Shoot: true}, AimY: -1}, newControls(1).Read(s, touch))
}

func TestTheAimFollowsWhicheverWasUsedLast(t *testing.T) {
	s, controls := startOfRound(t), newControls(1)
	aim := func(pointer *world.Point, keys ...string) int8 {
		return controls.Read(s, world.Pad{Pointer: pointer, Held: append(keys, "KeyD")}).AimX
	}
	left := beside(s, -100, 0)
	require.EqualValues(t, -1, aim(left))
	require.EqualValues(t, -1, aim(left), "running does not take the aim from the pointer")
	require.EqualValues(t, 1, aim(left, "KeyF"))
	require.EqualValues(t, 1, aim(left), "a pointer at rest does not take it back")
	require.EqualValues(t, -1, aim(left, world.MouseLeft))
	require.EqualValues(t, 1, aim(nil), "the pointer has left the scene")
	require.EqualValues(t, -1, aim(beside(s, -101, 0)))
}

func TestAPersonIsShownTheirOwnBird(t *testing.T) {
	s := startOfRound(t)
	var scene world.Scene
	newControls(1).Draw(s, world.Pad{}, &scene)
	require.Len(t, scene.Figures, 1)
	require.Equal(t, beside(s, 0, 0).X, scene.Figures[0].X)
	require.Less(t, scene.Figures[0].Y, s.Players[1].Position.Y)
}
