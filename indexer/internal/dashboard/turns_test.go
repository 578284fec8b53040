package dashboard_test

import (
	"fmt"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/indexer/internal/indextest"
	"github.com/tickproof/tickproof/world"
)

func (s *site) saysNothingOfProofs(screenshot string) {
	s.t.Helper()
	require.NotRegexp(s.t, `(?i)proof|prove|\bkeys?\b|sign|constraint`, s.Text("main"))
	s.Screenshot(screenshot)
}

func TestAMatchOnChainIsFollowedTurnByTurn(t *testing.T) {
	t.Parallel()
	node := newNode(indextest.Options{Seed: 4, Turns: 9, Games: []*world.Description{}, Live: 1}, 0)
	chain := node.chain
	id := chain.MineUntil("started").Match
	s, match := newSite(t, node, indextest.Starter), "/matches/"+long(id.Instance)
	s.load(match)
	s.shows("On chain", "Waiting to begin")
	chain.MineUntil("began")
	s.shows("At turn 0", "Seats 0 and 1")

	s.Click(`a[href$="/rounds/0/replay"]`)
	s.WaitFor(`.viewer[data-tick="0"]`)
	s.Exec(`window.watched = document.querySelector("canvas")`)
	for range 4 {
		chain.MineUntil("stepped")
	}
	s.WaitFor(`.viewer[data-tick="4"]`)
	s.Screenshot("turns-live")

	// Whoever has gone back is left there, and a reorg takes turns away.
	s.Press(kb.ArrowLeft)
	chain.MineUntil("stepped")
	s.WaitText(".viewer-time", "tick 3 / 5")
	s.Press(kb.End)
	chain.Abort(1)
	chain.Mine(0)
	s.WaitText(".viewer-time", "tick 4 / 4")
	s.Wait(`watched === document.querySelector("canvas")`)

	s.visit(match + "?tab=turns")
	for missed := false; !missed; {
		missed = chain.MineUntil("submitted").Change.(deploy.Submitted).Missing
	}
	s.shows("Missed", "Not run yet", "awaited", "Opcode", "→")
	s.saysNothingOfProofs("turns")
	s.Resize(390, 800)
	s.Screenshot("turns-phone")
	s.Resize(1280, 800)

	ticks := chain.MineUntil("settled").Change.(deploy.Settled).Result.Ticks
	chain.MineUntil("stepped")
	for screenshot, page := range map[string][2]string{
		"match":    {match, "Played on chain"},
		"entities": {match + "?tab=entities&entity=3", "In round 1, after 1 turn"},
		"terms":    {match + "?tab=terms", "Time for a turn"},
		"game":     {"/games/" + long(id.Game), "Rules hash"},
		"games":    {"/games", "On chain"},
		"overview": {"/", fmt.Sprintf("mean of %d turns", ticks)},
	} {
		s.visit(page[0])
		s.shows(page[1])
		s.saysNothingOfProofs("turns-" + screenshot)
	}
	s.visit(match + "/rounds/0/replay?tick=9")
	s.WaitText(".viewer-time", "tick 9 / 9")
}

func TestGamesOfBothModesAreToldApartWithoutTheirRules(t *testing.T) {
	t.Parallel()
	node := newNode(indextest.Options{Seed: 1, Turns: 3, Games: indextest.SmallGames()}, 400)
	s := newSite(t, node)
	s.load("/")
	s.shows("Rounds proved", "Turns on chain", "L2 gas per proved round", "L2 gas per turn")
	s.Screenshot("turns-both")
	s.visit("/matches/" + long(node.chain.All()[1].Match.Instance))
	s.shows("Played on chain")
	require.Zero(t, s.Count(`a[href$="/replay"], a[download], .upload`))
	s.Click(`a.button[href$="tab=turns&round=0"]`)
	s.shows("Turns of round 0")
	require.Equal(t, []string{"2", "1", "0"}, s.column("tbody tr", "data-key"))
}
