package circuits_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/circuits"
	"github.com/tickproof/tickproof/circuits/internal/testgames/flawed"
	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/world"
)

func drawLock(of string) func(*flawed.State) world.Scene {
	return func(*flawed.State) world.Scene {
		return world.Scene{View: sim.Box{W: 40, H: 40}, Figures: []*world.Figure{{Of: of}, {}}}
	}
}

func TestCheckTriesDrawAndControls(t *testing.T) {
	type controls = world.Controls[flawed.State, flawed.Input]
	sound := drawLock("Players[0].Lock")
	turnTo := func(_ *flawed.State, pad world.Pad) (in flawed.Input) { // legal only inside the view
		for _, click := range pad.Clicks {
			in.Turn = int8(click.X / 10)
		}
		return in
	}
	addButton := func(_ *flawed.State, _ world.Pad, scene *world.Scene) { scene.Add(world.Figure{Of: "reset"}) }
	pressButton := func(_ *flawed.State, pad world.Pad) flawed.Input {
		if len(pad.Clicks) > 0 && pad.Clicks[0].Of == "reset" {
			panic("no such thing")
		}
		return flawed.Input{}
	}
	lastTickPanics := func(s *flawed.State) world.Scene {
		if s.Round.Over {
			panic(fmt.Sprint("over at ", s.Round.Tick))
		}
		return sound(s)
	}
	for _, c := range []struct {
		draw     func(*flawed.State) world.Scene
		controls controls
		want     string
	}{
		{draw: drawLock("Player[0]"), want: `tick 0 .*: a figure's Of is "Player\[0\]", which is no part of the state, as "Players\[0\]" is; mend the game's Draw$`},
		{draw: func(*flawed.State) world.Scene { return world.Scene{} }, want: `View is 0 by 0, so nothing shows; mend the game's Draw$`},
		{draw: lastTickPanics, want: `tick 40 .*check_screen_test.go:\d+: panic: over at 40; mend the game's Draw$`},
		{sound, controls{Read: turnTo}, `player \d, with the pad .*"clicks":\[{"x":[45]\d,.*: turn [45] is outside -3..3; mend the game's Controls$`},
		{sound, controls{Read: pressButton, Draw: addButton}, `"of":"reset".*check_screen_test.go:\d+: panic: no such thing; mend the game's Controls$`},
	} {
		game := flawed.Game(flawed.Sound)
		game.Draw, game.Controls = c.draw, func(int) controls { return c.controls }
		_, err := circuits.NewProgram(game, nil).Check(t.Context(), circuits.CheckOptions{})
		require.Regexp(t, c.want, err)
	}

	game := flawed.Game(flawed.Pick)
	game.Draw = drawLock("Player[0]")
	report, err := circuits.NewProgram(game, nil).Check(t.Context(), circuits.CheckOptions{})
	require.NoError(t, err)
	require.NotNil(t, report.Fault, "a fault in the rules comes first")
}
