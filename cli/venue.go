package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/tickproof/tickproof/circuits"
	"github.com/tickproof/tickproof/cli/internal/manifest"
	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/host"
	"github.com/tickproof/tickproof/host/webpage"
	"github.com/tickproof/tickproof/internal/guard"
	"github.com/tickproof/tickproof/prover"
)

// venueOptions are what `host` and `play` share.
type venueOptions struct {
	serveOptions
	url, page           text
	relay, relayAddress address
	stun                []string
	referee, noWorker   bool
	logLevel            slog.Level
}

func (a *app) addVenueFlags(cmd *cobra.Command, o *venueOptions) {
	flags := cmd.Flags()
	flags.AddFlagSet(o.flags())
	flags.Var(&o.url, "url", "the `URL` at which players reach this host, as behind a proxy or NAT (default: that of --listen)")
	flags.Var(&o.relay, "relay", "the UDP `address` of the relay (default: the same as --listen)")
	flags.Var(&o.relayAddress, "relay-address", "the `address` at which players reach the relay (default: the URL's host and the relay's port)")
	flags.StringArrayVar(&o.stun, "stun", nil, "a STUN server's `address` for players to ask, besides the relay; may be repeated")
	flags.Var(&o.page, "page", "serve the play page in this `file`, made by the command page, and build none")
	addNoWorkerFlag(flags, &o.noWorker)
	a.addGameFlag(cmd)
	a.addChunkBitsFlag(cmd)
	a.addLedgerFlags(flags)
	a.addManifestFlag(cmd)
}

// A venue is a host with its dashboard, its ports and its ledger. It does not answer yet.
type venue struct {
	venueReport
	site   *server
	ledger *connection
	relay  net.PacketConn // nil if there is none
	queue  *prover.Queue
	host   *host.Host
}

// openVenue completes a host's settings and makes it. With again, the play page is required and offers another match.
func (a *app) openVenue(ctx context.Context, g game, o venueOptions, settings host.Options, again func(context.Context, string) (string, error)) (_ *venue, err error) {
	var page *webpage.Module
	if o.page != "" {
		if page, err = webpage.Load(string(o.page), g.Game()); err != nil {
			return nil, err
		}
	}
	place, err := a.chosenQueue(o.db)
	if err != nil {
		return nil, err
	}
	if _, _, err := a.chosenLedger(); err != nil { // so that the log knows which URLs to hide
		return nil, err
	}
	settings.Log = a.loggerFrom(o.logLevel)
	v := &venue{}
	if v.queue, err = a.openQueue(ctx, place, settings.Log); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			v.close()
		}
	}()
	o.queue, settings.Queue, v.Queue, v.Worker = v.queue, v.queue, place.shown, !o.noWorker
	if v.site, err = a.openServer(ctx, o.serveOptions, deploying); err != nil {
		return nil, err
	}
	v.serveReport, v.Game, v.Listen = v.site.serveReport, g.Name, v.site.listener.Addr().String()
	if err := a.openPorts(ctx, v, o); err != nil {
		return nil, err
	}
	if v.ledger, err = a.connect(ctx, deploying); err != nil {
		v.ledger = nil
		return nil, err
	}
	v.ledger.serving = true

	// The keys and the page are each slow the first time, so they are made side by side.
	var offered host.Game
	group, preparing := errgroup.WithContext(ctx)
	group.Go(func() error {
		return guard.Call(func() (err error) {
			offered, err = a.offer(preparing, v.ledger, g, o.noWorker)
			return err
		})
	})
	if page == nil {
		group.Go(func() (err error) {
			page, err = a.buildPage(preparing, g, again != nil)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	if v.Page = page != nil; v.Page {
		settings.Page = page.Handler(webpage.Options{Dashboard: "../", Again: again})
	}
	if o.referee {
		if settings.Referee, _, err = v.ledger.home.MakeReferee(ctx); err != nil {
			return nil, err
		}
	}
	key := offered.Key
	v.Address, v.Key, v.Development, v.Referee = offered.Address, key.Hash(), key.Development(), settings.Referee.Public()

	settings.Ledger, settings.Games, settings.Dir = v.ledger.Unwrap(), []host.Game{offered}, v.ledger.home.Matches()
	settings.URL, settings.Hosts, settings.Site = v.URL, o.hosts, v.site.index
	settings.Relay, settings.RelayAddress, settings.STUN = v.relay, v.Relay, o.stun
	if v.host, err = host.New(ctx, settings); errors.Is(err, host.ErrInUse) {
		return nil, fmt.Errorf("%s: another `host` or `play` is running in this home; stop it, or give another --home", v.ledger.home.Dir)
	} else if err != nil {
		return nil, err
	}
	return v, nil
}

// offer loads or makes a game's keys, and deploys what the ledger lacks of it.
// With no worker it needs only the verifying key: the ledger's for the manifest's deployment, or else the home's.
func (a *app) offer(ctx context.Context, c *connection, g game, noWorker bool) (offered host.Game, err error) {
	bits, err := a.bits()
	if err != nil {
		return offered, err
	}
	recorded, err := manifest.Read(a.manifestPath())
	if err != nil {
		return offered, err
	}
	current, known := recorded.Current(c.Name, g.Name)
	if offered.Circuit, err = a.sizedCircuit(ctx, g, cmp.Or(bits, current.ChunkBits)); err != nil {
		return offered, err
	}
	if noWorker && known {
		registration, err := deployed(ctx, c, g, offered.Circuit, current.Address, current.Key)
		if err != nil {
			return offered, fmt.Errorf("%s: %w; run the version of %s that it names, or `%s` this one", a.manifestPath(), err, g.Name, a.onLedger(a.withGame("deploy")...))
		}
		offered.Key, offered.Address = registration.Key, current.Address
		return offered, c.requireAccount()
	}
	if err := a.checkDeployable(c, offered.Circuit); err != nil {
		return offered, err
	}
	if noWorker {
		offered.Key, err = c.home.Keys().VerifyingKey(offered.Circuit)
	} else if offered.Keys, err = a.keysOf(ctx, c.home, offered.Circuit); err == nil {
		offered.Key = offered.Keys.VerifyingKey()
	}
	if errors.Is(err, circuits.ErrNoKeys) {
		return offered, fmt.Errorf("--no-worker makes no keys, and neither the home nor %s has those of %s on %v; run `%s` where the keys are, and give its --manifest",
			a.manifestPath(), g.Name, c, a.name+" deploy")
	} else if err != nil {
		return offered, err
	}
	registration, err := deploy.NewRegistration(g.Program, offered.Key)
	if err != nil {
		return offered, err
	}
	err = c.send(ctx, func() error {
		deployment, err := c.Deploy(ctx, registration)
		offered.Address = deployment.Address
		return err
	})
	if err == nil && known && offered.Address != current.Address {
		a.progress.Say("warning: the matches will not be of the manifest's %s, at %v, as this program or this home's keys differ from it", g.Name, current.Address)
	}
	return offered, err
}

// buildPage returns nil for a page that cannot be built and is not required.
func (a *app) buildPage(ctx context.Context, g game, required bool) (*webpage.Module, error) {
	a.progress.Say("building the play page...")
	page, err := webpage.Build(ctx, g.Game())
	if errors.Is(err, webpage.ErrNoSource) {
		err = fmt.Errorf("%w; or make the page elsewhere with `%s page FILE`, and give --page", err, a.name)
	}
	if err != nil && !required && ctx.Err() == nil {
		a.progress.Say("warning: there is no play page, so only native players can join: %v", err)
		return nil, nil
	}
	return page, err
}

func (v *venue) serve(ctx context.Context) error {
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return v.site.index.Run(ctx) })
	group.Go(func() error { return v.host.Serve(ctx, v.site.listener) })
	return group.Wait()
}

// close loses nothing if it fails, as every change is on disk by then.
func (v *venue) close() {
	if v.host != nil {
		_ = v.host.Close()
	}
	if v.relay != nil {
		_ = v.relay.Close()
	}
	if v.ledger != nil {
		v.ledger.close()
	}
	if v.site != nil {
		v.site.close()
	}
	closeQueue(v.queue)
}
