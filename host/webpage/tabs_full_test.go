//go:build full

package webpage_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/host"
	"github.com/tickproof/tickproof/host/webpage"
	"github.com/tickproof/tickproof/internal/browser"
)

func TestTabsOfOneBrowserPlayAndWatchThoughOneIsHidden(t *testing.T) {
	t.Parallel()
	first := browser.Open(t)
	second, watcher := first.Tab(), first.Tab()
	s := newSite(t, tinyOffering(t), webpage.Options{})
	room := s.create(host.RoomSpec{Game: "starter", Rate: 60, Rounds: 2}, `{"turns": 6}`)

	watcher.Go(room.Spectate)
	watcher.WaitText(".play-sheet", "Waiting for Player 0 and Player 1")
	watcher.WaitText(".heading", "Watching")
	second.Go(room.Seats[1].Link)
	second.Click("#ready")
	second.Hide()
	first.Go(room.Seats[0].Link)
	first.Click("#ready")

	s.awaitEnd(room.ID)
	for _, page := range []*browser.Page{first, second, watcher} {
		page.WaitText(".play-sheet", "settled on the ledger")
		require.Equal(t, 2, page.Count(`#rounds [data-tone="good"]`))
	}
	require.NotEqual(t, first.Text("#players .player"), second.Text("#players .player"))
	require.Len(t, s.transcript(room.ID, 1).Inputs, 6)
}

func TestEachDeadEndIsExplained(t *testing.T) {
	t.Parallel()
	page := browser.Open(t)
	s := newSite(t, tinyOffering(t), webpage.Options{})
	problem := func(page *browser.Page, link, title string) {
		t.Helper()
		page.Go(link)
		page.WaitText("h1", title)
	}
	room := s.create(host.RoomSpec{Game: "starter"}, "")
	problem(page, s.url+"/play/#"+room.ID, "not valid, or has expired")
	problem(page, s.url+"/play/#gone.ticket", "not valid, or has expired")
	page.Screenshot("expired")
	problem(page, s.create(host.RoomSpec{Game: "dash"}, "").Seats[0].Link, "cannot be shown")
	page.WaitText("main", "Dash has no Draw function.")

	s.rival(room.Seats[1].Link, toTheEnd)
	page.Go(room.Seats[0].Link)
	page.WaitText(".play-sheet", "Everyone is here")
	tab := page.Tab()
	problem(tab, room.Seats[1].Link, "This seat is taken")
	tab.Go(room.Seats[0].Link)
	page.WaitText("h1", "open in another tab")
	tab.WaitFor("#ready")

	tab.Allow("WebSocket connection")
	s.stop()
	tab.WaitText("#pulse", "Reconnecting")
	tab.WaitText(".play-ribbon", "Reconnecting to the host")
}
