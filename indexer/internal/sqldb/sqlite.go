package sqldb

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/pressly/goose/v3"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

const sqliteReaders = 4

// toSQLite has each table kept in the order of its key, which saves an index.
var toSQLite = strings.NewReplacer("BIGINT PRIMARY KEY", "INTEGER PRIMARY KEY", "/* clustered */", "WITHOUT ROWID", "BYTEA", "BLOB")

func openSQLite(ctx context.Context, name string, migrations fs.FS) (*DB, error) {
	path, err := filepath.Abs(name)
	if err != nil {
		return nil, err
	}
	// SQLite takes a file of one byte for an empty database, and would write over it.
	if info, err := os.Stat(path); err == nil && (!info.Mode().IsRegular() || info.Size() == 1) {
		return nil, fmt.Errorf("%s: %w", name, ErrNotIndex)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(path + ".lock")
	if _, err := lock.TryLockContext(ctx, 10*time.Millisecond); err != nil {
		return nil, err
	}
	defer func() { _ = lock.Unlock() }() // the process's end releases it too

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
	// In a URI, a path's ?, # and % stay part of the path.
	uri := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}
	uri.RawQuery = url.Values{"_txlock": {lock}, "_pragma": append(pragmas, "busy_timeout(30000)")}.Encode()
	pool, err := sql.Open("sqlite", uri.String())
	if err == nil {
		pool.SetMaxOpenConns(size)
		pool.SetMaxIdleConns(size)
	}
	return pool, err
}

func (db *DB) prepareSQLite(ctx context.Context, migrations fs.FS) error {
	var tables, ours int
	err := db.writer.QueryRowContext(ctx, "SELECT count(*), count(*) FILTER (WHERE name = ?) FROM sqlite_schema", versionTable).Scan(&tables, &ours)
	if cause, ok := errors.AsType[*sqlite.Error](err); ok && cause.Code() == sqlite3.SQLITE_NOTADB || tables > 0 && ours == 0 {
		return ErrNotIndex
	} else if err != nil {
		return err
	}
	if err := db.migrate(ctx, goose.DialectSQLite3, migrations, toSQLite); err != nil {
		return err
	}
	_, err = db.writer.ExecContext(ctx, "PRAGMA journal_mode = WAL")
	return err
}
