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

	for _, page := range []*browser.Page{first, second, watcher} {
		page.WaitText(".play-sheet", "settled on the ledger")
		require.Equal(t, 2, page.Count(`#rounds [data-tone="good"]`))
	}
	require.NotEqual(t, first.Text("#players .player"), second.Text("#players .player"))
	require.Len(t, s.transcript(room.ID, 1).Inputs, 6)
}
