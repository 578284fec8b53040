package dashboard_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/indexer/internal/indextest"
	"github.com/tickproof/tickproof/indexer/internal/playtest"
	"github.com/tickproof/tickproof/indexer/model"
	"github.com/tickproof/tickproof/internal/browser"
)

func TestAMatchIsFollowedFromAnEmptyLedgerToItsReplay(t *testing.T) {
	t.Parallel()
	ledger := playtest.Ledger(t)
	s := newSite(t, ledger, playtest.Game(t))
	s.load("/games")
	for _, route := range []string{"/leaderboard", "/matches", "/games", "/"} {
		s.visit(route)
		require.Equal(t, "tickproof demo", s.Text(".state code"))
	}
	s.Screenshot("empty")
	s.Exec("window.neverReloaded = true")

	match := playtest.Open(t, ledger)
	s.shows(short(match.Instance), "Playing", "No round settled in this period", "This ledger charges no gas")
	s.Screenshot("one-match")
	s.Click("tbody a")
	s.shows("In play")
	first := match.Settle()
	s.shows("Seat 0 won", "3 ticks", "Seats 0 and 1")
	second := match.Settle()
	s.WaitText(".seat[data-won]", "Seat 0")

	upload := func(text string) {
		file := filepath.Join(t.TempDir(), "round.json")
		require.NoError(t, os.WriteFile(file, []byte(text), 0o600))
		browser.Run(s.Page, chromedp.SetUploadFiles(chromedp.CSS(`.upload[data-key$="/0"] input`), []string{file}))
	}
	s.Allow("status of 4(09|22)")
	upload(playtest.File(t, second))
	s.WaitFor(".outcome.refused")
	s.Screenshot("refused")
	upload(playtest.File(t, first))
	s.WaitFor("a[download]")
	downloaded := browser.Eval[string](s.Page, `fetch(document.querySelector("a[download]").href).then((r) => r.text())`)
	require.JSONEq(t, playtest.File(t, first), downloaded)

	s.Allow("status of 409.*/replay") // this game does not draw itself
	s.Click(`a[href$="/rounds/0/replay"]`)
	s.WaitFor("#replay .viewer")
	s.Press(kb.Escape)
	s.WaitText("h1", "Match "+short(match.Instance))
	s.visit("/matches/" + long(match.Instance) + "/rounds/1/replay")
	s.shows("transcript is not here", "Upload transcript")
	s.visit("/matches/" + long(match.Instance) + "?tab=transactions")
	s.shows("The embedded ledger has none")
	require.True(t, browser.Eval[bool](s.Page, "window.neverReloaded"))
}

func TestLiveUpdatesKeepTheFocusAndUndoReorgs(t *testing.T) {
	t.Parallel()
	node := newNode(indextest.Options{Seed: 2, Games: indextest.SmallGames()}, 40)
	s := newSite(t, node)
	s.load("/matches")
	s.Focus("tbody tr:nth-child(2) a")
	s.Exec("window.held = document.activeElement")
	held := s.column(":focus", "href")

	opened, blocks := node.openMatch()
	s.WaitText("tbody tr:first-child", short(opened))
	require.True(t, browser.Eval[bool](s.Page, "document.activeElement === held"))
	require.Equal(t, held, s.column(":focus", "href"))

	s.visit("/matches/" + long(opened))
	s.Allow("status of (404|503)")
	node.chain.Abort(blocks)
	for range blocks + 1 {
		node.chain.Mine(0)
	}
	s.shows("Not on this ledger")
	events := int64(len(node.chain.All()))
	require.Eventually(t, func() bool { return s.index.Health(t.Context()).Events == events }, time.Minute, 10*time.Millisecond)
	s.visit("/matches")
	s.listsOnly(s.matches(model.MatchFilter{}, 25))

	// However many notices come, the list is read at most twice a second.
	before, start := s.lists.Load(), time.Now()
	node.chain.Mine(300)
	opened, _ = node.openMatch()
	s.WaitText("tbody tr:first-child", short(opened))
	require.LessOrEqual(t, s.lists.Load()-before, 2+int64(time.Since(start)/(500*time.Millisecond)))
}

func TestTroubleShowsAndPasses(t *testing.T) {
	t.Parallel()
	node := newNode(indextest.Options{Seed: 3, Games: indextest.SmallGames()}, 40)
	s := newSite(t, node)
	s.load("/matches")
	s.Allow("net::ERR_|status of 503")
	hide := func(hidden string) {
		s.Exec(`Object.defineProperty(document, "hidden", { value: ` + hidden + `, configurable: true });
			document.dispatchEvent(new Event("visibilitychange"))`)
	}

	hide("true")
	require.Eventually(t, func() bool { return s.listeners.Load() == 0 }, time.Minute, 10*time.Millisecond)
	missed, _ := node.openMatch()
	s.lagging.Store(true)
	hide("false")
	s.shows(short(missed))
	s.WaitText("#banner", "10 min behind")
	s.lagging.Store(false)

	node.down.Store(true)
	require.Eventually(t, func() bool { return !s.index.Health(t.Context()).OK }, time.Minute, 10*time.Millisecond)
	hide("false") // so that it asks at once
	s.WaitText("#banner", "the ledger cannot be read")
	node.down.Store(false)

	s.down.Store(true)
	s.server.CloseClientConnections()
	s.WaitText("#pulse", "Offline")
	s.WaitText("#banner", "connection to the indexer is lost")
	s.shows(short(missed))
	s.visit("/")
	s.shows("The indexer does not answer", "tickproof serve")
	s.Screenshot("offline")

	missed, _ = node.openMatch()
	s.down.Store(false)
	s.shows(short(missed))
	s.WaitText("#pulse", "Live")
	s.WaitFor("#banner:empty")
}
