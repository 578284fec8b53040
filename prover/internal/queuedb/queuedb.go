// Package queuedb is the queue's database, SQLite or PostgreSQL, with River in it.
//
//   - [Open] it, and query it through [DB.Conn] or in a [DB.Write].
//   - [DB.Run] works River's jobs, and takes back those of processes that have died.
//
// Statements number their parameters, and may use {now} for the database's time, {ms TIME} for a
// time in Unix milliseconds, {clock} for the two together, and {lock} for FOR UPDATE.
package queuedb

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"log/slog"
	"strings"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/rivermigrate"

	"github.com/tickproof/tickproof/internal/dburl"
)

// Version is that of the tables, River's included, and of the JSON in them.
const Version = 1

// versionTable is the first table that a new queue gets, so it also marks a database as one.
const versionTable = "tickproof_queue_version"

// The ways in which [Open] refuses a database. It leaves the database as it was.
var (
	ErrNotQueue = errors.New("it holds something other than a tickproof queue: name another database")
	ErrNewer    = errors.New("the queue was written by a newer release: upgrade tickproof")
)

// ErrDamaged says that a row cannot be read, which trying again will not mend.
var ErrDamaged = errors.New("a row of the queue is damaged")

//go:embed schema.sql
var schemaSQL string

// A DB is an open queue. It is safe for concurrent use.
type DB struct {
	Name string // for messages; it has no password

	schema  string // empty for SQLite
	dialect *strings.Replacer
	close   func() error

	// These hide River's type parameter, which is the driver's transaction.
	pool         Conn
	begin        func(context.Context) (Tx, error)
	newClient    func(*river.Config) (client, error)
	migrateRiver func(context.Context) error
}

// Open opens a postgres:// URL or the path of an SQLite file, and makes the tables that it lacks.
func Open(ctx context.Context, dsn string) (*DB, error) {
	switch rest, isPostgres, err := dburl.Cut(dsn); {
	case err != nil:
		return nil, fmt.Errorf("the queue's %w", err)
	case isPostgres:
		return openPostgres(ctx, rest)
	}
	return openSQLite(ctx, dsn)
}

// Close closes the connections.
func (db *DB) Close() error { return db.close() }

// opened finishes an attempt to open, which ended in err.
func (db *DB) opened(err error) (*DB, error) {
	if err != nil {
		return nil, fmt.Errorf("%s: %w", db.Name, errors.Join(err, db.Close()))
	}
	return db, nil
}

// attach gives a database its River driver, and a way to query the pool and a transaction.
func attach[T any](db *DB, driver riverdriver.Driver[T], pool query, inTx func(T) query) error {
	silent := slog.New(slog.DiscardHandler)
	inserter, err := river.NewClient(driver, &river.Config{Schema: db.schema, Logger: silent, FetchCooldown: river.FetchCooldownMin})
	if err != nil {
		return err
	}
	db.pool = Conn{db: db, executor: driver.GetExecutor(), query: pool}
	db.begin = func(ctx context.Context) (Tx, error) {
		executor, err := driver.GetExecutor().Begin(ctx)
		if err != nil {
			return Tx{}, err
		}
		tx := driver.UnwrapTx(executor)
		return Tx{Conn{ctx, db, executor, inTx(tx)}, executor, boundClient[T]{inserter, tx}}, nil
	}
	db.newClient = func(config *river.Config) (client, error) { return river.NewClient(driver, config) }
	db.migrateRiver = func(ctx context.Context) error {
		migrator, err := rivermigrate.New(driver, &rivermigrate.Config{Schema: db.schema, Logger: silent})
		if err == nil {
			_, err = migrator.Migrate(ctx, rivermigrate.DirectionUp, nil)
		}
		return err
	}
	return nil
}

// migrate needs a lock to be held. It finishes what a killed process began.
func (db *DB) migrate(ctx context.Context, marked bool) error {
	if !marked {
		if err := db.Conn(ctx).Exec("CREATE TABLE " + versionTable + " (version INTEGER NOT NULL)"); err != nil {
			return err
		}
	}
	if found, err := db.version(ctx); err != nil || found == Version {
		return err
	}
	if err := db.migrateRiver(ctx); err != nil {
		return err
	}
	return db.Write(ctx, func(tx Tx) error {
		if err := tx.Exec(schemaSQL); err != nil {
			return err
		}
		return tx.Exec("INSERT INTO "+versionTable+" VALUES ($1)", Version)
	})
}

func (db *DB) version(ctx context.Context) (found int, err error) {
	_, err = db.Conn(ctx).Get("SELECT coalesce(max(version), 0) FROM "+versionTable, nil, &found)
	if found > Version {
		err = fmt.Errorf("version %d, and this release reads up to %d: %w", found, Version, ErrNewer)
	}
	return found, err
}
