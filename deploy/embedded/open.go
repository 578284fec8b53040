// Package embedded is a [deploy.Ledger] in one SQLite file. It verifies real proofs and
// signatures, and needs nothing but Go. It is only as trustworthy as whoever holds the file.
//
//   - To make or open one, call [Open]; to control its time in a test, add [WithClock].
//   - Everything else is as on any ledger: see package deploy.
//
// Each operation is one transaction, which is on disk when it returns. Several processes on
// one machine may share the file.
package embedded

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"github.com/pressly/goose/v3"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/internal/migration"
	"github.com/tickproof/tickproof/internal/sqlitefile"
	"github.com/tickproof/tickproof/terms"
)

// The ways in which [Open] refuses a file. It leaves the file as it was.
var (
	ErrNotLedger = errors.New("the file is not a tickproof ledger: name another file")
	ErrNewer     = errors.New("the ledger was written by a newer release: upgrade tickproof")
)

var ledgerFile = sqlitefile.Kind{VersionTable: "tickproof_ledger_version", ErrOther: ErrNotLedger}

//go:embed migrations/*.sql
var migrations embed.FS

// A Ledger is an open ledger file.
type Ledger struct {
	db    *sql.DB
	path  string
	file  identity
	chain terms.Felt
	clock func() time.Time
}

var _ deploy.Ledger = (*Ledger)(nil)

// An Option changes how a ledger is opened.
type Option func(*Ledger)

// WithClock replaces the system's clock. The function may be called from several goroutines.
func WithClock(clock func() time.Time) Option { return func(l *Ledger) { l.clock = clock } }

// Open opens the ledger at path, or makes one there with a random chain id.
func Open(ctx context.Context, path string, options ...Option) (*Ledger, error) {
	l := &Ledger{path: path, clock: time.Now}
	for _, option := range options {
		option(l)
	}
	if err := l.open(ctx); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return l, nil
}

// Close closes the file.
func (l *Ledger) Close() error { return l.db.Close() }

func (l *Ledger) open(ctx context.Context) error {
	path, unlock, err := ledgerFile.Lock(ctx, l.path)
	if err != nil {
		return err
	}
	defer unlock()

	if l.db, err = sqlitefile.Open(path, "immediate", "synchronous(FULL)", "foreign_keys(ON)"); err != nil {
		return err
	}
	// With one connection, goroutines queue in database/sql, which heeds their contexts.
	l.db.SetMaxOpenConns(1)
	l.file.path = path
	if err = l.prepare(ctx); err == nil {
		l.file.info, err = os.Stat(path)
	}
	if err != nil {
		return errors.Join(err, l.db.Close())
	}
	return nil
}

// An identity tells the file that was opened from a later one of its name.
type identity struct {
	path string
	info os.FileInfo // nil while it is being opened
}

// check notices a file that was deleted or replaced. SQLite would go on with it, unseen by anyone else.
func (i identity) check() error {
	if i.info == nil {
		return nil
	}
	if now, err := os.Stat(i.path); err != nil || !os.SameFile(i.info, now) {
		return fmt.Errorf("%s: the ledger was deleted or replaced while it was open: start again", i.path)
	}
	return nil
}

func (l *Ledger) prepare(ctx context.Context) error {
	if err := ledgerFile.Recognise(ctx, l.db); err != nil {
		return err
	}
	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return err
	}
	schema := migration.Schema{Dialect: goose.DialectSQLite3, VersionTable: ledgerFile.VersionTable, Files: files, ErrNewer: ErrNewer}
	provider, err := schema.Check(ctx, l.db)
	if err != nil {
		return err
	}
	if _, err := l.db.ExecContext(ctx, "PRAGMA journal_mode = WAL"); err != nil {
		return err
	}
	if _, err := provider.Up(ctx); err != nil {
		return err
	}
	var chain string
	if err := l.db.QueryRowContext(ctx, "SELECT id FROM chain").Scan(&chain); err != nil {
		return err
	}
	l.chain, err = terms.ParseFelt(chain)
	return err
}
