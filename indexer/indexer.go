package indexer

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net/http"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/indexer/internal/api"
	"github.com/tickproof/tickproof/indexer/internal/follow"
	"github.com/tickproof/tickproof/indexer/internal/store"
	"github.com/tickproof/tickproof/indexer/internal/transcripts"
	"github.com/tickproof/tickproof/indexer/model"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

// queueTime bounds what a queue that hangs adds to a health check.
const queueTime = 3 * time.Second

// Options say where an index is, and what it can replay. Only DB is required.
type Options struct {
	// DB is the path of a SQLite file, which is made if there is none, or a postgres:// URL.
	DB string

	// Games are those whose transcripts can be checked and replayed. Any game is indexed.
	Games []world.Definition

	// Transcripts is a folder to take transcripts from as they appear. They are at ID/round-N.json,
	// where ID is 0x and the first 16 digits of the match's instance id.
	Transcripts string

	// Hosts are further names that [Indexer.Serve] answers to on loopback, as behind a proxy.
	Hosts []string

	// Poll is the time between looks at a ledger that has nothing new. By default it is a second.
	Poll time.Duration

	// Queue reads the proving queue, for the dashboard, /healthz and /metrics. Without it they show none.
	Queue func(context.Context) (model.Queue, error)

	// Log is told of outages, reorgs and internal errors. By default it is [slog.Default].
	Log *slog.Logger
}

// An Indexer is the index of one ledger. It is safe for concurrent use.
type Indexer struct {
	model.Reader

	options  Options
	store    *store.Store
	keeper   *transcripts.Keeper
	follower *follow.Follower
	folder   *transcripts.Folder // nil if there is none
	server   *api.Server

	queueDown atomic.Bool // so that an outage is logged once
}

// Open opens a ledger's index, or makes an empty one. It refuses the index of another chain.
// It reads no event: call [Indexer.Sync], [Indexer.Run] or [Indexer.Serve] for that.
func Open(ctx context.Context, ledger deploy.Ledger, options Options) (*Indexer, error) {
	if options.DB == "" {
		return nil, errors.New("the indexer's Options.DB is empty; give a file's path or a postgres:// URL")
	} else if options.Poll < 0 {
		return nil, errors.New("the indexer's Options.Poll is negative; give 0 for the default")
	}
	options.Poll, options.Log = cmp.Or(options.Poll, time.Second), cmp.Or(options.Log, slog.Default())
	index, err := store.Open(ctx, options.DB, ledger.Chain())
	if err != nil {
		return nil, err
	}
	keeper, err := transcripts.New(index, options.Games)
	if err != nil {
		return nil, errors.Join(err, index.Close())
	}
	x := &Indexer{Reader: index, options: options, store: index, keeper: keeper}
	source, kind := sourceOf(ledger)
	x.follower = follow.New(index, source, follow.Options{Poll: options.Poll, Log: options.Log, Ledger: kind})
	if options.Transcripts != "" {
		x.folder = transcripts.NewFolder(options.Transcripts, keeper, options.Log)
	}
	x.server, err = api.New(api.Config{Index: index, Transcripts: keeper, Health: x.Health, Log: options.Log, Limits: api.DefaultLimits})
	if err != nil {
		return nil, errors.Join(err, index.Close())
	}
	return x, nil
}

// Close closes the database, but not the ledger. Call it once Run or Serve has returned.
func (x *Indexer) Close() error { return x.store.Close() }

// Sync returns once the index has every event of the ledger, and the folder's transcripts.
func (x *Indexer) Sync(ctx context.Context) error {
	if err := x.follower.Sync(ctx); err != nil || x.folder == nil {
		return err
	}
	return x.folder.Scan(ctx)
}

// Run follows the ledger and the folder until the context ends, and then returns nil. It waits out
// an outage, and undoes a reorg.
func (x *Indexer) Run(ctx context.Context) error {
	group, running := errgroup.WithContext(ctx)
	group.Go(func() error { return x.follower.Run(running) })
	if x.folder != nil {
		group.Go(func() error {
			x.folder.Watch(running, x.options.Poll)
			return nil
		})
	}
	if err := group.Wait(); ctx.Err() == nil {
		return err
	}
	return nil
}

// Game implements [model.Reader], and says whether the game is among [Options.Games].
func (x *Indexer) Game(ctx context.Context, address terms.Felt) (model.Game, error) {
	return x.keeper.Game(ctx, address)
}

// Health says whether Run or Sync has reached the ledger lately, and how far behind the index is.
func (x *Indexer) Health(ctx context.Context) model.Health {
	health := x.follower.Health(ctx)
	if x.options.Queue != nil {
		health.Queue = new(x.queue(ctx))
	}
	return health
}

func (x *Indexer) queue(ctx context.Context) model.Queue {
	reading, cancel := context.WithTimeout(ctx, queueTime)
	defer cancel()
	queue, err := x.options.Queue(reading)
	if ctx.Err() == nil && !x.queueDown.Swap(err != nil) && err != nil {
		x.options.Log.Warn("the proving queue cannot be read", "error", err)
	}
	if err != nil {
		return model.Queue{Unreadable: true}
	}
	return queue
}

// Cursor returns how far the index has read the ledger. That of a new index is empty.
func (x *Indexer) Cursor(ctx context.Context) (deploy.Cursor, error) {
	position, err := x.store.Position(ctx)
	return position.Cursor, err
}

// ServeHTTP serves the API and the dashboard. Under a prefix, wrap it in [http.StripPrefix].
func (x *Indexer) ServeHTTP(w http.ResponseWriter, r *http.Request) { x.server.ServeHTTP(w, r) }
