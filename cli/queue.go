package cli

import (
	"context"
	"log/slog"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/pflag"

	"github.com/tickproof/tickproof/indexer/model"
	"github.com/tickproof/tickproof/prover"
)

func addDatabaseFlag(flags *pflag.FlagSet, db *text) {
	flags.Var(db, "db", "the index and the proving queue: a postgres:// URL or a SQLite `file` (default $"+dbVariable+", else files in the home)")
}

func addNoWorkerFlag(flags *pflag.FlagSet, noWorker *bool) {
	flags.BoolVar(noWorker, "no-worker", false, "leave the proving to workers on the same --db, and need no proving key")
}

func (d database) postgres() bool { return strings.Contains(d.dsn, "://") }

// chosenQueue returns where the queue of a --db is. In PostgreSQL it has a schema beside the index's,
// and in SQLite a file beside it: that of arena.db is arena.queue.db.
func (a *app) chosenQueue(flag text) (database, error) {
	db, err := a.chosenDatabase(flag)
	if err != nil || db.postgres() {
		return db, err
	}
	if db.dsn == "" {
		h, err := a.home()
		return database{h.Queue(), h.Queue()}, err
	}
	extension := filepath.Ext(db.dsn)
	path := strings.TrimSuffix(db.dsn, extension) + ".queue" + extension
	return database{path, path}, nil
}

// openQueue makes the queue if it is not there.
func (a *app) openQueue(ctx context.Context, db database, log *slog.Logger) (*prover.Queue, error) {
	if h, err := a.home(); err == nil && db.dsn == h.Queue() {
		if err := os.MkdirAll(h.Dir, 0o755); err != nil {
			return nil, err
		}
	}
	return prover.Open(ctx, db.dsn, prover.Options{Log: log})
}

// closeQueue loses nothing if it fails, as every change is committed by then.
func closeQueue(queue *prover.Queue) {
	if queue != nil {
		_ = queue.Close()
	}
}

// showQueue opens the queue for a server that only shows it, and so can do without. It makes no file.
func (a *app) showQueue(ctx context.Context, db database) *prover.Queue {
	if !db.postgres() && !exists(db.dsn) {
		return nil
	}
	queue, err := a.openQueue(ctx, db, nil)
	if err != nil && ctx.Err() == nil {
		a.progress.Say("warning: the dashboard will not show the proving queue: %s", a.discreet(err, nil))
	}
	return queue
}

func queueFigures(queue *prover.Queue) func(context.Context) (model.Queue, error) {
	return func(ctx context.Context) (model.Queue, error) {
		s, err := queue.Stats(ctx)
		return model.Queue{
			Waiting: s.Depth - s.Running, Running: s.Running, Failed: s.Failed, OldestSeconds: s.OldestSeconds, TicksPerSecond: s.TicksPerSecond,
		}, err
	}
}
