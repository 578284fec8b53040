// Package sqlitefile is how the embedded ledger and the index open an SQLite file that other
// processes share, without writing over one that is something else.
package sqlitefile

import (
	"context"
	"database/sql"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// A Kind is one of our kinds of database.
type Kind struct {
	VersionTable string // the first table that a new one gets, which so marks it
	ErrOther     error  // refuses a file of another kind
}

// Lock makes a file's folder, and keeps other processes from opening the file until unlock is called.
// Neither goose nor a change of journal mode waits for another process that is doing the same.
func (k Kind) Lock(ctx context.Context, name string) (path string, unlock func(), err error) {
	if path, err = filepath.Abs(name); err != nil {
		return "", nil, err
	}
	// SQLite takes a file of one byte for an empty database, and would write over it.
	if info, err := os.Stat(path); err == nil && (!info.Mode().IsRegular() || info.Size() == 1) {
		return "", nil, k.ErrOther
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return "", nil, err
	}
	lock := flock.New(path + ".lock")
	if _, err := lock.TryLockContext(ctx, 10*time.Millisecond); err != nil {
		return "", nil, err
	}
	return path, func() { _ = lock.Unlock() }, nil // the process's end releases it too
}

// Recognise accepts an empty database or one of this kind, and writes nothing.
func (k Kind) Recognise(ctx context.Context, db *sql.DB) error {
	var tables, ours int
	err := db.QueryRowContext(ctx, "SELECT count(*), count(*) FILTER (WHERE name = ?) FROM sqlite_schema", k.VersionTable).Scan(&tables, &ours)
	if cause, ok := errors.AsType[*sqlite.Error](err); ok && cause.Code() == sqlite3.SQLITE_NOTADB || tables > 0 && ours == 0 {
		return k.ErrOther
	}
	return err
}

// Open opens an absolute path. Its transactions take the given lock, and wait 30 seconds for it.
func Open(path, lock string, pragmas ...string) (*sql.DB, error) {
	// In a URI, a path's ?, # and % stay part of the path.
	uri := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}
	uri.RawQuery = url.Values{"_txlock": {lock}, "_pragma": append([]string{"busy_timeout(30000)"}, pragmas...)}.Encode()
	return sql.Open("sqlite", uri.String())
}
