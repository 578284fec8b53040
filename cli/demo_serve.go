package cli

import (
	"context"

	"github.com/pkg/browser"
	"golang.org/x/sync/errgroup"

	"github.com/tickproof/tickproof/internal/guard"
	"github.com/tickproof/tickproof/terms"
)

// demoServed serves the dashboard while the match is played, and afterwards until the context ends.
func (a *app) demoServed(ctx context.Context, demo func(context.Context) (*demoReport, error), options serveOptions) error {
	if _, err := a.chosenGame(); err != nil { // before a browser opens
		return err
	}
	s, err := a.openServer(ctx, options, deploying)
	if err != nil {
		return err
	}
	defer s.close()
	a.progress.Say("watch the match at %s", s.URL)
	if a.progress.Terminal() && !a.json {
		go openBrowser(s.URL)
	}
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return s.serve(ctx) })
	group.Go(func() error {
		return guard.Call(func() error {
			result, err := demo(ctx)
			if err != nil {
				return err
			}
			result.Dashboard = matchPage(s.URL, result.Match)
			return a.printNow(result)
		})
	})
	return group.Wait()
}

// openBrowser may last as long as the browser does.
func openBrowser(url string) {
	browser.Stdout, browser.Stderr = nil, nil
	_ = browser.OpenURL(url) // the URL is on the screen too
}

func matchPage(site string, match terms.MatchID) string {
	return site + "#/matches/" + match.Instance.String()
}
