package dashboard_test

import (
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/indexer"
	"github.com/tickproof/tickproof/indexer/internal/playtest"
	"github.com/tickproof/tickproof/internal/browser"
	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/world"
)

// A viewerGame gives a game that is quick to prove a way to draw itself.
type viewerGame struct{ world.Definition }

func (g viewerGame) Load(transcript *sim.Transcript) (world.Machine, [][]int64, error) {
	m, rows, err := g.Definition.Load(transcript)
	return viewerMachine{m}, rows, err
}

type viewerMachine struct{ world.Machine }

func (m viewerMachine) Clone() world.Machine { return viewerMachine{m.Machine.Clone()} }

func (m viewerMachine) Scene() (world.Scene, bool) {
	scene := world.Scene{View: sim.Box{W: 4, H: 2}}
	scene.Add(world.Figure{X: m.Round().Tick, Of: "Round"}).Box("teal", 0, 0, 1, 1)
	return scene, true
}

func TestViewerIsReachedFromASettledMatchAndLeftWithEsc(t *testing.T) {
	ledger := playtest.Ledger(t)
	match := playtest.Open(t, ledger)
	transcript := match.Settle()
	index, err := indexer.Open(t.Context(), ledger, indexer.Options{
		DB: filepath.Join(t.TempDir(), "index.db"), Games: []world.Definition{viewerGame{playtest.Game(t)}},
	})
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, index.Close()) })
	require.NoError(t, index.Sync(t.Context()))

	path, stored := "/matches/"+match.Instance.String(), httptest.NewRecorder()
	index.ServeHTTP(stored, httptest.NewRequestWithContext(t.Context(), http.MethodPut,
		"/api/v1"+path+"/rounds/0/transcript", strings.NewReader(playtest.File(t, transcript))))
	require.Less(t, stored.Code, http.StatusMultipleChoices, stored.Body.String())
	server := httptest.NewServer(index)
	t.Cleanup(server.Close)

	page := browser.Open(t)
	page.Go(server.URL + "/#" + path)
	page.Click(`a[href$="/rounds/0/replay"]`)
	page.WaitFor(`.viewer[data-tick="3"]`)
	page.Press(kb.ArrowLeft + "n")
	page.WaitText(".viewer-note", "Round at tick 2")
	page.Wait(`location.hash.endsWith("/rounds/0/replay?tick=2")`)
	page.Screenshot("replay-in-page")
	page.Press(kb.Escape)
	page.Wait(`location.hash === "#` + path + `" && !document.querySelector(".viewer")`)
	page.WaitFor(`a[href$="/rounds/0/replay"]`)
}
