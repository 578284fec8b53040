package dashboard_test

import (
	"fmt"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/games/duel"
	"github.com/tickproof/tickproof/internal/browser"
)

func (v *viewer) tick() int {
	v.t.Helper()
	v.settle()
	return browser.Eval[int](v.Page, `document.querySelector(".viewer-scrubber input").valueAsNumber`)
}

func TestViewerControlsTime(t *testing.T) {
	round := viewerPlay(t, &duel.Game, 0, 2, 1)
	last := len(round.transcript.Inputs)
	v := newViewer(t, round)

	// With no tick it plays, to the end, and can play again.
	v.visit(0, 0)
	v.Wait("told > 5")
	v.Press("+++")
	v.waitTick(last)
	v.WaitFor(`[aria-label="Play"]`)
	v.WaitText(".viewer-time", fmt.Sprintf("tick %d / %[1]d", last))
	v.Press("------ ")
	v.Wait("told < 100")
	v.button("Pause")
	paused := v.tick()
	require.Equal(t, paused, v.tick())

	// A step changes the picture, and a step back restores it.
	v.open(0, 200)
	before := v.picture()
	v.Press(kb.ArrowRight)
	v.waitTick(201)
	require.NotEqual(t, before, v.picture())
	v.Press(kb.ArrowLeft + kb.ArrowLeft)
	v.waitTick(199)
	v.button("Step forward")
	v.waitTick(200)
	require.Equal(t, before, v.picture())
	for _, step := range []struct {
		do   func()
		want int
	}{
		{func() { v.button("Step back") }, 199},
		{func() { v.Press(kb.End + kb.ArrowRight) }, last},
		{func() { v.Press(kb.Home + kb.ArrowLeft) }, 0},
		{func() { v.button("To the end") }, last},
		{func() { v.button("To the start") }, 0},
	} {
		step.do()
		v.waitTick(step.want)
		v.Wait(fmt.Sprint("told === ", step.want))
	}

	v.Click(".viewer-scrubber input")
	middle := v.tick()
	require.InDelta(t, last/2, middle, 3)
	v.Press(kb.ArrowRight)
	require.Equal(t, middle+1, v.tick(), "the focused scrubber steps once")

	// Speed, on a clock that gives each frame a tenth of a second.
	v.Exec(`const real = requestAnimationFrame; let now = 1e9, last;
		window.requestAnimationFrame = (f) => real((time) => {
			if (time !== last) now += 100;
			last = time;
			f(now);
			window.fakeFrames = (window.fakeFrames ?? 0) + 1;
		})`)
	v.Wait("window.fakeFrames > 2") // the jump to that clock is a long frame
	stride := func() int {
		v.Press(kb.Home)
		v.waitTick(0)
		v.Exec(`window.first = new Promise((done) => new MutationObserver(() => done(told))
			.observe(document.querySelector(".viewer"), { attributeFilter: ["data-tick"] }))`)
		v.button("Play")
		return browser.Eval[int](v.Page, "first")
	}
	require.Equal(t, 6, stride())
	v.button("Faster")
	v.WaitText(".viewer-speed", "2×")
	require.Equal(t, 12, stride())
	v.button("Slower")
	v.Press("-")
	v.WaitText(".viewer-speed", "0.5×")
	require.Equal(t, 3, stride())
}

func TestViewerLeavesOthersKeysAlone(t *testing.T) {
	v := newViewer(t, viewerPlay(t, &duel.Game, 0, 2, 1))
	v.open(0, 200)
	before := v.picture()
	for _, modifier := range []chromedp.Modifier{kb.ModifierCtrl, kb.ModifierAlt, kb.ModifierMeta} {
		v.Press("3", chromedp.KeyModifiers(modifier))
	}
	v.Focus("#field")
	v.Press("q3 " + kb.ArrowLeft + kb.Escape)
	require.Equal(t, "q3 ", browser.Eval[string](v.Page, "field.value"))
	require.Equal(t, before, v.picture())
	require.False(t, browser.Eval[bool](v.Page, "Boolean(window.left)"))

	v.Focus(`[aria-label="Step forward"]`)
	v.Press(" ")
	require.Equal(t, 201, v.tick(), "Space presses a focused button, and does not play")

	v.Press(kb.Escape)
	v.Wait("left")
	v.Exec("left = false")
	v.button("Leave")
	v.Wait("left")

	v.Exec("left = false; unmount()")
	v.Press(kb.Escape)
	require.False(t, browser.Eval[bool](v.Page, "left"))
	require.Zero(t, v.Count(".viewer"))
}

func TestViewerSaysWhatIsWrongAndTriesAgain(t *testing.T) {
	v := newViewer(t, viewerPlay(t, &duel.Game, 0, 2, 1))
	v.Allow("status of (404|502)")
	v.visit(1, 0)
	v.WaitText("[role=alert]", "there is no round <b>1")
	v.Press(kb.Escape)
	v.Wait("left")

	v.open(0, 500)
	v.down.Store(true)
	v.Press(kb.Home)
	v.WaitText("[role=alert]", "the server cannot be reached")
	v.down.Store(false)
	v.Click("[role=alert] button")
	v.Wait(`!document.querySelector("[role=alert]") && canvas()?.width > 300`)
	require.Equal(t, 500, v.tick(), "it goes on from the last tick shown")
	v.Press(kb.Home)
	v.waitTick(0)
}
