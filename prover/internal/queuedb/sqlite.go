package queuedb

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"

	"github.com/riverqueue/river/riverdriver/riversqlite"

	"github.com/tickproof/tickproof/internal/sqlitefile"
)

var queueFile = sqlitefile.Kind{VersionTable: versionTable, ErrOther: ErrNotQueue}

// A transaction locks the whole file, so no row needs a lock.
var sqliteDialect = strings.NewReplacer(
	"{serial}", "INTEGER PRIMARY KEY AUTOINCREMENT", "{bytes}", "BLOB", "{lock}", "",
	"{now}", "datetime('now', 'subsec')", "{clock}", "CAST(1000 * unixepoch('subsec') AS BIGINT)",
	"{ms ", "CAST(1000 * unixepoch(", "}", ", 'subsec') AS BIGINT)")

func openSQLite(ctx context.Context, name string) (*DB, error) {
	path, unlock, err := queueFile.Lock(ctx, name)
	if errors.Is(err, ErrNotQueue) {
		return nil, fmt.Errorf("%s: %w", name, err)
	} else if err != nil {
		return nil, err
	}
	defer unlock()

	pool, err := sqlitefile.Open(path, "immediate", "synchronous(FULL)")
	if err != nil {
		return nil, err
	}
	pool.SetMaxOpenConns(1) // as River asks
	db := &DB{Name: name, dialect: sqliteDialect, close: pool.Close}
	if err := attach(db, riversqlite.New(pool), querySQLite(pool.QueryContext), func(tx *sql.Tx) query { return querySQLite(tx.QueryContext) }); err != nil {
		return db.opened(err)
	}
	if err := queueFile.Recognise(ctx, pool); err != nil {
		return db.opened(err)
	}
	return db.opened(db.prepareSQLite(ctx))
}

func (db *DB) prepareSQLite(ctx context.Context) error {
	marked, err := db.Conn(ctx).Get("SELECT 1 FROM sqlite_schema WHERE name = $1", []any{versionTable}, new(int))
	if err != nil {
		return err
	}
	if err := db.migrate(ctx, marked); err != nil {
		return err
	}
	return db.Conn(ctx).Exec("PRAGMA journal_mode = WAL")
}

func querySQLite(run func(context.Context, string, ...any) (*sql.Rows, error)) query {
	return func(ctx context.Context, statement string, args, into []any, visit func() error) error {
		rows, err := run(ctx, statement, args...)
		if err != nil {
			return err
		}
		defer func() { _ = rows.Close() }() // rows.Err reports what went wrong
		for rows.Next() {
			if err := rows.Scan(into...); err != nil {
				return err
			}
			if err := visit(); err != nil {
				return err
			}
		}
		return rows.Err()
	}
}
