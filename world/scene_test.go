package world_test

import (
	"encoding/json"
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/world"
)

func ExampleScene() {
	scene := world.Scene{View: sim.Box{W: 320, H: 180}}
	ball := scene.Add(world.Figure{X: 40, Y: 90, Of: "Balls[0]"})
	ball.Circle("tomato", 0, 0, 8)

	data, _ := json.Marshal(scene.Figures)
	fmt.Println(string(data))
	// Output: [{"x":40,"y":90,"of":"Balls[0]","shapes":[{"kind":"circle","at":[0,0,8],"color":"tomato"}]}]
}

func TestABarIsFilledInProportion(t *testing.T) {
	for _, c := range []struct{ value, full, want int32 }{
		{50, 100, 15}, {1, 100, 1}, {200, 100, 30}, {math.MaxInt32, math.MaxInt32, 30}, {0, 100, 0}, {-5, 100, 0}, {5, 0, 0},
	} {
		var f world.Figure
		f.Bar("red", 0, 0, 30, 4, c.value, c.full)
		filled := int32(0)
		for _, shape := range f.Shapes[1:] {
			filled += shape.At[2]
		}
		require.Equal(t, c.want, filled, "%d of %d", c.value, c.full)
	}
}

func TestDrawCannotChangeTheRound(t *testing.T) {
	type input struct{ Go bool }
	type player struct{ Input input }
	type state struct {
		Players [1]player
		Round   world.Round
	}
	blind := &world.Game[state, struct{}, input]{Name: "blind"}
	m, err := blind.Boot(nil, 1, 0)
	require.NoError(t, err)
	_, drawn := m.Scene()
	require.False(t, drawn)

	careless := &world.Game[state, struct{}, input]{Name: "careless", Draw: func(s *state) world.Scene {
		s.Round.Over = true
		return world.Scene{Rate: 5}
	}}
	m, err = careless.Boot(nil, 1, 0)
	require.NoError(t, err)
	scene, drawn := m.Scene()
	require.True(t, drawn)
	require.Equal(t, 5, scene.Rate)
	require.False(t, m.Round().Over)
}
