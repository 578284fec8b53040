package world_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/world"
)

func ExampleControls() {
	game := race(func(g *raceGame) {
		g.Controls = func(int) world.Controls[State, Input] {
			return world.Controls[State, Input]{
				Help: []world.Hint{{Keys: "Space or click", Does: "run"}},
				Read: func(_ *State, pad world.Pad) (in Input) {
					if pad.Down("Space", world.MouseLeft) {
						in.Stride = 3
					}
					return in
				},
			}
		}
	})
	controller, _ := must(game.Boot(nil, 2, 0)).Controls(0)
	fmt.Println(controller.Read(world.Pad{Pressed: []string{"Space"}})) // and let go before the tick
	fmt.Println(controller.Read(world.Pad{}))
	// Output:
	// [3] <nil>
	// [0] <nil>
}

func TestAPadFromAPage(t *testing.T) {
	var pad world.Pad
	require.NoError(t, json.Unmarshal([]byte(
		`{"held":["KeyA"],"pressed":["Space"],"pointer":{"x":1,"y":2},"clicks":[{"x":3,"y":4,"button":"MouseRight","of":"Units[1]"}]}`), &pad))
	require.Equal(t, "Units[1]", pad.Clicks[0].Of)
	for key, want := range map[string][2]bool{
		"KeyA": {true, false}, "Space": {true, true}, world.MouseRight: {true, true}, world.MouseLeft: {false, false},
	} {
		require.Equal(t, want, [2]bool{pad.Down("KeyZ", key), pad.Tapped("KeyZ", key)}, key)
	}

	target := func() string { return fmt.Sprint(pad.Target()) }
	require.Equal(t, "{1 2} true", target())
	pad.Pointer = nil
	require.Equal(t, "{3 4} true", target())
	pad.Clicks = nil
	require.Equal(t, "{0 0} false", target())
}

func TestOppositeKeysCancel(t *testing.T) {
	axis := world.Axis[int8]
	require.Equal(t, []int8{0, -1, 1, 0}, []int8{axis(false, false), axis(true, false), axis(false, true), axis(true, true)})
}

func TestAControllerWatchesItsRoundAndCannotChangeIt(t *testing.T) {
	m := must(race(func(g *raceGame) {
		g.Controls = func(seat int) world.Controls[State, Input] {
			return world.Controls[State, Input]{
				Read: func(s *State, _ world.Pad) Input {
					s.Round.Over = true
					return Input{Stride: s.Runners[seat].X}
				},
				Draw: func(s *State, _ world.Pad, scene *world.Scene) {
					s.Round.Over = true
					scene.Add(world.Figure{X: s.Runners[seat].X})
				},
			}
		}
	}).Boot(nil, 2, 0))
	start := m.Clone()
	controller, ok := m.Controls(1)
	require.True(t, ok)

	m.Step([]int64{0, 2, 0})
	require.Equal(t, []int64{2}, must(controller.Read(world.Pad{})))
	m.Step([]int64{0, 2, 0})
	require.EqualError(t, errOf(controller.Read(world.Pad{})), "stride 4 is outside 0..3")
	var scene world.Scene
	controller.Draw(world.Pad{}, &scene)
	require.EqualValues(t, 4, scene.Figures[0].X)
	require.False(t, m.Round().Over)

	m.Restore(start)
	require.Equal(t, []int64{0}, must(controller.Read(world.Pad{})))
}

func TestOnlyATakenSeatOfAGameWithControlsHasAController(t *testing.T) {
	controller := func(controls func(int) world.Controls[State, Input], seat int) (world.Controller, bool) {
		return must(race(func(g *raceGame) { g.Controls = controls }).Boot(nil, 2, 0)).Controls(seat)
	}
	onlyFirst := func(seat int) (c world.Controls[State, Input]) {
		if seat != 1 {
			c.Read = func(*State, world.Pad) Input { return Input{} }
		}
		return c
	}
	_, ok := controller(nil, 0)
	require.False(t, ok)
	for _, seat := range []int{-1, 1, 2} {
		_, ok := controller(onlyFirst, seat)
		require.False(t, ok, seat)
	}
	c, ok := controller(onlyFirst, 0)
	require.True(t, ok)
	require.NotPanics(t, func() { c.Draw(world.Pad{}, &world.Scene{}) }, "the game has no Draw of its own")
}

func TestRateIsTheScenesOr60(t *testing.T) {
	require.Equal(t, 60, world.Rate(must(Race.Boot(nil, 2, 0))))
	for rate, want := range map[int]int{0: 60, -1: 60, 2: 2} {
		game := race(func(g *raceGame) { g.Draw = func(*State) world.Scene { return world.Scene{Rate: rate} } })
		require.Equal(t, want, world.Rate(must(game.Boot(nil, 2, 0))))
	}
}
