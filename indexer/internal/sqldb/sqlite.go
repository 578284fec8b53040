package sqldb

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/pressly/goose/v3"

	"github.com/tickproof/tickproof/internal/sqlitefile"
)

const sqliteReaders = 4

var indexFile = sqlitefile.Kind{VersionTable: versionTable, ErrOther: ErrNotIndex}

// toSQLite has each table kept in the order of its key, which saves an index.
var toSQLite = strings.NewReplacer("BIGINT PRIMARY KEY", "INTEGER PRIMARY KEY", "/* clustered */", "WITHOUT ROWID", "BYTEA", "BLOB")

func openSQLite(ctx context.Context, name string, migrations fs.FS) (*DB, error) {
	path, unlock, err := indexFile.Lock(ctx, name)
	if errors.Is(err, ErrNotIndex) {
		return nil, fmt.Errorf("%s: %w", name, err)
	} else if err != nil {
		return nil, err
	}
	defer unlock()

	db := &DB{Name: name}
	// Seldom checkpointing lets one write to the file stand for many changes to an index's page.
	db.writer, err = sqlitePool(path, 1, "immediate",
		"synchronous(FULL)", "cache_size(-32768)", "wal_autocheckpoint(16384)", "journal_size_limit(134217728)")
	if err != nil {
		return nil, err
	}
	if db.readers, err = sqlitePool(path, sqliteReaders, "deferred", "query_only(ON)"); err != nil {
		return nil, errors.Join(err, db.writer.Close())
	}
	return db.opened(db.prepareSQLite(ctx, migrations))
}

func sqlitePool(path string, size int, lock string, pragmas ...string) (*sql.DB, error) {
	pool, err := sqlitefile.Open(path, lock, pragmas...)
	if err == nil {
		pool.SetMaxOpenConns(size)
		pool.SetMaxIdleConns(size)
	}
	return pool, err
}

func (db *DB) prepareSQLite(ctx context.Context, migrations fs.FS) error {
	if err := indexFile.Recognise(ctx, db.writer); err != nil {
		return err
	}
	if err := db.migrate(ctx, goose.DialectSQLite3, migrations, toSQLite); err != nil {
		return err
	}
	_, err := db.writer.ExecContext(ctx, "PRAGMA journal_mode = WAL")
	return err
}
