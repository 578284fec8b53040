package dashboard_test

import (
	"context"
	"fmt"
	"math"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/games/duel"
	"github.com/tickproof/tickproof/internal/browser"
)

// viewerTrees is the colour of the duel's trees, and of nothing else. They span the map, and never move.
const viewerTrees = "#2f2453"

func TestViewerZoomsAndPans(t *testing.T) {
	v := newViewer(t, viewerPlay(t, &duel.Game, 0, 2, 1))
	v.open(0, 200)
	home, whole := v.picture(), v.patch(viewerTrees)
	for presses := 1.0; presses <= 3; presses++ {
		v.Press("q")
		trees, factor := v.patch(viewerTrees), math.Pow(0.8, presses)
		require.InDelta(t, whole.W*factor, trees.W, 4)
		require.InDelta(t, whole.H*factor, trees.H, 4)
	}
	v.WaitText(".viewer-zoom", "51%")
	small := v.patch(viewerTrees)
	v.Press("E")
	require.InDelta(t, small.W*1.25, v.patch(viewerTrees).W, 4)
	v.button("Zoom out")
	require.InDelta(t, small.W, v.patch(viewerTrees).W, 1)

	movedBy := func(x, y float64) {
		t.Helper()
		trees := v.patch(viewerTrees)
		require.InDeltaSlice(t, []float64{x, y}, []float64{trees.X - small.X, trees.Y - small.Y}, 2)
	}
	v.Press("ds")
	movedBy(-48, -48)
	v.Press("aw")
	movedBy(0, 0)
	v.mouse(input.DispatchMouseEventTypeMousePressed, 300, 300, chromedp.ButtonLeft, chromedp.ClickCount(1))
	v.mouse(input.DispatchMouseEventTypeMouseMoved, 370, 270, chromedp.ButtonLeft)
	v.mouse(input.DispatchMouseEventTypeMouseReleased, 370, 270, chromedp.ButtonLeft, chromedp.ClickCount(1))
	movedBy(70, -30)
	v.Press("0")
	require.Equal(t, home, v.picture())
	v.button("Zoom in")
	v.WaitText(".viewer-zoom", "125%")
	require.NotEqual(t, home, v.picture())
	v.button("Reset the view")
	require.Equal(t, home, v.picture())

	// The pointer at an edge scrolls only between one F10 and the next.
	v.mouse(input.DispatchMouseEventTypeMouseMoved, 3, 250)
	require.Equal(t, home, v.picture())
	v.Press("qqq" + kb.F10)
	v.WaitFor(`[aria-label="Scroll at the edges"][aria-pressed="true"]`)
	v.Wait(fmt.Sprintf("patch(%q).X > %f", viewerTrees, small.X+30))
	v.Press(kb.F10 + "0")
	require.Equal(t, home, v.picture())
	v.button("Scroll at the edges")
	v.mouse(input.DispatchMouseEventTypeMouseMoved, 400, v.canvas().Height-3)
	v.Wait(fmt.Sprintf("patch(%q).Y < %f", viewerTrees, whole.Y-30))
}

func TestViewerDrawsGeometryAndPoints(t *testing.T) {
	round := viewerPlay(t, &duel.Game, 0, 2, 1)
	v := newViewer(t, round)
	v.open(0, 200)
	state := viewerState(t, round, 200)
	opaqueAt := func(x, y int32) bool {
		left, top := v.onCanvas(state, x, y)
		return browser.Eval[bool](v.Page, fmt.Sprintf(`canvas().getContext("2d").getImageData(%f, %f, 1, 1).data[3] > 0`, left, top))
	}
	positions := func() float64 {
		return v.patch(browser.Eval[string](v.Page,
			`Object.assign(new OffscreenCanvas(1, 1).getContext("2d"), { fillStyle: getComputedStyle(canvas()).caretColor }).fillStyle`)).Count
	}
	for _, mode := range []struct {
		key, label       string
		geometry, points bool
	}{{"1", "Geometry with points", true, true}, {"2", "Geometry only", true, false}, {"3", "Points only", false, true}} {
		v.Press(mode.key)
		v.WaitFor(`[aria-label="` + mode.label + `"][aria-pressed="true"]`)
		require.Equal(t, mode.geometry, v.patch(viewerTrees).Count > 0, mode.label)
		require.Equal(t, mode.points, positions() > 0, mode.label)
		byKey := v.picture()
		v.Press(map[string]string{"1": "2", "2": "3", "3": "1"}[mode.key])
		v.button(mode.label)
		require.Equal(t, byKey, v.picture(), mode.label)
	}
	platform, player := state.Terrain.Walls.All()[3], state.Players[1].Position
	require.True(t, opaqueAt(platform.Right(), platform.Bottom()), "a vertex")
	require.True(t, opaqueAt(player.X, player.Y), "a position")
	require.False(t, opaqueAt(platform.X+platform.W/2, platform.Bottom()), "an edge")

	light := v.picture()
	v.PreferDark(true)
	v.Wait(fmt.Sprint("picture() !== ", light))
}

func TestViewerFillsTheScreen(t *testing.T) {
	v := newViewer(t, viewerPlay(t, &duel.Game, 0, 2, 1))
	v.open(0, 200)
	const full, windowed = "document.fullscreenElement && canvas().width === innerWidth", "!document.fullscreenElement && canvas().width < innerWidth"
	v.Press(kb.F11)
	v.Wait(full)
	v.Press(kb.F11)
	v.Wait(windowed)
	v.button("Full screen")
	v.Wait(full)
	v.Press(kb.Escape)
	v.Wait(windowed)
	require.False(t, browser.Eval[bool](v.Page, "Boolean(window.left)"), "the first Esc only ends full screen")
}

func TestViewerOnAPhone(t *testing.T) {
	round := viewerPlay(t, &duel.Game, 0, 2, 1)
	v := newViewer(t, round)
	browser.Run(v.Page, chromedp.EmulateViewport(360, 740, chromedp.EmulateScale(3), chromedp.EmulateMobile, chromedp.EmulateTouch))
	v.open(0, 200)
	box := v.canvas()
	require.InDelta(t, 3*box.Width, browser.Eval[float64](v.Page, "canvas().width"), 1, "a pixel for each of the screen's")
	require.True(t, browser.Eval[bool](v.Page, `[...document.querySelectorAll(".viewer button")].every((b) => b.getBoundingClientRect().right <= 360)`))

	state := viewerState(t, round, 200)
	x, y := v.onCanvas(state, state.Pickups[3].X, state.Pickups[3].Y)
	touch := func(kind input.DispatchTouchEventType, xs ...float64) {
		points := []*input.TouchPoint{}
		for i, x := range xs {
			points = append(points, &input.TouchPoint{X: box.X + x, Y: box.Y + y, ID: new(float64(i))})
		}
		browser.Run(v.Page, chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
			_, err := chromedp.Call(ctx, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: kind, TouchPoints: points})
			return err
		}))
	}
	touch(input.DispatchTouchEventTypeTouchStart, x-3) // just beside it
	touch(input.DispatchTouchEventTypeTouchEnd)
	v.WaitText(".viewer-inspector h3", "Pickup 3")

	touch(input.DispatchTouchEventTypeTouchStart, 100, 160)
	touch(input.DispatchTouchEventTypeTouchMove, 100, 220)
	touch(input.DispatchTouchEventTypeTouchEnd)
	v.WaitText(".viewer-zoom", "200%")
}
