package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"net"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tickproof/tickproof/indexer"
	"github.com/tickproof/tickproof/prover"
)

const (
	dbVariable    = "TICKPROOF_DB"
	defaultListen = "127.0.0.1:7420"
)

type serveOptions struct {
	listen    address
	db        text
	fromBlock number
	hosts     []string

	queue *prover.Queue // if the command works one; else the server opens it, to show
}

func (a *app) serveCommand() *cobra.Command {
	var options serveOptions
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Index a ledger, and serve an API and a dashboard",
		Long: "Follow a ledger, keep its events in SQL, and serve an API and a dashboard until interrupted.\n" +
			"It needs no account. It indexes every game, and replays this program's own. It takes the\n" +
			"transcripts of settled rounds from the home, and from uploads.\n\n" + transcriptLimits,
		Args: noArguments,
		RunE: a.action(func(ctx context.Context, _ []string) (report, error) {
			s, err := a.openServer(ctx, options, reading)
			if err != nil {
				return nil, err
			}
			defer s.close()
			if err := a.printNow(s.serveReport); err != nil {
				return nil, err
			}
			return nil, s.serve(ctx)
		}),
	}
	cmd.Flags().AddFlagSet(options.flags())
	a.addLedgerFlags(cmd.Flags())
	a.addManifestFlag(cmd)
	return cmd
}

func (o *serveOptions) flags() *pflag.FlagSet {
	o.listen, o.fromBlock = defaultListen, number{most: math.MaxInt64}
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.Var(&o.listen, "listen", "the `address` to serve on; port 0 picks a free one")
	addDatabaseFlag(flags, &o.db)
	flags.Var(&o.fromBlock, "from-block", "the block at which a new index starts (default: on a public network the manifest's earliest)")
	flags.StringArrayVar(&o.hosts, "allow-host", nil, "on loopback, also answer to this host `name`, as behind a proxy; may be repeated")
	return flags
}

// printNow prints the report of a command that goes on running.
func (a *app) printNow(r report) error {
	a.progress.Clear()
	a.report = r
	defer func() { a.report = nil }()
	return a.print()
}

type serveReport struct {
	URL       string `json:"url"`
	Chain     string `json:"chain"`
	Ledger    string `json:"ledger"`
	Index     string `json:"index"`
	FromBlock uint64 `json:"fromBlock,omitempty"` // only if the index is new
}

func (r serveReport) writeText(w io.Writer) {
	ledger := r.Ledger
	if r.FromBlock > 0 {
		ledger += fmt.Sprintf(", from block %d", r.FromBlock)
	}
	columns(w, "Dashboard:\t"+r.URL, "API:\t"+r.URL+"openapi.json", "Ledger:\t"+ledger, "Index:\t"+r.Index)
	fmt.Fprintln(w, "\n"+howToStop)
}

const howToStop = "Serving until you press Ctrl-C."

// A server has its ledger, its port and its index, but does not answer yet.
type server struct {
	serveReport
	source   *source
	listener net.Listener
	index    *indexer.Indexer
	queue    *prover.Queue // nil unless the server opened it
}

func (a *app) openServer(ctx context.Context, options serveOptions, need access) (_ *server, err error) {
	db, err := a.chosenDatabase(options.db)
	if err != nil {
		return nil, err
	}
	s := &server{}
	if s.source, err = a.openSource(ctx, options.fromBlock, need); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			s.close()
		}
	}()
	if s.listener, err = listen(ctx, string(options.listen)); err != nil {
		return nil, err
	}
	if db.dsn == "" {
		if db, err = s.source.ownDatabase(); err != nil {
			return nil, err
		}
	}
	settings := indexer.Options{
		DB: db.dsn, Transcripts: s.source.home.Matches(), Hosts: options.hosts, Poll: s.source.poll, Log: a.logger(),
	}
	if options.queue == nil {
		place, err := a.chosenQueue(options.db)
		if err != nil {
			return nil, err
		}
		s.queue = a.showQueue(ctx, place)
	}
	if queue := cmp.Or(options.queue, s.queue); queue != nil {
		settings.Queue = queueFigures(queue)
	}
	for _, program := range a.programs {
		settings.Games = append(settings.Games, program.Game())
	}
	if s.index, err = indexer.Open(ctx, s.source.Ledger, settings); err != nil {
		return nil, err
	}
	s.serveReport = serveReport{URL: siteURL(s.listener), Chain: s.source.name, Ledger: s.source.place, Index: db.shown}
	return s, a.explainStart(ctx, s, options.fromBlock)
}

// explainStart says where a node's index starts, when that may surprise.
func (a *app) explainStart(ctx context.Context, s *server, from number) error {
	cursor, err := s.index.Cursor(ctx)
	switch {
	case err != nil, cursor != "" && !from.set:
	case cursor != "":
		a.progress.Say("the index has begun, so it goes on from where it stopped; to start at --from-block, give a new --db")
	case s.source.public && s.source.from == 0 && !from.set:
		a.progress.Say("no manifest has a game on %s, so a new index starts at block 0, which is slow; give --from-block", s.source.name)
	default:
		s.FromBlock = s.source.from
	}
	return err
}

func (s *server) serve(ctx context.Context) error { return s.index.Serve(ctx, s.listener) }

// close loses nothing if it fails, as every change is committed by then.
func (s *server) close() {
	if s.listener != nil {
		_ = s.listener.Close()
	}
	if s.index != nil {
		_ = s.index.Close()
	}
	closeQueue(s.queue)
	_ = s.source.Close()
}
