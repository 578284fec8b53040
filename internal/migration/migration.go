// Package migration is how the embedded ledger and the index use goose.
package migration

import (
	"context"
	"database/sql"
	"fmt"
	"io/fs"

	"github.com/pressly/goose/v3"
)

// A Schema is the migrations of one kind of database.
type Schema struct {
	Dialect      goose.Dialect
	VersionTable string
	Files        fs.FS              // in goose's SQL, or nil
	Steps        []*goose.Migration // in Go, or nil
	ErrNewer     error              // refuses a database that has had a migration which is not among them
}

// Check refuses a newer database. Otherwise the provider's Up brings it up to date.
// A lock must be held throughout: goose does not wait for another process that is doing the same.
func (s Schema) Check(ctx context.Context, db *sql.DB) (*goose.Provider, error) {
	provider, err := goose.NewProvider(s.Dialect, db, s.Files,
		goose.WithGoMigrations(s.Steps...), goose.WithTableName(s.VersionTable), goose.WithDisableGlobalRegistry(true))
	if err != nil {
		return nil, err
	}
	found, known, err := provider.GetVersions(ctx)
	if err != nil {
		return nil, err
	}
	if found > known {
		return nil, fmt.Errorf("version %d, and this release reads up to %d: %w", found, known, s.ErrNewer)
	}
	return provider, nil
}
