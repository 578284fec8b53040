//go:build full

package webpage_test

import (
	"slices"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/components"
	"github.com/tickproof/tickproof/games/duel"
	"github.com/tickproof/tickproof/games/duel/circuit"
	"github.com/tickproof/tickproof/host"
	"github.com/tickproof/tickproof/host/webpage"
	"github.com/tickproof/tickproof/internal/browser"
	"github.com/tickproof/tickproof/world"
)

func TestTwoBrowsersPlayADuelThatEndsOnTheDashboard(t *testing.T) {
	left, right := browser.Open(t), browser.Open(t)
	game, err := withKeys(circuit.Program, 17)
	require.NoError(t, err)
	module, err := webpage.Build(t.Context(), &duel.Game)
	require.NoError(t, err)
	s := newSite(t, &offering{[]host.Game{game}, []world.Definition{&duel.Game}, module}, webpage.Options{Dashboard: "../"})
	// Neither player can get more than 60 ticks ahead of one who is away, so the reload falls within the round.
	room := s.create(host.RoomSpec{Rate: 20}, `{"map": "arena", "config": {"lives": 1, "duration": 120, "suddenDeath": 0}}`)

	left.Go(room.Seats[0].Link)
	right.Go(room.Seats[1].Link)
	right.Click("#ready")
	right.Hold(kb.ArrowLeft)
	right.Hold(kb.ArrowUp)
	left.WaitFor("#ready")
	left.Hold("d")
	left.Click("#ready")
	reach(right, 5)
	right.Reload()
	right.Hold("f")
	ended := s.awaitEnd(room.ID)
	for _, page := range []*browser.Page{left, right} {
		page.WaitText("#rounds", "Settled")
		page.WaitText(".play-sheet", "settled on the ledger")
	}

	_, ticks, err := duel.Game.Decode(s.transcript(room.ID, 0))
	require.NoError(t, err)
	ever := func(seat int, did func(components.Input) bool) bool {
		return slices.ContainsFunc(ticks, func(inputs []components.Input) bool { return did(inputs[seat]) })
	}
	require.False(t, ever(0, func(in components.Input) bool { return !in.Right || in.Left || in.Jump || in.Shoot }), "player 0 held D")
	require.True(t, ticks[0][1].Left && ticks[0][1].Jump, "player 1 held two arrows")
	require.True(t, ever(1, func(in components.Input) bool { return in.Shoot && !in.Left }), "and after the reload, only F")

	left.Go(browser.Eval[string](left, `document.querySelector("#dashboard").href`))
	left.Allow("status of 404") // until the match is indexed
	left.WaitText("main", ended.Seats[1].Key.String()[:8])
	left.Click(`a[href$="/rounds/0/replay"]`)
	left.WaitFor(".viewer-canvas")
	left.Go("about:blank") // before the host stops
}
