package webpage_test

import (
	"encoding/json"
	"net/http/httptest"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/host/webpage"
	"github.com/tickproof/tickproof/internal/browser"
	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/world"
)

// TestScripts tries the page's modules by themselves, on a page that has no link.
func TestScripts(t *testing.T) {
	t.Parallel()
	page := browser.Open(t)
	server := httptest.NewServer(tinyOffering(t).module.Handler(webpage.Options{}))
	t.Cleanup(server.Close)
	page.Go(server.URL)
	page.WaitText("h1", "Open a link to play")
	tryPad(t, page)
	tryJournal(t, page)
}

func tryPad(t *testing.T, page *browser.Page) {
	page.Exec(`
		const [{ Stage }, { Pad }] = await Promise.all([import("/viewer/stage.js"), import("/play/pad.js")]);
		window.stage = new Stage(new AbortController().signal, { gestures: false });
		window.pad = Object.assign(new Pad(stage), { active: true });
		const tile = { x: 100, y: 20, of: "Tiles[3]", shapes: [{ kind: "box", at: [0, 0, 10, 10], color: "red" }] };
		stage.show({ view: { X: -40, Y: 0, W: 200, H: 100 }, figures: [tile] });
		document.querySelector("main").replaceChildren(stage.canvas);
		document.body.style.height = "5000px";`)
	page.Wait("stage.camera.width > 1")
	tap := func(keys ...string) { // Press would also type each, which a browser does not once keydown is prevented
		for _, key := range keys {
			page.Hold(key)
			page.Release(key)
		}
	}
	take := func() (pad world.Pad) {
		require.NoError(t, json.Unmarshal([]byte(browser.Eval[string](page, "pad.take()")), &pad))
		return pad
	}

	page.Exec(`addEventListener("keydown", (event) => (window.scrolls ||= !event.defaultPrevented))`)
	page.Hold("d")
	tap(" ", kb.ArrowDown, " ")
	require.False(t, browser.Eval[bool](page, "scrolls"))
	page.Press("q", chromedp.KeyModifiers(kb.ModifierCtrl))
	pad := take()
	require.Equal(t, []string{"KeyD", "Space", "ArrowDown", "Space"}, pad.Pressed)
	require.Equal(t, []string{"KeyD"}, pad.Held)
	require.Nil(t, pad.Pointer)
	pad = take()
	require.True(t, pad.Down("KeyD") && !pad.Tapped("KeyD"))
	page.Exec(`dispatchEvent(new Event("blur"))`)
	require.Empty(t, take().Held)

	page.Click("#theme")
	tap(" ")
	require.Equal(t, []string{"Space"}, take().Pressed, "a button that was clicked does not keep the keys")

	view := sim.Box{X: -40, W: 200, H: 100}
	clickScene(page, view, 105.5, 25.5, chromedp.ButtonRight)
	clickScene(page, view, -30.5, 80.5)
	pad = take()
	require.Equal(t, []world.Click{
		{Point: world.Point{X: 105, Y: 25}, Button: world.MouseRight, Of: "Tiles[3]"},
		{Point: world.Point{X: -31, Y: 80}, Button: world.MouseLeft},
	}, pad.Clicks)
	require.Equal(t, &world.Point{X: -31, Y: 80}, pad.Pointer)
	require.Empty(t, pad.Held)
	page.ClickAt(1, 1)
	require.Nil(t, take().Pointer)
}

// tryJournal writes more than a browser holds.
func tryJournal(t *testing.T, page *browser.Page) {
	page.Exec(`
		const { Journal } = await import("/play/journal.js");
		let time = 0;
		Date.now = () => ++time;
		window.lengths = () => ["old", "recent", "new"].map((name) => new Journal(name).read().length);
		for (const name of ["old", "recent", "new"]) {
			for (let entry = 0; entry < 20; entry++) new Journal(name).append("x".repeat(100_000));
		}`)
	require.Equal(t, []int{0, 2_000_000, 2_000_000}, browser.Eval[[]int](page, "lengths()"))
}
