package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tickproof/tickproof/circuits"
	"github.com/tickproof/tickproof/cli/internal/manifest"
	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/internal/matchdir"
	"github.com/tickproof/tickproof/terms"
)

type openOptions struct {
	roundOptions
	seats                     []string
	referee                   text
	onChain                   bool
	join, play, prove, secret period
}

func (a *app) openCommand() *cobra.Command {
	defaults := terms.DefaultDeadlines(0)
	o := openOptions{
		join: period(defaults.JoinBy), play: period(defaults.Play), prove: period(defaults.Prove), secret: period(defaults.Secret),
	}
	cmd := &cobra.Command{
		Use:   "open FOLDER --seat KEY...",
		Short: "Open a match of the deployed game, in a new folder",
		Long: "Open a match of the manifest's current deployment, and make its folder. It never deploys.\n" +
			"Each --seat is the public key that a player's `match key` printed, in the order of the seats.\n\n" +
			`A setup file is one setup for every round, or {"rounds": [SETUP, ...]}. A setup has the keys that a` + "\n" +
			"transcript has for it, such as a map and a config.",
		Args: oneArgument("new folder"),
		RunE: a.action(func(ctx context.Context, args []string) (report, error) { return a.open(ctx, args[0], o) }),
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&o.seats, "seat", nil, "a player's public `key`, or KEY:ACCOUNT if an account must vouch for it")
	flags.Var(&o.referee, "referee", "the public `key` of a referee, who can settle a round with one player")
	flags.BoolVar(&o.onChain, onChainFlag, false, "take the deployment on chain, if the game is deployed both ways")
	o.addFlags(flags)
	flags.Var(&o.join, "join-within", "the time to join")
	flags.Var(&o.play, "play-within", "the time to play and to post or settle a round; on chain, the time for a turn")
	flags.Var(&o.prove, "prove-within", "the time that posting a round adds; on chain, the time to run a turn that is due")
	flags.Var(&o.secret, "give-within", "the time to give a secret that is asked for")
	a.addGameFlag(cmd)
	a.addLedgerFlags(flags)
	a.addManifestFlag(cmd)
	return cmd
}

// A period is a flag of whole seconds.
type period int64

func (p *period) String() string { return (time.Duration(*p) * time.Second).String() }
func (p *period) Type() string   { return "duration" }

func (p *period) Set(value string) error {
	d, err := time.ParseDuration(value)
	if err != nil || d%time.Second != 0 || d < time.Second || d > terms.MaxPeriod*time.Second {
		return fmt.Errorf("want whole seconds from 1s to %dh, such as 90s, 10m or 24h", terms.MaxPeriod/3600)
	}
	*p = period(d / time.Second)
	return nil
}

// draft returns the terms as far as the flags give them. Its errors quote no key, in case it is a private one.
func (o openOptions) draft(g game) (t terms.Terms, err error) {
	if n := len(o.seats); n < g.MinPlayers || n > g.Seats {
		takes := count(g.Seats, "player")
		if g.MinPlayers < g.Seats {
			takes = fmt.Sprintf("%d to %s", g.MinPlayers, takes)
		}
		return t, misuse("%s takes %s, but got %d; give a --seat for each, with the key that `match key` printed", g.Name, takes, n)
	}
	t.Seats = make([]terms.Seat, len(o.seats))
	for i, text := range o.seats {
		key, account, vouched := strings.Cut(text, ":")
		seat := &t.Seats[i]
		if seat.Key.Felt, err = terms.ParseFelt(key); err == nil && vouched {
			seat.Account, err = terms.ParseFelt(account)
		}
		if err != nil || vouched && seat.Account.IsZero() {
			return t, misuse("--seat of player %d: want KEY or KEY:ACCOUNT, each 0x and up to 64 hex digits", i)
		}
	}
	if o.referee != "" {
		if t.Referee.Felt, err = terms.ParseFelt(string(o.referee)); err != nil || t.Referee.IsZero() {
			return t, misuse("--referee: want a public key: 0x and up to 64 hex digits")
		}
	}
	t.Deadlines = terms.Deadlines{JoinBy: int64(o.join), Play: int64(o.play), Prove: int64(o.prove), Secret: int64(o.secret)}
	return t, nil
}

// roundOptions choose a match's rounds.
type roundOptions struct {
	setup  text
	rounds number
}

func (o *roundOptions) addFlags(flags *pflag.FlagSet) {
	o.rounds = number{least: 1, most: terms.MaxRounds}
	flags.Var(&o.setup, "setup", "a JSON `file` of each round's setup (default: the game's own, in turn)")
	flags.Var(&o.rounds, "rounds", "the round limit (default: as many as --setup lists, else enough for a winner)")
}

// setups returns one for each round.
func (o roundOptions) setups(g game, players int) ([]json.RawMessage, error) {
	rounds := min((g.Wins-1)*players+1, terms.MaxRounds)
	if o.rounds.set {
		rounds = int(o.rounds.value)
	}
	if o.setup == "" {
		return terms.Setups(g.Game(), rounds)
	}
	given, err := matchdir.ReadSetups(string(o.setup), g.Game(), players)
	switch {
	case err != nil:
		return nil, err
	case given.PerRound && !o.rounds.set:
		return given.List, nil
	case len(given.List) > rounds:
		return nil, fmt.Errorf("%s: it lists %d rounds, but --rounds is %d; leave that out", o.setup, len(given.List), rounds)
	}
	setups := make([]json.RawMessage, rounds)
	for i := range setups {
		setups[i] = given.List[i%len(given.List)]
	}
	return setups, nil
}

func (a *app) open(ctx context.Context, folder string, o openOptions) (report, error) {
	g, err := a.chosenGame()
	if err != nil {
		return nil, err
	}
	draft, err := o.draft(g)
	if err != nil {
		return nil, err
	}
	setups, err := o.setups(g, len(o.seats))
	if err != nil {
		return nil, err
	}
	m := &match{app: a, name: folder, dir: matchdir.Dir(folder)}
	if err := m.dir.CheckNew(); err != nil {
		return nil, err
	}
	if m.ledger, err = a.connect(ctx, sending); err != nil {
		return nil, err
	}
	defer m.ledger.close()
	current, advice, err := a.currentDeployment(ctx, m.ledger, g, o.onChain)
	if err != nil {
		return nil, err
	} else if current.OnChain && o.referee != "" {
		return nil, misuse("a match on chain has no referee, as the chain sees every input; leave out --referee")
	}
	draft.Game, draft.Key = current.Address, current.Key
	m.invitation = matchdir.Invitation{Chain: m.ledger.Name, OnChain: current.OnChain, ChunkBits: current.ChunkBits, Setups: setups}
	if err := m.ledger.send(ctx, func() error { return m.open(ctx, g, draft) }); err != nil {
		return nil, err
	}
	if err := m.load(ctx); err != nil {
		return nil, err
	}
	if m.say("Opened a match of %s.", g.Name); advice != "" {
		m.say("%s", advice)
	}
	return m.report(ctx, true)
}

// open writes the folder first, so that no match is paid for and then lost. The draft's JoinBy counts from now.
func (m *match) open(ctx context.Context, g game, draft terms.Terms) error {
	now, err := m.ledger.Now(ctx)
	if err != nil {
		return err
	}
	draft.Deadlines.JoinBy += now
	agreed, err := terms.New(g.Game(), m.invitation.Setups, draft)
	if err != nil {
		return err
	}
	m.id, m.invitation.Match = agreed.ID(), agreed.ID()
	if err := m.wrote(m.dir.InvitationFile(), m.dir.Create(m.invitation)); err != nil {
		return err
	}
	if err = m.ledger.Open(ctx, agreed); err != nil {
		if _, lookErr := m.ledger.Match(ctx, m.id); errors.Is(lookErr, deploy.ErrUnknownMatch) {
			m.dir.Discard()
		} else {
			err = fmt.Errorf("%w; the match may have opened all the same: see `%s`", err, m.command("status"))
		}
	}
	return err
}

// currentDeployment returns the manifest's, if the ledger has it and it is this program's game.
// There is advice if the home cannot prove its rounds. Unless it is asked for the one on chain, it prefers a proved one.
func (a *app) currentDeployment(ctx context.Context, c *connection, g game, onChain bool) (d manifest.Deployment, advice string, err error) {
	path, redeploy := a.manifestPath(), a.onLedger(a.withGame("deploy")...)
	recorded, err := manifest.Read(path)
	if err != nil {
		return d, "", err
	}
	kind := "deployment"
	d, known := recorded.Current(c.Name, g.Name)
	if played, has := recorded.CurrentOnChain(c.Name, g.Name); onChain || has && !known {
		d, known, kind, redeploy = played, has, "on-chain deployment", a.onLedger(a.withGame("deploy", "--"+onChainFlag)...)
	}
	if !known {
		return d, "", fmt.Errorf("%s has no %s of %s on %v; give the --manifest that has, or run `%s`", path, kind, g.Name, c, redeploy)
	}
	var circuit *circuits.Circuit
	if d.OnChain {
		var registration deploy.Registration
		if registration, err = a.onChain(ctx, g); err == nil {
			err = c.CheckGame(ctx, d.Address, registration)
		}
	} else if circuit, err = a.circuitOfSize(ctx, g, d.ChunkBits); err == nil {
		_, err = deployed(ctx, c, g, circuit, d.Address, d.Key)
	}
	switch {
	case errors.Is(err, deploy.ErrUnknownGame):
		return d, "", fmt.Errorf("%s has %s at %v, but %v does not; if it was reset, run `%s`", path, g.Name, d.Address, c, redeploy)
	case errors.Is(err, deploy.ErrOtherGame), errors.Is(err, errChunkSize):
		return d, "", fmt.Errorf("%s has changed since it was deployed at %v; use the version that was, or deploy this one with `%s`. %s", g.Name, d.Address, redeploy, versionNote)
	case err == nil && !d.OnChain && !c.home.CanProve(circuit, d.Key):
		advice = a.cannotProve(c, circuit, d.Key)
	}
	return d, advice, err
}
