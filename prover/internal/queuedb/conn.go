package queuedb

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"encoding/json"
	"fmt"

	"github.com/riverqueue/river/riverdriver"
)

type query func(ctx context.Context, statement string, args, into []any, visit func() error) error

// A Conn runs statements until a context ends.
type Conn struct {
	ctx      context.Context
	db       *DB
	executor riverdriver.Executor
	query    query
}

// Conn runs each statement by itself. Within a [DB.Write] it would wait for ever, as SQLite has one connection.
func (db *DB) Conn(ctx context.Context) Conn {
	c := db.pool
	c.ctx = ctx
	return c
}

// Exec runs a statement.
func (c Conn) Exec(statement string, args ...any) error {
	return c.executor.Exec(c.ctx, c.db.dialect.Replace(statement), args...)
}

// Each scans each row of a query into the pointers, and calls visit, which must not use the database.
func (c Conn) Each(statement string, args, into []any, visit func() error) error {
	return c.query(c.ctx, c.db.dialect.Replace(statement), args, into, visit)
}

// Get scans a query's only row into the pointers, and reports whether there is one.
func (c Conn) Get(statement string, args []any, into ...any) (found bool, err error) {
	err = c.Each(statement, args, into, func() error {
		found = true
		return nil
	})
	return found, err
}

// IDs returns a query's only column.
func (c Conn) IDs(statement string, args ...any) (ids []int64, err error) {
	var id int64
	err = c.Each(statement, args, []any{&id}, func() error {
		ids = append(ids, id)
		return nil
	})
	return ids, err
}

// A Tx is a transaction.
type Tx struct {
	Conn
	end   riverdriver.ExecutorTx
	river txClient
}

// Write commits what work does, unless it returns an error. Work may be run again: River updates
// jobs in batches, in no set order, so PostgreSQL may find a deadlock.
func (db *DB) Write(ctx context.Context, work func(Tx) error) error {
	for {
		if err := db.write(ctx, work); !deadlocked(err) {
			return err
		}
	}
}

func (db *DB) write(ctx context.Context, work func(Tx) error) error {
	tx, err := db.begin(ctx)
	if err != nil {
		return err
	}
	defer func() { _ = tx.end.Rollback(ctx) }() // does nothing after a commit
	if err := work(tx); err != nil {
		return err
	}
	return tx.end.Commit(ctx)
}

// A Column is both an argument and a place to scan into.
type Column interface {
	driver.Valuer
	sql.Scanner
}

// JSON keeps a value in a column of text. NULL reads as its zero.
func JSON[T any](value *T) Column { return jsonColumn[T]{value} }

type jsonColumn[T any] struct{ value *T }

func (c jsonColumn[T]) Value() (driver.Value, error) {
	data, err := json.Marshal(c.value)
	return string(data), err
}

func (c jsonColumn[T]) Scan(source any) error {
	*c.value = *new(T)
	var text sql.NullString
	if err := text.Scan(source); err != nil || !text.Valid {
		return err
	}
	if err := json.Unmarshal([]byte(text.String), c.value); err != nil {
		return fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	return nil
}
