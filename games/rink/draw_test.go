package rink

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/world"
)

func figureOf(scene world.Scene, path string) *world.Figure {
	for _, f := range scene.Figures {
		if f.Of == path {
			return f
		}
	}
	return nil
}

func TestAHopIsDrawnAsHeightOverAShadow(t *testing.T) {
	s := newScene(t, 2)
	before := figureOf(draw(s.State), "Skaters[0]")
	s.run(16, hopping)
	after := figureOf(draw(s.State), "Skaters[0]")
	require.Equal(t, [3]int32{before.X, before.Y, 34 * unit}, [3]int32{after.X, after.Y, after.Z})
	require.Positive(t, after.Shadow)
}

func TestEveryTickOfAFullRinkIsDrawn(t *testing.T) {
	transcript, err := Game.PlayBots(nil, 8, 1, 1)
	require.NoError(t, err)
	snowballs := 0
	_, err = world.Replay(&Game, transcript, func(m world.Machine) error {
		scene, _ := m.Scene()
		for _, path := range []string{"Skaters[7]", "Sweepers[0]", "Drones[0]"} {
			require.NotNil(t, figureOf(scene, path), path)
		}
		if figureOf(scene, "Snowballs[0]") != nil {
			snowballs++
		}
		return nil
	})
	require.NoError(t, err)
	require.Positive(t, snowballs)
}
