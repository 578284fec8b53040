// Package browser drives a headless Chromium, for tests of the embedded pages.
//
// [Open] starts one. A [Page] fails its test if it logs an error, breaks its Content-Security-Policy
// or asks another host for anything. Its methods wait for conditions, and never for a fixed time.
package browser

import (
	"context"
	"net/url"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// patience is how long one step may take on a busy machine.
const patience = time.Minute

// LAN is a name for 127.0.0.1 at which, as at an address on a LAN, a page is not in a secure context.
const LAN = "lan.test"

// A Page is a tab of a browser that closes when its test ends.
type Page struct {
	t   testing.TB
	ctx context.Context

	mu       sync.Mutex
	host     string // of the last URL given to Go
	problems []string
	allowed  []*regexp.Regexp
}

// Open starts the Chromium on PATH with a light window of 1280 by 800 pixels.
// If there is none it skips the test, or fails it when CI is set.
func Open(t testing.TB) *Page {
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(find(t)), chromedp.DisableGPU,
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), // it will not start as root with one
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("host-resolver-rules", "MAP "+LAN+" 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"),
	)
	allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(stop)
	return open(allocator, t)
}

// Tab opens another page in the same browser, with the same storage.
func (p *Page) Tab() *Page {
	p.t.Helper()
	return open(p.ctx, p.t, chromedp.WithNewWindow(true))
}

func open(parent context.Context, t testing.TB, options ...chromedp.ContextOption) *Page {
	t.Helper()
	p := &Page{t: t}
	var stop context.CancelFunc
	p.ctx, stop = chromedp.NewContext(parent, append(options, chromedp.WithListener(p.checkRequest))...)
	require.NoError(t, chromedp.Do(p.ctx), "starting Chromium")

	var console sync.WaitGroup
	messages := chromedp.Console(p.ctx)
	console.Go(func() {
		for m, err := range messages {
			if err == nil && (m.Type == chromedp.ConsoleError || m.IsException()) {
				p.report(m.String() + " at " + m.URL)
			}
		}
	})
	t.Cleanup(func() {
		stop()
		console.Wait()
		assert.Empty(t, p.unexpected(), "the page's errors")
	})

	_, err := chromedp.Call(p.ctx, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
	require.NoError(t, err)
	p.Resize(1280, 800)
	p.PreferDark(false)
	return p
}

func find(t testing.TB) string {
	t.Helper()
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	const absent = "chromium is not on PATH: install it, as .ci/web does"
	if os.Getenv("CI") != "" {
		t.Fatal(absent)
	}
	t.Skip(absent)
	return ""
}

// Allow excuses the console errors that match a regular expression, such as "status of 404".
func (p *Page) Allow(pattern string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.allowed = append(p.allowed, regexp.MustCompile(pattern))
}

func (p *Page) checkRequest(event any) {
	sent, ok := event.(*network.EventRequestWillBeSent)
	if !ok {
		return
	}
	target, err := url.Parse(sent.Request.URL)
	p.mu.Lock()
	defer p.mu.Unlock()
	if err == nil && target.Host != "" && target.Host != p.host {
		p.problems = append(p.problems, "a request to another host: "+sent.Request.URL)
	}
}

func (p *Page) report(problem string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.problems = append(p.problems, problem)
}

func (p *Page) unexpected() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(p.problems), func(problem string) bool {
		return slices.ContainsFunc(p.allowed, func(r *regexp.Regexp) bool { return r.MatchString(problem) })
	})
}

// Run does what the other methods cannot, and fails the test on an error.
func Run[T any](p *Page, action chromedp.Action[T]) T {
	p.t.Helper()
	result, err := try(p, action)
	require.NoError(p.t, err)
	return result
}

func try[T any](p *Page, action chromedp.Action[T]) (T, error) {
	ctx, cancel := context.WithTimeout(p.ctx, patience)
	defer cancel()
	return chromedp.Run(ctx, action)
}
