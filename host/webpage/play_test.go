package webpage_test

import (
	"archive/zip"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/require"

	starter "github.com/tickproof/tickproof/examples/starter/game"
	"github.com/tickproof/tickproof/host"
	"github.com/tickproof/tickproof/host/webpage"
	"github.com/tickproof/tickproof/internal/browser"
	"github.com/tickproof/tickproof/internal/matchdir"
	"github.com/tickproof/tickproof/sim"
)

var starterView = sim.Box{X: -150, Y: -100, W: 700, H: 530}

// commands returns what seat 0 did in a round of the starter, as an opcode, a tile's x and its y.
func commands(t *testing.T, transcript *sim.Transcript) (done [][3]uint32) {
	_, ticks, err := starter.Game.Decode(transcript)
	require.NoError(t, err)
	for _, inputs := range ticks {
		if c := inputs[0]; c.Opcode != starter.Wait {
			done = append(done, [3]uint32{uint32(c.Opcode), c.Position & 0xffff, c.Position >> 16})
		}
	}
	return done
}

func TestAPersonPlaysReloadsAndKeepsTheFiles(t *testing.T) {
	t.Parallel()
	page := browser.Open(t)
	var next atomic.Pointer[string]
	s := newSite(t, tinyOffering(t), webpage.Options{Again: func(context.Context, string) (string, error) {
		if link := next.Load(); link != nil {
			return *link, nil
		}
		return "", errors.New("<b>not yet</b>")
	}})
	// With no referee, any input that the reload lost or changed would stop the round.
	room := s.create(host.RoomSpec{Game: "starter", Lockstep: true, Rate: 60, Referee: new(false)}, `{"turns": 20}`)

	page.Go(room.Seats[0].Link)
	page.WaitText(".play-sheet", "Waiting for Player 1")
	require.False(t, browser.Eval[bool](page, "isSecureContext"))
	page.WaitText(".heading", "You are Player 0")
	page.WaitText(".play-help", "choose your unit")
	key := page.Text("#players .player")
	rival := s.rival(room.Seats[1].Link, 3)
	page.WaitText(".play-sheet", "Everyone is here")
	page.WaitText(".heading", "One round decides the match.")
	page.Screenshot("lobby")
	page.Press(kb.Enter)

	reach(page, 2)
	page.WaitText(".play-ribbon", "Waiting for Player 1")
	page.Press(kb.ArrowDown) // it is up again before the next tick
	rival.Store(8)
	reach(page, 7)

	page.Reload()
	page.WaitFor(`[data-phase="playing"]`)
	require.Equal(t, key, page.Text("#players .player"))
	rival.Store(13)
	reach(page, 12)
	clickScene(page, starterView, 150, 150)
	rival.Store(toTheEnd)
	ended := s.awaitEnd(room.ID)
	page.WaitText("#rounds", "Settled")
	page.WaitText(".play-sheet", "settled on the ledger")
	page.Screenshot("ended")
	require.Equal(t, [][3]uint32{{starter.Move, 0, 1}, {starter.Move, 1, 1}}, commands(t, s.transcript(room.ID, 0)))
	require.Zero(t, page.Count("main a"), "this host has no dashboard")

	requireFolder(t, page, "#files", ended)

	page.Allow("status of 409")
	page.Click("#again")
	page.WaitText(".play-sheet", "<b>not yet</b>")
	second := s.create(host.RoomSpec{Game: "starter"}, "")
	next.Store(&second.Seats[1].Link)
	page.Click("#again")
	page.WaitText(".heading", "You are Player 1")
	require.Equal(t, key, page.Text("#players .player"), "a browser is one player from match to match")

	page.Go(s.url + "/play/")
	page.WaitText("h1", "Open a link to play")
	page.Screenshot("kept")
	page.Allow("ERR_CONNECTION_REFUSED")
	s.stop()
	requireFolder(t, page, ".play-kept button", ended)
}

// requireFolder downloads a match's files, which must be the host's own but for its proofs.
func requireFolder(t *testing.T, page *browser.Page, button string, room host.Room) {
	name, unpacked := filepath.Base(room.Folder), t.TempDir()
	archive, err := zip.OpenReader(page.Download(button, name+".zip"))
	require.NoError(t, err)
	require.NoError(t, errors.Join(os.CopyFS(unpacked, archive), archive.Close()))
	_, err = matchdir.Dir(filepath.Join(unpacked, name)).Invitation()
	require.NoError(t, err)

	files, err := filepath.Glob(filepath.Join(room.Folder, "round-*"))
	require.NoError(t, err)
	files = slices.DeleteFunc(files, func(file string) bool { return strings.HasSuffix(file, ".proof.json") })
	require.Len(t, files, 5, "a transcript, and each seat's secret and signature")
	for _, file := range files {
		want, err := os.ReadFile(file)
		require.NoError(t, err)
		got, err := os.ReadFile(filepath.Join(unpacked, name, filepath.Base(file)))
		require.NoError(t, err)
		require.JSONEq(t, string(want), string(got), file)
	}
}
