package sqldb

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"

	"github.com/tickproof/tickproof/internal/dburl"
)

const (
	postgresReaders = 8
	connectTimeout  = 10 * time.Second
	migrationLock   = 0x7469636b70726f6f // "tickproo"
)

// parsePostgres reads what follows the scheme.
func parsePostgres(rest string) (*pgx.ConnConfig, error) {
	config, err := dburl.Parse(rest, pgx.ParseConfig)
	if err != nil {
		return nil, err
	}
	config.ConnectTimeout = cmp.Or(config.ConnectTimeout, connectTimeout)
	return config, nil
}

func openPostgres(ctx context.Context, rest string, migrations fs.FS) (*DB, error) {
	config, err := parsePostgres(rest)
	if err != nil {
		return nil, err
	}
	db := &DB{
		Name:     fmt.Sprintf("postgres://%s:%d/%s", config.Host, config.Port, config.Database),
		readers:  stdlib.OpenDB(*config),
		writer:   stdlib.OpenDB(*config),
		postgres: true,
	}
	db.readers.SetMaxOpenConns(postgresReaders)
	db.readers.SetMaxIdleConns(postgresReaders)
	db.writer.SetMaxOpenConns(1)
	return db.opened(db.preparePostgres(ctx, migrations))
}

func (db *DB) preparePostgres(ctx context.Context, migrations fs.FS) error {
	lock, err := db.readers.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = lock.Rollback() }() // it only holds the lock
	if _, err := lock.ExecContext(ctx, "SELECT pg_advisory_xact_lock($1)", migrationLock); err != nil {
		return err
	}
	var tables, ours int
	var encoding string
	err = db.writer.QueryRowContext(ctx, `SELECT count(*), count(*) FILTER (WHERE tablename = $1), current_setting('server_encoding')
		FROM pg_tables WHERE schemaname = current_schema()`, versionTable).Scan(&tables, &ours, &encoding)
	if err != nil {
		return err
	}
	// In another, a stranger's game could have a name that cannot be stored. SQL_ASCII takes any bytes.
	if encoding != "UTF8" && encoding != "SQL_ASCII" {
		return fmt.Errorf("its encoding is %s: create the database with ENCODING 'UTF8'", encoding)
	}
	if tables > 0 && ours == 0 {
		return fmt.Errorf("%w, or an empty schema with ?search_path=", ErrNotIndex)
	}
	return db.migrate(ctx, goose.DialectPostgres, migrations, strings.NewReplacer())
}
