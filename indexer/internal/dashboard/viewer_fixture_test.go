package dashboard_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"sync/atomic"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"
	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/indexer/internal/dashboard"
	"github.com/tickproof/tickproof/indexer/internal/replay"
	"github.com/tickproof/tickproof/internal/browser"
	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

const viewerHTML = `<!doctype html><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<link rel="icon" href="icon.svg"><link rel="stylesheet" href="css/theme.css"><link rel="stylesheet" href="css/base.css">
<link rel="stylesheet" href="viewer/viewer.css"><script type="module" src="host.js"></script>
<div id="replay"></div><input id="field" aria-label="A field">`

// viewerScript mounts the viewer, and gives tests ways to read the canvas, in CSS pixels.
const viewerScript = `import { mountReplay } from "./viewer/replay.js";
const query = new URLSearchParams(location.search);
window.unmount = mountReplay(document.querySelector("#replay"), {
	url: "api/v1/matches/0x1/rounds/" + query.get("round") + "/replay", tick: Number(query.get("tick")),
	onTick: (tick) => (window.told = tick), onLeave: () => (window.left = true),
});
window.canvas = () => document.querySelector("canvas");
const pixels = () => new Uint32Array(canvas().getContext("2d").getImageData(0, 0, canvas().width, canvas().height).data.buffer);
window.picture = () => pixels().reduce((sum, pixel) => (sum * 31 + pixel) | 0, 0);
window.patch = (hex) => {
	const want = parseInt("ff" + hex.match(/\w\w/g).reverse().join(""), 16), all = pixels(), width = canvas().width;
	let [count, left, top, right, bottom] = [0, Infinity, Infinity, 0, 0];
	for (let i = all.indexOf(want); i >= 0; i = all.indexOf(want, i + 1), count++) {
		const x = i % width, y = (i - x) / width;
		left = Math.min(left, x), top = Math.min(top, y), right = Math.max(right, x + 1), bottom = y + 1;
	}
	const d = devicePixelRatio;
	return count ? { Count: count, X: (left + right) / 2 / d, Y: (top + bottom) / 2 / d, W: (right - left) / d, H: (bottom - top) / d } : {};
};`

// A viewerRound is a round that bots have played.
type viewerRound struct {
	game       world.Definition
	transcript *sim.Transcript
}

func viewerPlay(t *testing.T, game world.Definition, round, players int, seed uint32) viewerRound {
	setup, err := game.Setup(round)
	require.NoError(t, err)
	transcript, err := game.PlayBots(setup, players, seed, uint64(seed))
	require.NoError(t, err)
	return viewerRound{game, transcript}
}

// A viewer is a page with only the viewer on it, under the dashboard's policy and fed by the real routes.
type viewer struct {
	*browser.Page
	t    *testing.T
	url  string
	down atomic.Bool // whether the routes are out of order
}

func newViewer(t *testing.T, rounds ...viewerRound) *viewer {
	v := &viewer{t: t}
	routes := http.NewServeMux()
	replay.Register(humago.New(routes, huma.DefaultConfig("", "")),
		func(_ context.Context, _ terms.Felt, round int) (world.Definition, *sim.Transcript, error) {
			if round >= len(rounds) {
				return nil, nil, huma.Error404NotFound("there is no round <b>" + strconv.Itoa(round))
			}
			return rounds[round].game, rounds[round].transcript, nil
		})
	index := httptest.NewRecorder()
	dashboard.Handler().ServeHTTP(index, httptest.NewRequestWithContext(t.Context(), http.MethodGet, "/", nil))
	policy := index.Header().Get("Content-Security-Policy")
	require.NotEmpty(t, policy)

	mux := http.NewServeMux()
	mux.Handle("/", dashboard.Handler())
	mux.HandleFunc("/api/", func(w http.ResponseWriter, r *http.Request) {
		if v.down.Load() {
			http.Error(w, "down", http.StatusBadGateway)
			return
		}
		routes.ServeHTTP(w, r)
	})
	for path, file := range map[string][2]string{"/host": {"text/html", viewerHTML}, "/host.js": {"text/javascript", viewerScript}} {
		mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", file[0])
			w.Header().Set("Content-Security-Policy", policy)
			_, _ = io.WriteString(w, file[1]) // the browser may have closed
		})
	}
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	v.url, v.Page = server.URL, browser.Open(t)
	return v
}

func (v *viewer) visit(round, tick int) {
	v.t.Helper()
	v.Go(fmt.Sprintf("%s/host?round=%d&tick=%d", v.url, round, tick))
}

// open shows a round, paused at a tick after 0.
func (v *viewer) open(round, tick int) {
	v.t.Helper()
	v.visit(round, tick)
	v.waitTick(tick)
	v.settle()
}

func (v *viewer) waitTick(tick int) {
	v.t.Helper()
	v.WaitFor(fmt.Sprintf(`.viewer[data-tick="%d"]`, tick))
}

// settle waits until whatever has been done so far is painted.
func (v *viewer) settle() {
	v.t.Helper()
	v.Exec("for (let i = 0; i < 3; i++) await new Promise(requestAnimationFrame)")
}

func (v *viewer) button(label string) {
	v.t.Helper()
	v.Click(`.viewer button[aria-label="` + label + `"]`)
}

// picture returns a checksum of the canvas.
func (v *viewer) picture() int {
	v.t.Helper()
	v.settle()
	return browser.Eval[int](v.Page, "picture()")
}

// A viewerPatch is all the pixels of one colour: their number, and the middle and size of the box around them.
type viewerPatch struct{ Count, X, Y, W, H float64 }

func (v *viewer) patch(color string) viewerPatch {
	v.t.Helper()
	v.settle()
	return browser.Eval[viewerPatch](v.Page, "patch("+browser.Quote(color)+")")
}

// canvas returns the canvas's top left corner in the window, and its size.
func (v *viewer) canvas() (box struct{ X, Y, Width, Height float64 }) {
	v.t.Helper()
	return browser.Eval[struct{ X, Y, Width, Height float64 }](v.Page,
		"(({ x, y, width, height }) => ({ X: x, Y: y, Width: width, Height: height }))(canvas().getBoundingClientRect())")
}

// mouse acts at a point of the canvas.
func (v *viewer) mouse(event input.DispatchMouseEventType, x, y float64, options ...chromedp.MouseOption) {
	v.t.Helper()
	box := v.canvas()
	browser.Run(v.Page, chromedp.MouseEvent(event, box.X+x, box.Y+y, options...))
}

func (v *viewer) clickAt(x, y float64) {
	v.t.Helper()
	box := v.canvas()
	browser.Run(v.Page, chromedp.MouseClickXY(box.X+x, box.Y+y))
}
