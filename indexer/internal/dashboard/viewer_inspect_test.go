package dashboard_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/require"

	starter "github.com/tickproof/tickproof/examples/starter/game"
	"github.com/tickproof/tickproof/games/duel"
	"github.com/tickproof/tickproof/internal/browser"
	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/world"
)

// viewerState plays a duel natively, to a tick.
func viewerState(t *testing.T, round viewerRound, tick int) *duel.State {
	state, inputs, err := duel.Game.Decode(round.transcript)
	require.NoError(t, err)
	for _, in := range inputs[:tick] {
		state.Step(in)
	}
	return state
}

// onCanvas returns where a point of a duel is, before any zoom.
func (v *viewer) onCanvas(s *duel.State, x, y int32) (left, top float64) {
	box, w, h := v.canvas(), float64(s.Terrain.Width), float64(s.Terrain.Height)
	scale := min(box.Width/w, box.Height/h)
	return box.Width/2 + (float64(x)-w/2)*scale, box.Height/2 + (float64(y)-h/2)*scale
}

// inspected waits until the panel shows a part at a tick, and returns its values by path.
func (v *viewer) inspected(of string, tick int) map[string]string {
	v.t.Helper()
	v.Wait(`document.querySelector(".viewer-note").textContent === ` + browser.Quote(fmt.Sprintf("%s at tick %d", of, tick)))
	return browser.Eval[map[string]string](v.Page,
		`Object.fromEntries([...document.querySelectorAll(".viewer-values tr[title]")].map((row) => [row.title, row.lastChild.textContent]))`)
}

func TestViewerInspectsTheNativeState(t *testing.T) {
	round, board := viewerPlay(t, &duel.Game, 0, 2, 1), viewerPlay(t, &starter.Game, 0, 2, 1)
	v := newViewer(t, round, board)
	v.open(0, 200)
	state, unmarked := viewerState(t, round, 200), v.picture()
	p := state.Players[1]
	v.clickAt(v.onCanvas(state, p.Position.X+p.W/2, p.Position.Y+p.H/2))
	for tick := 200; tick < 203; tick++ {
		p := viewerState(t, round, tick).Players[1]
		require.Subset(t, v.inspected("Players[1]", tick), map[string]string{
			"Players[1].Position.X": fmt.Sprint(p.Position.X), "Players[1].Velocity.Y": fmt.Sprint(p.Velocity.Y),
			"Players[1].Health.Points": fmt.Sprint(p.Health.Points), "Players[1].Footing.Grounded": fmt.Sprint(p.Grounded),
		})
		if tick == 200 {
			require.NotEqual(t, unmarked, v.picture(), "the selection is marked")
		}
		v.Press(kb.ArrowRight)
	}
	v.clickAt(v.onCanvas(state, state.Terrain.Width/4, state.Terrain.Height/4))
	v.WaitText(".viewer-note", "Click something")

	v.Press("n")
	v.inspected("Pickups[0]", 203)
	v.Press("nnp")
	v.inspected("Pickups[1]", 203)
	v.Focus(".viewer-entities button")
	v.Press(kb.Tab + kb.Tab + kb.Enter)
	v.inspected("Pickups[2]", 203)

	// A shot is followed when an older one goes and its index changes, and then until it goes itself.
	tick, serial := viewerShift(t, round)
	v.open(0, tick)
	v.Exec(fmt.Sprintf(`[...document.querySelectorAll(".viewer-entities button")].find((b) => /^(Bullet|Pellet|Slug|Rocket) %d$/.test(b.textContent)).click()`, serial))
	require.Equal(t, fmt.Sprint(serial), v.inspected("Shots[1]", tick)["Shots[1].Bullet.Serial"])
	v.Press(kb.ArrowRight)
	require.Equal(t, fmt.Sprint(serial), v.inspected("Shots[0]", tick+1)["Shots[0].Bullet.Serial"])
	v.Press(kb.End)
	v.WaitText(".viewer-note", "Not in the scene")

	// A tile, just below and right of the board's middle.
	final, inputs, err := starter.Game.Decode(board.transcript)
	require.NoError(t, err)
	for _, in := range inputs {
		final.Step(in)
	}
	v.open(1, len(inputs))
	box := v.canvas()
	v.clickAt(box.Width/2+8, box.Height/2+box.Height*0.12)
	require.Equal(t, map[string]string{"Board.Heights[2][2]": fmt.Sprint(final.Board.Heights[2][2])}, v.inspected("Board.Heights[2][2]", len(inputs)))
}

// viewerShift finds a tick after which the second shot in flight becomes the first.
func viewerShift(t *testing.T, round viewerRound) (tick int, serial int32) {
	state, inputs, err := duel.Game.Decode(round.transcript)
	require.NoError(t, err)
	for tick, in := range inputs {
		before := state.Shots
		if state.Step(in); before.Len() > 1 && state.Shots.Len() > 0 && state.Shots.At(0).Serial == before.At(1).Serial {
			return tick, before.At(1).Serial
		}
	}
	require.Fail(t, "no shot outlives an older one; play another round")
	return 0, 0
}

func TestViewerTakesAScenesTextAsTextAndItsHeightAsAFloat(t *testing.T) {
	const markup = `<img src=x onerror="window.ran=true">`
	type (
		pad    struct{ Push bool }
		serial struct{ Number int64 }
		player struct {
			Pad    pad
			Serial serial
		}
		state struct {
			Players [1]player
			Round   world.Round
		}
	)
	game := &world.Game[state, struct{}, pad]{
		Name:  "odd",
		Start: func(s *state, _ *struct{}) { s.Players[0].Serial.Number = math.MaxInt64 / 4 },
		Draw: func(s *state) world.Scene {
			scene := world.Scene{View: sim.Box{W: 16 << 16, H: 9 << 16}, Backdrop: "white"}
			// The height is a quarter of a unit for each tick.
			scene.Add(world.Figure{X: 8 << 16, Y: 6 << 16, Z: s.Round.Tick << 14, Unit: 1 << 16, Of: "Players[0]", Name: markup}).Box("#123456", 0, 0, 1, 1)
			odd := scene.Add(world.Figure{Pin: world.PinTop})
			odd.Text("#654321", 0, 30, 24, markup)
			odd.Circle(markup, 0, 80, -9).Blend("url(x)")
			odd.Polygon("red").Blend("blue")
			odd.Box("red", 0, 0, -4, -4).Round(-1)
			return scene
		},
	}
	v := newViewer(t, viewerRound{game, &sim.Transcript{Game: "odd", Inputs: [][][]int64{{nil}, {nil}}}})
	v.open(0, 1)
	require.Greater(t, v.patch("#654321").W, 400.0, "the whole label is painted")
	require.Positive(t, v.patch("#ff00ff").Count, "an unknown colour stands out")
	low := v.patch("#123456")
	require.InDelta(t, low.W, low.H, 1)
	v.Press(kb.ArrowRight)
	v.waitTick(2)
	require.InDelta(t, low.Y-low.H/4, v.patch("#123456").Y, 1.5)

	v.Press("n")
	require.Equal(t, fmt.Sprint(math.MaxInt64/4), v.inspected("Players[0]", 2)["Players[0].Serial.Number"])
	require.Equal(t, markup, v.Text(".viewer-inspector h3"))
	require.Equal(t, markup, v.Text(".viewer-entities button"))
	require.Zero(t, v.Count("img"))
	require.False(t, browser.Eval[bool](v.Page, "Boolean(window.ran)"))
}
