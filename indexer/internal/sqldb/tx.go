package sqldb

import (
	"context"
	"database/sql"
	"errors"
	"strconv"
	"strings"
)

// Stop ends [Tx.Each] early, with no error.
var Stop = errors.New("stop") //nolint:revive,staticcheck // a signal, like fs.SkipAll

// A Tx is a transaction. It prepares each statement once.
type Tx struct {
	ctx        context.Context
	tx         *sql.Tx
	postgres   bool
	statements map[string]*sql.Stmt
}

// Read runs work on one snapshot of the database.
func (db *DB) Read(ctx context.Context, work func(*Tx) error) error {
	var options sql.TxOptions
	if db.postgres {
		options = sql.TxOptions{Isolation: sql.LevelRepeatableRead, ReadOnly: true}
	}
	return db.run(ctx, db.readers, &options, work)
}

// Write commits what work does, unless it returns an error. Writers that must exclude each other
// start by updating the same row.
func (db *DB) Write(ctx context.Context, work func(*Tx) error) error {
	var options sql.TxOptions
	if db.postgres {
		options.Isolation = sql.LevelReadCommitted
	}
	return db.run(ctx, db.writer, &options, work)
}

func (db *DB) run(ctx context.Context, pool *sql.DB, options *sql.TxOptions, work func(*Tx) error) error {
	tx, err := pool.BeginTx(ctx, options)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }() // does nothing after a commit
	t := &Tx{ctx: ctx, tx: tx, postgres: db.postgres, statements: map[string]*sql.Stmt{}}
	if !db.postgres {
		// SQLite's driver would start a goroutine to watch each statement. The transaction still ends with ctx.
		t.ctx = context.WithoutCancel(ctx)
	}
	if err = work(t); err == nil {
		err = tx.Commit()
	}
	if err != nil && ctx.Err() != nil {
		return ctx.Err()
	}
	return err
}

// Exec runs a statement, and returns how many rows it changed.
func (t *Tx) Exec(query string, args ...any) (int64, error) {
	var result sql.Result
	statement, err := t.prepare(query)
	switch {
	case err != nil:
	case t.postgres:
		result, err = t.tx.ExecContext(t.ctx, numbered(query), args...)
	default:
		result, err = statement.ExecContext(t.ctx, args...)
	}
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}

func (t *Tx) query(query string, args []any) (*sql.Rows, error) {
	if t.postgres {
		return t.tx.QueryContext(t.ctx, numbered(query), args...)
	}
	statement, err := t.prepare(query)
	if err != nil {
		return nil, err
	}
	return statement.QueryContext(t.ctx, args...)
}

// prepare does nothing on PostgreSQL, whose driver keeps statements by itself.
func (t *Tx) prepare(query string) (statement *sql.Stmt, err error) {
	if statement = t.statements[query]; statement == nil && !t.postgres {
		if statement, err = t.tx.PrepareContext(t.ctx, query); err == nil {
			t.statements[query] = statement
		}
	}
	return statement, err
}

// Each scans each row of a query into the pointers, and calls visit, which must not use the transaction.
func (t *Tx) Each(query string, args, into []any, visit func() error) error {
	rows, err := t.query(query, args)
	if err != nil {
		return err
	}
	defer func() { _ = rows.Close() }() // rows.Err reports what went wrong
	for rows.Next() {
		if err := rows.Scan(into...); err != nil {
			return err
		}
		if err := visit(); errors.Is(err, Stop) {
			return rows.Close()
		} else if err != nil {
			return err
		}
	}
	return rows.Err()
}

// Get scans a query's first row into the pointers, and reports whether there is one.
func (t *Tx) Get(query string, args []any, into ...any) (found bool, err error) {
	err = t.Each(query, args, into, func() error {
		found = true
		return Stop
	})
	return found, err
}

// numbered turns ?, ? into $1, $2.
func numbered(query string) string {
	var text strings.Builder
	for i, part := range strings.Split(query, "?") {
		if i > 0 {
			text.WriteString("$" + strconv.Itoa(i))
		}
		text.WriteString(part)
	}
	return text.String()
}
