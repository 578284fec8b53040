// Package sqldb hides the differences between SQLite and PostgreSQL: [Open] a database, then
// [DB.Read] or [DB.Write] it with statements whose parameters are question marks.
package sqldb

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/pressly/goose/v3"

	"github.com/tickproof/tickproof/internal/dburl"
	"github.com/tickproof/tickproof/internal/migration"
)

// The ways in which [Open] refuses a database. It leaves the database as it was.
var (
	ErrNotIndex = errors.New("it holds something other than a tickproof index: name another database")
	ErrNewer    = errors.New("the index was written by a newer release: upgrade tickproof")
)

// versionTable is the first table that a new index gets, so it also marks a database as one.
const versionTable = "tickproof_index_version"

// A DB is an open database. It is safe for concurrent use.
type DB struct {
	Name string // for messages; it has no password

	readers, writer *sql.DB
	postgres        bool
}

// Open opens a postgres:// URL or the path of an SQLite file, and runs the migrations that it lacks.
// They are files of PostgreSQL's SQL, whose names sort by version, from 1.
func Open(ctx context.Context, dsn string, migrations fs.FS) (*DB, error) {
	switch rest, isPostgres, err := dburl.Cut(dsn); {
	case err != nil:
		return nil, fmt.Errorf("the %w", err)
	case isPostgres:
		return openPostgres(ctx, rest, migrations)
	}
	return openSQLite(ctx, dsn, migrations)
}

// Close closes the connections.
func (db *DB) Close() error { return errors.Join(db.readers.Close(), db.writer.Close()) }

// migrate needs a lock to be held.
func (db *DB) migrate(ctx context.Context, dialect goose.Dialect, files fs.FS, translate *strings.Replacer) error {
	names, err := fs.Glob(files, "*.sql")
	if err != nil {
		return err
	}
	var steps []*goose.Migration
	for i, name := range names {
		script, err := fs.ReadFile(files, name)
		if err != nil {
			return err
		}
		steps = append(steps, goose.NewGoMigration(int64(i+1), &goose.GoFunc{RunTx: func(ctx context.Context, tx *sql.Tx) error {
			_, err := tx.ExecContext(ctx, translate.Replace(string(script)))
			return err
		}}, nil))
	}
	provider, err := migration.Schema{Dialect: dialect, VersionTable: versionTable, Steps: steps, ErrNewer: ErrNewer}.Check(ctx, db.writer)
	if err != nil {
		return err
	}
	_, err = provider.Up(ctx)
	return err
}

// opened finishes an attempt to open, which ended in err.
func (db *DB) opened(err error) (*DB, error) {
	if err != nil {
		return nil, fmt.Errorf("%s: %w", db.Name, errors.Join(err, db.Close()))
	}
	return db, nil
}
