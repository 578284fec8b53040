package dashboard_test

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/games/duel"
	"github.com/tickproof/tickproof/indexer/internal/indextest"
	"github.com/tickproof/tickproof/indexer/model"
	"github.com/tickproof/tickproof/internal/browser"
	"github.com/tickproof/tickproof/world"
)

const markup = "<img src=x onerror=alert(1)>"

// awkwardGame is the duel with names that are markup, long, or special to JavaScript, and a range past 2^53.
func awkwardGame(t *testing.T) *world.Description {
	plain, err := json.Marshal(indextest.Describe(&duel.Game))
	require.NoError(t, err)
	name := markup + strings.Repeat("W", 200)
	renamed := strings.NewReplacer(
		`"duel"`, `"`+name+`"`, `"Players`, `"`+name, "Position", name, "Gravity", name, "Points", name,
		"components.Health", "__proto__", "systems.Jump", "__proto__", "components.Weapon", "constructor",
	).Replace(string(plain))
	var game world.Description
	require.NoError(t, json.Unmarshal([]byte(renamed), &game))
	game.Systems = append(game.Systems, world.System{Name: "toString"})
	game.Fields[slices.IndexFunc(game.Fields, func(f world.Field) bool { return !f.Posted && f.Type == "int32" })].Max = math.MaxInt64
	return &game
}

func TestStrangersNamesStayTextAndFitAPhone(t *testing.T) {
	t.Parallel()
	s := newSite(t, newNode(indextest.Options{Seed: 4, Games: []*world.Description{awkwardGame(t)}}, 80))
	m := s.matches(model.MatchFilter{Status: deploy.Decided}, 1)[0]
	match, game := "/matches/"+long(m.Instance), "/games/"+long(m.Game)
	s.Resize(360, 740)
	s.load("/nowhere")
	for i, page := range [][]string{
		{"/"}, {"/matches"}, {"/leaderboard"}, {"/players/" + long(m.Seats[0].Key)}, {"/games"},
		{match}, {match + "?tab=entities", "__proto__"}, {match + "?tab=transactions"}, {match + "?tab=terms"}, {match + "/rounds/0/replay"},
		{game, "__proto__", "toString"}, {game + "?layout=grid", "constructor"}, {game + "?tab=kinds"},
		{game + "?tab=components", "__proto__", "9,223,372,036,854,775,807"},
		{"/find?q=" + markup + "!"},
	} {
		s.visit(page[0])
		s.shows(append(page[1:], markup)...)
		require.Zero(t, s.Count("main img"), page[0])
		require.Zero(t, browser.Eval[int](s.Page, "document.documentElement.scrollWidth - document.documentElement.clientWidth"), page[0])
		s.Screenshot(fmt.Sprint("phone-", i))
	}
}

func TestKeyboardAndThemes(t *testing.T) {
	t.Parallel()
	s := newSite(t, newNode(indextest.Options{Seed: 5, Games: indextest.SmallGames()}, 60))
	s.load("/")
	s.Press(kb.Tab + kb.Enter)
	s.WaitFor("main:focus")

	s.Focus(".brand")
	s.Press(kb.Tab + kb.Tab + kb.Enter)
	s.WaitText("h1:focus", "Matches")
	s.WaitText(`#sections [aria-current="page"]`, "Matches")
	s.Press(kb.Tab + kb.Tab + kb.Tab + kb.Enter) // past the two filters
	s.WaitText("h1:focus", short(s.matches(model.MatchFilter{}, 1)[0].Instance))
	s.Focus(`.tabs a[href$="terms"]`)
	s.Press(kb.Enter)
	s.WaitText(".tabs [aria-current]:focus", "Terms")

	isDark := func(dark bool) {
		t.Helper()
		s.WaitFor(fmt.Sprintf(`#theme[aria-pressed="%v"]`, dark))
		require.Equal(t, dark, browser.Eval[bool](s.Page, `getComputedStyle(document.body).backgroundColor.match(/\d+/)[0] < 128`))
		require.GreaterOrEqual(t, browser.Eval[float64](s.Page, leastContrast), 4.5)
	}
	isDark(false)
	s.PreferDark(true)
	isDark(true)
	s.Focus("#theme")
	s.Press(kb.Enter)
	isDark(false)
	s.load("/")
	isDark(false)
}

// leastContrast is WCAG's ratio, for the worst of the palette's colours of text on any of its grounds.
const leastContrast = `(() => {
	const probe = document.body.appendChild(document.createElement("i"));
	const luminance = (name) => {
		probe.style.color = "var(--" + name + ")";
		const [r, g, b] = getComputedStyle(probe).color.match(/\d+/g).map((c) => ((c / 255 + 0.055) / 1.055) ** 2.4);
		return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
	};
	const inks = ["text", "muted", "accent", "good", "warning", "danger"].map(luminance);
	const grounds = ["bg", "surface", "raised"].map(luminance);
	return Math.min(...inks.flatMap((ink) => grounds.map((ground) => Math.max(ink / ground, ground / ink))));
})()`
