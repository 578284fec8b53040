package browser

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"
)

// Go loads a URL afresh, even if only its fragment is new. Its host becomes the only one that the page may ask.
func (p *Page) Go(address string) {
	p.t.Helper()
	parsed, err := url.Parse(address)
	require.NoError(p.t, err)
	Run(p, chromedp.Navigate("about:blank"))
	p.mu.Lock()
	p.host = parsed.Host
	p.mu.Unlock()
	Run(p, chromedp.Navigate(address))
}

// Eval returns the value of a JavaScript expression, awaiting it if it is a promise.
func Eval[T any](p *Page, expression string) T {
	p.t.Helper()
	return Run(p, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
}

// Exec runs JavaScript for its effect.
func (p *Page) Exec(script string) {
	p.t.Helper()
	Eval[bool](p, "(async () => {"+script+"\nreturn true })()")
}

// Wait waits until a JavaScript expression is truthy. One that throws is not yet.
func (p *Page) Wait(expression string) {
	p.t.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(20 * time.Millisecond) {
		holds, err := try(p, chromedp.Evaluate[bool]("Boolean("+expression+")"))
		if holds {
			return
		}
		if time.Now().After(deadline) {
			text, _ := try(p, chromedp.Evaluate[string]("location.href + '\\n' + document.body.innerText"))
			p.t.Fatalf("never true: %s\nlast error: %v\nthe page: %.3000s", expression, err, text)
		}
	}
}

// WaitFor waits until an element matches a CSS selector.
func (p *Page) WaitFor(selector string) {
	p.t.Helper()
	p.Wait(query(selector))
}

// WaitText waits until an element that matches a selector contains some text.
func (p *Page) WaitText(selector, text string) {
	p.t.Helper()
	p.Wait(fmt.Sprintf("[...document.querySelectorAll(%s)].some(e => e.textContent.includes(%s))", Quote(selector), Quote(text)))
}

// Text waits for an element, and returns its text.
func (p *Page) Text(selector string) string {
	p.t.Helper()
	p.WaitFor(selector)
	return Eval[string](p, query(selector)+".textContent")
}

// Count returns how many elements match a selector now.
func (p *Page) Count(selector string) int {
	p.t.Helper()
	return Eval[int](p, "document.querySelectorAll("+Quote(selector)+").length")
}

// Click waits for an element, scrolls to it, and clicks its middle with the mouse.
func (p *Page) Click(selector string) {
	p.t.Helper()
	p.WaitFor(selector)
	at := Eval[[2]float64](p, `(e => {
		e.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
		const box = e.getClientRects()[0];
		return [box.x + box.width / 2, box.y + box.height / 2];
	})(`+query(selector)+")")
	Run(p, chromedp.MouseClickXY(at[0], at[1]))
}

// Focus waits for an element, and focuses it.
func (p *Page) Focus(selector string) {
	p.t.Helper()
	p.WaitFor(selector)
	p.Exec(query(selector) + ".focus()")
}

// Press types text, or keys of chromedp's package kb, such as kb.Tab.
func (p *Page) Press(keys string, options ...chromedp.KeyOption) {
	p.t.Helper()
	Run(p, chromedp.KeyEvent(keys, options...))
}

// Resize sets the window's size in CSS pixels.
func (p *Page) Resize(width, height int64) {
	p.t.Helper()
	Run(p, chromedp.EmulateViewport(width, height))
}

// PreferDark sets the colour scheme that the system asks for.
func (p *Page) PreferDark(dark bool) {
	p.t.Helper()
	scheme := &emulation.MediaFeature{Name: "prefers-color-scheme", Value: "light"}
	if dark {
		scheme.Value = "dark"
	}
	Run(p, chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		_, err := chromedp.Call(ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{scheme}})
		return err
	}))
}

// Screenshot saves the whole page as NAME.png in the folder that TICKPROOF_SCREENSHOTS names, if it is set.
func (p *Page) Screenshot(name string) {
	p.t.Helper()
	folder := os.Getenv("TICKPROOF_SCREENSHOTS")
	if folder == "" {
		return
	}
	require.NoError(p.t, os.MkdirAll(folder, 0o755))
	require.NoError(p.t, os.WriteFile(filepath.Join(folder, name+".png"), Run(p, chromedp.FullScreenshot(100)), 0o644))
}

// Quote writes text as a JavaScript string.
func Quote(text string) string {
	quoted, _ := json.Marshal(text) // a string always encodes
	return string(quoted)
}

func query(selector string) string { return "document.querySelector(" + Quote(selector) + ")" }
