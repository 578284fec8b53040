package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/tickproof/tickproof/cli/internal/home"
	"github.com/tickproof/tickproof/cli/internal/network"
	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/host/client"
	"github.com/tickproof/tickproof/internal/guard"
	"github.com/tickproof/tickproof/internal/matchdir"
	"github.com/tickproof/tickproof/internal/matchdir/matchfile"
	"github.com/tickproof/tickproof/netplay/udp"
	"github.com/tickproof/tickproof/terms"
)

type joinOptions struct {
	folder   text
	noUDP    bool
	patience period
}

func (a *app) joinCommand() *cobra.Command {
	o := joinOptions{patience: 120}
	cmd := &cobra.Command{
		Use:   "join LINK",
		Short: "Play a host's seat with the game's bot, or watch",
		Long: "Play the seat of a link with the game's bot, under the home's key, or watch with a spectator's link.\n" +
			"Run again with the same link and home, it comes back to the match. Given a ledger, it checks the\n" +
			"terms there before it signs them, gives its secret if that is asked for there, and reads the result there.\n\n" +
			"It keeps the match's folder, from which `" + a.name + " settle` can settle a signed round without the host.",
		Args: oneArgument("link, in quotes"),
		RunE: a.action(func(ctx context.Context, args []string) (report, error) { return a.join(ctx, args[0], o) }),
	}
	cmd.Flags().Var(&o.folder, "folder", "the match's `folder` (default: a new one in the home)")
	cmd.Flags().BoolVar(&o.noUDP, "no-udp", false, "send everything over the WebSocket, and so show no other player this machine's address")
	cmd.Flags().Var(&o.patience, "patience", "how long to try to reach a host that was lost")
	cmd.Flags().Var(&a.gameFlag, "game", "join only a room of the game of this `name` (default: any of this program's)")
	a.addLedgerFlags(cmd.Flags())
	cmd.Flags().Lookup("ledger").Usage = "use this embedded ledger's `file` (default $" + ledgerVariable + ", else none)"
	return cmd
}

func (a *app) join(ctx context.Context, link string, o joinOptions) (report, error) {
	if err := client.CheckLink(link); err != nil {
		return nil, usageError{err}
	}
	options := client.Options{Link: link, Patience: time.Duration(o.patience) * time.Second}
	if g, err := a.chosenGame(); err != nil {
		return nil, err
	} else if a.gameFlag != "" {
		options.Games = append(options.Games, g.Game())
	} else {
		for _, program := range a.programs {
			options.Games = append(options.Games, program.Game())
		}
	}
	h, err := a.home()
	if err != nil {
		return nil, err
	}
	store := &home.Store{Home: h, Dir: matchdir.Dir(o.folder)}
	defer func() { _ = store.Close() }() // each entry was written by itself
	if o.folder != "" && !exists(store.Dir.InvitationFile()) {
		if err := store.Dir.CheckNew(); err != nil {
			return nil, err
		}
	}
	ledger, err := a.connectIfChosen(ctx)
	if err != nil {
		return nil, err
	} else if ledger != nil {
		defer ledger.close()
	}
	if options.Key, _, err = h.MakePlayer(ctx); err != nil {
		return nil, err
	}
	watch := a.startLookout(ctx, ledger, options.Key)
	defer watch.stop()
	if ledger != nil {
		options.Vet = func(ctx context.Context, offer client.Offer) error {
			err := guard.Call(func() error { return a.vetOffer(ctx, ledger, offer) })
			if err == nil {
				watch.follow(offer.Terms)
			}
			return err
		}
	}
	options.Store = store
	options.Pledge = func(match terms.MatchID, round int, transcript terms.Hash) error {
		return h.Pledge(ctx, match, round, transcript)
	}
	if !o.noUDP {
		options.Dial = a.dialRelay
	}

	member, err := client.Join(ctx, options)
	if err != nil {
		return nil, err
	}
	teller := narrator{say: a.progress.Say}
	err = member.Run(teller.tell)
	status := member.Status()
	if errors.Is(err, matchfile.ErrJournal) {
		err = fmt.Errorf("%s: %w", store.JournalFile(status.Match), err)
	}
	if status.Accepted {
		watch.outlast(a.withSettleAdvice(cmp.Or(err, roomEnded(status)), status.Rounds, store.Dir))
	}
	return a.concludeJoin(ctx, status, store.Dir, ledger, err)
}

// connectIfChosen returns nil unless a flag or a variable names a ledger: the home's own is seldom the host's.
func (a *app) connectIfChosen(ctx context.Context) (*connection, error) {
	if file, n, err := a.chosenLedger(); err != nil || file == "" && n == (network.Network{}) {
		return nil, err
	}
	return a.connect(ctx, sending)
}

// vetOffer checks that the terms name, on this ledger, the very game that this program has.
func (a *app) vetOffer(ctx context.Context, c *connection, offer client.Offer) error {
	if offer.Chain != c.Chain() {
		return fmt.Errorf("the match is on the chain %v, and not on %v", offer.Chain, c)
	}
	description, err := offer.Game.Describe()
	if err != nil {
		return err
	}
	g, err := a.game(description.Name)
	if err != nil {
		return err
	}
	circuit, err := a.circuitOfSize(ctx, g, offer.ChunkBits)
	if err != nil {
		return err
	}
	registration, err := deployed(ctx, c, g, circuit, offer.Terms.Game, offer.Terms.Key)
	if errors.Is(err, deploy.ErrOtherGame) {
		return fmt.Errorf("the match is of another version of %s than this program's, at %v", g.Name, offer.Terms.Game)
	} else if err != nil {
		return err
	}
	if registration.Key.Development() {
		a.progress.Say("the match is under development keys: %s", developmentWarning)
	}
	return registration.Vet(ctx, c, offer.Terms, g.Game(), offer.Setups)
}

// relayWait is well within the time for which a room waits for a player who has dropped.
const relayWait = 5 * time.Second

func (a *app) dialRelay(ctx context.Context, relay client.Relay) (client.Mesh, error) {
	options := udp.Options{Relay: relay.Address, Self: relay.Self, STUN: relay.STUN, Signal: relay.Signal}
	err := json.Unmarshal(relay.Ticket, &options.Ticket)
	var mesh *udp.Mesh
	if err == nil {
		waiting, cancel := context.WithTimeout(ctx, relayWait)
		defer cancel()
		mesh, err = udp.Dial(waiting, options)
	}
	if err == nil {
		return mesh, nil
	}
	if ctx.Err() == nil {
		a.progress.Say("UDP does not get through, so packets will take the WebSocket: %.200q", err)
	}
	return nil, err
}
