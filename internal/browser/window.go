package browser

import (
	"context"
	"os"
	"path/filepath"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/require"
)

// Hold puts a key down, and keeps it there. It is a character, or one of chromedp's package kb.
func (p *Page) Hold(key string) {
	p.t.Helper()
	call(p, input.DispatchKeyEvent, *kb.Encode([]rune(key)[0])[0])
}

// Release lets go of a key.
func (p *Page) Release(key string) {
	p.t.Helper()
	events := kb.Encode([]rune(key)[0])
	call(p, input.DispatchKeyEvent, *events[len(events)-1])
}

// ClickAt clicks a place in the window with the mouse.
func (p *Page) ClickAt(x, y float64, options ...chromedp.MouseOption) {
	p.t.Helper()
	Run(p, chromedp.MouseClickXY(x, y, options...))
}

// Reload loads the page again.
func (p *Page) Reload() {
	p.t.Helper()
	Run(p, chromedp.Reload())
}

// Hide minimises the page's window, so that it gets no animation frames.
func (p *Page) Hide() {
	p.t.Helper()
	window := call(p, cdpbrowser.GetWindowForTarget, cdpbrowser.GetWindowForTargetParams{})
	call(p, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{})
	call(p, cdpbrowser.SetWindowBounds, cdpbrowser.SetWindowBoundsParams{
		WindowID: window.WindowID, Bounds: &cdpbrowser.Bounds{WindowState: cdpbrowser.WindowStateMinimized},
	})
	p.Wait("document.hidden")
}

// Download clicks an element, waits for the file of that name which it saves, and returns the file's path.
func (p *Page) Download(selector, name string) string {
	p.t.Helper()
	folder := p.t.TempDir()
	call(p, cdpbrowser.SetDownloadBehavior, cdpbrowser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: folder})
	p.Click(selector)
	path := filepath.Join(folder, name)
	require.Eventually(p.t, func() bool {
		info, err := os.Stat(path)
		return err == nil && info.Size() > 0
	}, patience, 20*time.Millisecond, "the download of %s", name)
	return path
}

func call[P, R any](p *Page, command cdp.Command[P, R], params P) R {
	p.t.Helper()
	var result R
	Run(p, chromedp.Func(func(ctx context.Context, _ *chromedp.Target) (err error) {
		result, err = chromedp.Call(ctx, command, params)
		return err
	}))
	return result
}
