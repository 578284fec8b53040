package cli

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"net/url"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/tickproof/tickproof/host"
	"github.com/tickproof/tickproof/netplay"
)

// The seats of a room.
const (
	minSeats = 2
	maxSeats = 8
)

// A person may be slow to open a link, and then to read the controls.
const (
	playWait = 24 * time.Hour
	playJoin = 12 * time.Hour
)

type playOptions struct {
	venueOptions
	roundOptions
	players, friends, delay number
}

func (a *app) playCommand() *cobra.Command {
	o := playOptions{players: number{least: minSeats, most: maxSeats}, friends: number{most: maxSeats - 1}, delay: number{most: netplay.MaxDelay}}
	o.referee, o.logLevel = true, slog.LevelWarn
	cmd := &cobra.Command{
		Use:   "play",
		Short: "Play in the browser, against bots or friends",
		Long: "Start a host, and print the link to a page where you play seat 0. Friends get a link each, and bots\n" +
			"take the other seats. Each round is signed, proved and settled, and the page then offers another match.\n" +
			"It builds the page, which needs Go and the game's source, and makes development keys if the home has none.\n\n" +
			"For friends on other machines, give an address that they can reach, such as --listen :7420.",
		Args: noArguments,
		RunE: a.action(func(ctx context.Context, _ []string) (report, error) { return nil, a.play(ctx, o) }),
	}
	cmd.Flags().Var(&o.friends, "friends", "how many other people play")
	cmd.Flags().Var(&o.players, "players", "how many seats are taken, by people and bots (default: all)")
	cmd.Flags().Var(&o.delay, "delay", "ticks of input delay, for fewer rollbacks between distant friends")
	o.addFlags(cmd.Flags())
	a.addVenueFlags(cmd, &o.venueOptions)
	return cmd
}

// spec returns the room of every match, if a person can play it.
func (o playOptions) spec(g game) (spec host.RoomSpec, err error) {
	least, most := max(g.MinPlayers, minSeats), min(g.Seats, maxSeats)
	spec = host.RoomSpec{Game: g.Name, Players: most, Delay: int(o.delay.value), Deadlines: host.Deadlines{Join: int64(playJoin.Seconds())}}
	if o.players.set {
		spec.Players = int(o.players.value)
	}
	switch {
	case least > most:
		return spec, fmt.Errorf("%s takes %d to %d players, but a room holds %d to %d", g.Name, g.MinPlayers, g.Seats, minSeats, maxSeats)
	case spec.Players < least || spec.Players > most:
		return spec, misuse("--players: %s takes at least %d and at most %d", g.Name, least, most)
	case int(o.friends.value) >= spec.Players:
		return spec, misuse("--friends: a match of %d players has room for you and %s", spec.Players, count(spec.Players-1, "friend"))
	}
	if spec.Setups, err = o.setups(g, spec.Players); err != nil {
		return spec, err
	}
	spec.Rounds = len(spec.Setups) // or one setup would be taken for every round's
	machine, err := g.Game().Boot(spec.Setups[0], spec.Players, 0)
	if err != nil {
		return spec, err
	}
	_, drawn := machine.Scene()
	if _, controlled := machine.Controls(0); !drawn || !controlled {
		return spec, fmt.Errorf("a person cannot play %s yet: give the game a Draw and Controls, as docs/play.md shows", g.Name)
	}
	return spec, nil
}

func (a *app) play(ctx context.Context, o playOptions) error {
	g, err := a.chosenGame()
	if err != nil {
		return err
	}
	if err := o.check(); err != nil {
		return err
	}
	club := &club{app: a, game: g, people: 1 + int(o.friends.value)}
	if club.spec, err = o.spec(g); err != nil {
		return err
	}
	settings := host.Options{Limits: host.Limits{Wait: playWait}}
	if club.venue, err = a.openVenue(ctx, g, o.venueOptions, settings, club.again); err != nil {
		return err
	}
	defer club.venue.close()

	group, ctx := errgroup.WithContext(ctx)
	club.ctx, club.group = ctx, group
	first, err := club.open()
	if err != nil {
		return err
	}
	group.Go(club.serve)
	r := playReport{venueReport: club.venue.venueReport, Room: first.ID, Links: first.links[:club.people], Spectate: first.Spectate, Bots: len(first.links) - club.people}
	group.Go(func() error { return a.printNow(r) })
	if a.progress.Terminal() && !a.json {
		go openBrowser(r.Links[0])
	}
	return group.Wait()
}

type playReport struct {
	venueReport
	Room     string   `json:"room"`
	Links    []string `json:"links"` // of the people, by seat
	Bots     int      `json:"bots"`
	Spectate string   `json:"spectate"`
}

func (r playReport) writeText(w io.Writer) {
	rows := []string{"Play " + r.Game + ":\t" + r.Links[0]}
	for seat, link := range r.Links[1:] {
		rows = append(rows, fmt.Sprintf("For a friend, as player %d:\t%s", seat+1, link))
	}
	columns(w, append(rows, "To watch:\t"+r.Spectate, "Dashboard:\t"+r.URL)...)
	if site, err := url.Parse(r.URL); err == nil && len(r.Links) > 1 && isLoopback(site.Hostname()) {
		fmt.Fprintln(w, "\nThese links work only on this machine. For friends elsewhere, give --listen :7420")
	}
	if r.Development {
		fmt.Fprintf(w, "\nThe keys are development keys: %s.\n", developmentWarning)
	}
	fmt.Fprintln(w, "\n"+howToStop)
}
