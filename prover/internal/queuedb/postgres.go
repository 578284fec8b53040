package queuedb

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"

	"github.com/tickproof/tickproof/internal/dburl"
)

const (
	minConnections = 4
	connectTimeout = 10 * time.Second
	migrationLock  = 0x7469636b71756575 // "tickqueu"
	idleLimit      = "idle_in_transaction_session_timeout"
	deadlockCode   = "40P01"
)

var postgresDialect = strings.NewReplacer(
	"{serial}", "BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY", "{bytes}", "BYTEA", "{lock}", "FOR UPDATE",
	"{now}", "now()", "{clock}", "CAST(1000 * extract(epoch FROM now()) AS BIGINT)",
	"{ms ", "CAST(1000 * extract(epoch FROM ", "}", ") AS BIGINT)")

// River's notifications leave room for a schema of 46 characters.
var plainSchema = regexp.MustCompile(`^[a-z_][a-z0-9_]{0,39}$`)

// parsePostgres reads what follows the scheme. The queue gets a schema of its own, named after
// that of the URL, since an index wants its schema to itself.
func parsePostgres(rest string) (config *pgxpool.Config, schema string, err error) {
	if config, err = dburl.Parse(rest, pgxpool.ParseConfig); err != nil {
		return nil, "", err
	}
	settings := config.ConnConfig.RuntimeParams
	if schema = strings.ToLower(cmp.Or(settings["search_path"], "tickproof")); !plainSchema.MatchString(schema) {
		return nil, "", errors.New("the database's search_path must be one schema, of up to 40 letters, digits and underscores")
	}
	schema += "_queue"
	settings["search_path"] = schema
	// A machine that vanishes in a transaction would otherwise keep a round locked for hours.
	settings[idleLimit] = cmp.Or(settings[idleLimit], "60s")
	config.MaxConns = max(config.MaxConns, minConnections)
	config.ConnConfig.ConnectTimeout = cmp.Or(config.ConnConfig.ConnectTimeout, connectTimeout)
	return config, schema, nil
}

func openPostgres(ctx context.Context, rest string) (*DB, error) {
	config, schema, err := parsePostgres(rest)
	if err != nil {
		return nil, err
	}
	pool, err := pgxpool.NewWithConfig(context.WithoutCancel(ctx), config)
	if err != nil {
		return nil, err
	}
	at := config.ConnConfig
	db := &DB{
		Name:   fmt.Sprintf("postgres://%s:%d/%s", at.Host, at.Port, at.Database),
		schema: schema, dialect: postgresDialect, close: func() error { pool.Close(); return nil },
	}
	if err := attach(db, riverpgxv5.New(pool), queryPostgres(pool.Query), func(tx pgx.Tx) query { return queryPostgres(tx.Query) }); err != nil {
		return db.opened(err)
	}
	return db.opened(pgx.BeginFunc(ctx, pool, func(lock pgx.Tx) error {
		if _, err := lock.Exec(ctx, "SELECT pg_advisory_xact_lock($1)", migrationLock); err != nil {
			return err
		}
		return db.preparePostgres(ctx)
	}))
}

// preparePostgres needs no right to create anything in a queue that is up to date.
func (db *DB) preparePostgres(ctx context.Context) error {
	var exists bool
	var tables, ours int
	_, err := db.Conn(ctx).Get(`SELECT EXISTS (SELECT FROM pg_namespace WHERE nspname = $1), count(*), count(*) FILTER (WHERE tablename = $2)
		FROM pg_tables WHERE schemaname = $1`, []any{db.schema, versionTable}, &exists, &tables, &ours)
	switch {
	case err != nil:
	case tables > 0 && ours == 0:
		err = fmt.Errorf("schema %s: %w", db.schema, ErrNotQueue)
	case !exists:
		err = db.Conn(ctx).Exec("CREATE SCHEMA " + db.schema)
	}
	if err != nil {
		return err
	}
	return db.migrate(ctx, ours > 0)
}

func queryPostgres(run func(context.Context, string, ...any) (pgx.Rows, error)) query {
	return func(ctx context.Context, statement string, args, into []any, visit func() error) error {
		rows, err := run(ctx, statement, args...)
		if err == nil {
			_, err = pgx.ForEachRow(rows, into, visit)
		}
		return err
	}
}

func deadlocked(err error) bool {
	cause, ok := errors.AsType[*pgconn.PgError](err)
	return ok && cause.Code == deadlockCode
}
