// Package store keeps a ledger's events in SQL, in the tables that docs/schema.md describes.
//
//   - To open one: [Open].
//   - To follow a ledger: [Store.Position], [Store.Advance], and after a reorg [Store.Mark] and [Store.Rewind].
//   - To query: the methods of [model.Reader].
//   - To listen: [Store.Changed], [Store.Notices], [Store.LastNotice].
//   - For transcripts: [Store.PutTranscript], [Store.Transcript], and on chain [Store.Changes].
package store

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"sync"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/indexer/internal/sqldb"
	"github.com/tickproof/tickproof/indexer/model"
	"github.com/tickproof/tickproof/terms"
)

// The ways in which [Open] refuses a database.
var (
	ErrNotIndex   = sqldb.ErrNotIndex
	ErrNewer      = sqldb.ErrNewer
	ErrOtherChain = errors.New("the index is of another ledger: name another database, or delete this one to index afresh")
)

// ErrMoved refuses a write from a position that the index has left, as it does when two indexers share it.
var ErrMoved = errors.New("another indexer has moved the cursor: read the position again")

//go:embed migrations/*.sql
var migrations embed.FS

// A Store is an open index. It is safe for concurrent use, and processes may share its database.
type Store struct {
	db    *sqldb.DB
	chain terms.Felt

	writing chan struct{} // holds a token during a write, and so guards cache
	cache   *cache

	mu      sync.Mutex
	changed chan struct{}
}

var _ model.Reader = (*Store)(nil)

// A Position is how far an index has come.
type Position struct {
	Cursor     deploy.Cursor
	Events     int64 // they are numbered from 1
	Unreadable int64
	Reorgs     int64
}

// progress is the table of that name.
type progress struct {
	Position
	lastNotice int64
}

// Open opens the index of a chain at the path of an SQLite file or at a postgres:// URL, or makes one there.
func Open(ctx context.Context, dsn string, chain terms.Felt) (*Store, error) {
	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return nil, err
	}
	db, err := sqldb.Open(ctx, dsn, files)
	if err != nil {
		return nil, err
	}
	s := &Store{db: db, chain: chain, writing: make(chan struct{}, 1), changed: make(chan struct{})}
	if err := db.Write(ctx, s.claim); err != nil {
		return nil, s.named(errors.Join(err, db.Close()))
	}
	return s, nil
}

func (s *Store) claim(tx *sqldb.Tx) error {
	if _, err := tx.Exec("UPDATE progress SET chain = ? WHERE chain = ''", s.chain.String()); err != nil {
		return err
	}
	var chain string
	if _, err := tx.Get("SELECT chain FROM progress", nil, &chain); err != nil || chain == s.chain.String() {
		return err
	}
	return fmt.Errorf("its chain id is %s, and the ledger's is %v: %w", chain, s.chain, ErrOtherChain)
}

// Close closes the database.
func (s *Store) Close() error { return s.db.Close() }

// Chain returns the id of the chain that is indexed.
func (s *Store) Chain() terms.Felt { return s.chain }

// Position returns how far the index has come.
func (s *Store) Position(ctx context.Context) (Position, error) {
	p, err := read(ctx, s, readProgress)
	return p.Position, err
}

const progressColumns = "cursor, events, unreadable, reorgs, last_notice"

func readProgress(tx *sqldb.Tx) (progress, error) {
	return scanProgress(tx, "SELECT "+progressColumns+" FROM progress")
}

func scanProgress(tx *sqldb.Tx, query string) (p progress, err error) {
	found, err := tx.Get(query, nil, &p.Cursor, &p.Events, &p.Unreadable, &p.Reorgs, &p.lastNotice)
	if err == nil && !found {
		err = errors.New("the table progress has lost its row: index afresh into another database")
	}
	return p, err
}

// named says which database an error is from, unless the fault is the caller's.
func (s *Store) named(err error) error {
	if err == nil || errors.Is(err, model.ErrNotFound) || errors.Is(err, model.ErrBadQuery) {
		return err
	}
	return fmt.Errorf("%s: %w", s.db.Name, err)
}

func read[T any](ctx context.Context, s *Store, query func(*sqldb.Tx) (T, error)) (result T, err error) {
	err = s.db.Read(ctx, func(tx *sqldb.Tx) (err error) {
		result, err = query(tx)
		return err
	})
	return result, s.named(err)
}
