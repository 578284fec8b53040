package dashboard_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/indexer/internal/indextest"
	"github.com/tickproof/tickproof/indexer/model"
	"github.com/tickproof/tickproof/internal/browser"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

func TestEachPageShowsWhatIsIndexed(t *testing.T) {
	t.Parallel()
	s := newSite(t, newNode(indextest.Options{Seed: 1}, 400))
	decided := s.matches(model.MatchFilter{Status: deploy.Decided}, 50)
	duel := decided[slices.IndexFunc(decided, func(m model.Match) bool { return m.GameName == "duel" && m.Winner != world.Nobody })]

	s.load("/")
	checkOverview(s)
	checkMatches(s)
	checkPlayers(s)
	checkMatch(s, duel)
	checkEntities(s, duel)
	checkGame(s, duel.Game)
	checkFinding(s, duel)
	checkBadLinks(s)
}

func checkOverview(s *site) {
	stats, err := s.index.Stats(s.t.Context(), terms.Felt{}, "hour", 24)
	require.NoError(s.t, err)
	all := s.matches(model.MatchFilter{}, model.MaxLimit)
	s.listsOnly(all[:8])
	require.Equal(s.t, strconv.Itoa(len(all)), s.Text(".tile:nth-child(1) .figure"))
	require.Equal(s.t, strconv.Itoa(stats.Rounds), s.Text(".tile:nth-child(2) .figure"))
	s.shows("Matches per hour", fmt.Sprintf("%d matches", len(all)), fmt.Sprintf("mean of %d rounds", stats.Rounds))
	require.Equal(s.t, 3, s.Count(".chart .plot"))
	s.Screenshot("overview")

	s.Focus(".plot")
	s.Press(kb.ArrowLeft)
	s.Wait(fmt.Sprintf(`document.querySelector(".readout strong").textContent === "%d matches"`, stats.Series[22].Matches))
	s.Click(`.segments a[href$="month"]`)
	s.shows("Matches per day")
}

func checkMatches(s *site) {
	all := s.matches(model.MatchFilter{}, 50)
	s.Click(`#sections a[href="#/matches"]`)
	s.listsOnly(all[:25])
	require.Equal(s.t, "Matches · tickproof", browser.Eval[string](s.Page, "document.title"))
	s.Click(`a[rel="next"]`)
	s.listsOnly(all[25:])

	s.Focus(`select[name="status"]`)
	s.Press("D")
	s.listsOnly(s.matches(model.MatchFilter{Status: deploy.Decided}, 25))
	require.Equal(s.t, "#/matches?status=decided", browser.Eval[string](s.Page, "location.hash"))
	s.Exec("history.back()")
	s.listsOnly(all[25:])
	require.Empty(s.t, browser.Eval[string](s.Page, `document.querySelector("select[name=status]").value`))

	s.visit("/matches?status=decided&game=" + long(all[0].Game))
	s.listsOnly(s.matches(model.MatchFilter{Status: deploy.Decided, Game: all[0].Game}, 25))
	s.visit("/matches?player=0x1")
	s.shows("No match fits")
}

func checkPlayers(s *site) {
	board, err := s.index.Leaderboard(s.t.Context(), terms.Felt{}, model.Paging{Limit: 25})
	require.NoError(s.t, err)
	var keys []string
	for _, player := range board.Items {
		keys = append(keys, long(player.Key))
	}
	s.visit("/leaderboard")
	require.Equal(s.t, keys, s.column("tbody tr", "data-key"))

	best := board.Items[0]
	s.Click("tbody a")
	s.shows("Player "+short(best.Key), long(best.Key), fmt.Sprintf("%d lost, %d drawn", best.Lost, best.Drawn))
	require.Equal(s.t, strconv.Itoa(best.Won), s.Text(".tile:nth-child(2) .figure"))
	s.listsOnly(s.matches(model.MatchFilter{Player: best.Key}, 25))
}

func checkMatch(s *site, match model.Match) {
	path := "/matches/" + long(match.Instance)
	round, err := s.index.Round(s.t.Context(), match.Instance, 0)
	require.NoError(s.t, err)
	s.visit(path)
	s.WaitText(".seat[data-won]", short(match.Seats[match.Winner].Key))
	s.shows("Development key", fmt.Sprint(round.Posting.Seed), fmt.Sprintf("Groth16, %d chunk", round.Settlement.Chunks), "Upload transcript")
	require.Contains(s.t, s.Text(`[data-key="Signed by"]`), strconv.Itoa(round.Posting.Signers.Seats[0]))

	s.Exec(`navigator.clipboard.writeText = async (text) => void (window.copied = text)`)
	s.Click(`[data-key="Transcript hash"] .copy`)
	s.Wait("window.copied === " + browser.Quote(round.Posting.Transcript.String()))

	sent, err := s.index.Transactions(s.t.Context(), match.Instance, model.Paging{})
	require.NoError(s.t, err)
	s.Click(`.tabs a[href$="transactions"]`)
	s.shows(short(sent.Items[0].Hash))
	require.Equal(s.t, len(sent.Items), s.Count("tbody tr"))

	s.Click(`.tabs a[href$="terms"]`)
	s.shows("Start hashes", "Time to prove it")
}

func checkEntities(s *site, match model.Match) {
	s.Click(`.tabs a[href$="entities"]`)
	s.Click(`.entities a[href$="entity=2"]`)
	s.WaitText(".browser h2", "#2")
	history, err := s.index.Components(s.t.Context(), match.Instance, model.HistoryFilter{Entity: new(world.ID(2)), Name: "components.Position"}, model.Paging{})
	require.NoError(s.t, err)
	require.Len(s.t, history.Items, match.Rounds)
	for round, position := range history.Items {
		cell := fmt.Sprintf(`tr[data-key="components.Position X"] td:nth-child(%d)`, 4+round)
		require.Equal(s.t, fmt.Sprint(position.Fields[0].Value), s.Text(cell))
	}
}

func checkGame(s *site, address terms.Felt) {
	game, err := s.index.Game(s.t.Context(), address)
	require.NoError(s.t, err)
	s.visit("/games")
	require.Equal(s.t, 3, s.Count("tbody tr"))
	s.Click(`a[href="#/games/` + long(address) + `"]`)
	s.WaitFor(".matrix")

	var accesses, takers []string
	dearest := game.Description.Systems[0].Name
	for _, system := range game.Description.Systems {
		for _, name := range system.Writes {
			accesses = append(accesses, system.Name+" writes "+name)
		}
		for _, name := range system.Reads {
			if !slices.Contains(system.Writes, name) {
				accesses = append(accesses, system.Name+" reads "+name)
			}
		}
		if slices.Contains(slices.Concat(system.Reads, system.Writes), "components.Health") {
			takers = append(takers, system.Name)
		}
		if game.Costs[system.Name] > game.Costs[dearest] {
			dearest = system.Name
		}
	}
	require.ElementsMatch(s.t, accesses, s.column(".matrix td[title]", "title"))

	s.Click(`.segments a[href$="cost"]`)
	s.WaitText(`tbody tr:first-child[data-key="`+dearest+`"] .cost`, strconv.Itoa(game.Costs[dearest]))
	s.visit("/games/" + long(address) + "?layout=list&component=components.Health")
	require.Equal(s.t, takers, s.column("tbody tr", "data-key"))

	s.Click(`.tabs a[href$="components"]`)
	s.shows("Players[].Position.X ×2", "0 to 524,288", "posted")
	require.Equal(s.t, len(game.Description.Components), s.Count(".components .card"))
	s.Click(`.tabs a[href$="kinds"]`)
	s.shows("Shots", "a pool of up to 24")
}

func checkFinding(s *site, match model.Match) {
	s.Allow("status of 404") // an id is tried as each kind of thing
	key := match.Seats[0].Key
	for _, c := range [][2]string{
		{" " + strings.ToUpper(long(match.Instance)), "Match " + short(match.Instance)},
		{long(key), "Player " + short(key)},
		{short(match.Instance), "Match " + short(match.Instance)},
		{long(match.Game)[:18], "duel"},
		{"DUEL", "Results"},
		{"0x0abcdef", "Nothing found"},
	} {
		s.Exec(`document.querySelector("#find input").value = ` + browser.Quote(c[0]))
		s.Focus("#find input")
		s.Press(kb.Enter)
		s.WaitText("h1", c[1])
	}
}

func checkBadLinks(s *site) {
	s.Allow("status of 4(00|04|22)")
	for route, title := range map[string]string{
		"/nowhere":                   "No such page",
		"/matches/0x1":               "Not on this ledger",
		"/games/0x1":                 "Not on this ledger",
		"/matches?status=won":        "This link is not valid",
		"/leaderboard?cursor=%25%25": "This link is not valid",
	} {
		s.visit(route)
		require.Equal(s.t, title, s.Text("h1"), route)
		require.Equal(s.t, 1, s.Count(".state a.button"), "a way out")
	}
}
