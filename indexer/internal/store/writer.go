package store

import (
	"context"

	"github.com/tickproof/tickproof/indexer/internal/fold"
	"github.com/tickproof/tickproof/indexer/internal/sqldb"
	"github.com/tickproof/tickproof/indexer/model"
)

// A writer is the one transaction that may change the index. It gathers rows, to insert them in bulk.
type writer struct {
	tx *sqldb.Tx
	progress
	cache *cache

	tables
	touched map[*fold.Match]*fold.Match // each match that has changed, and what its rows say; nil if it has none
	tally   *fold.Tally
	notices []model.Notice
}

// write commits what work does together with the new position, which it returns.
func (s *Store) write(ctx context.Context, work func(*writer) error) (Position, error) {
	select {
	case s.writing <- struct{}{}:
		defer func() { <-s.writing }()
	case <-ctx.Done():
		return Position{}, ctx.Err()
	}
	w := &writer{cache: s.cache, tables: newTables(), touched: map[*fold.Match]*fold.Match{}, tally: fold.NewTally()}
	s.cache = nil // after a failure it may be ahead of the database
	var before progress
	err := s.db.Write(ctx, func(tx *sqldb.Tx) (err error) {
		// The update makes every other process's writer wait.
		if before, err = scanProgress(tx, "UPDATE progress SET events = events RETURNING "+progressColumns); err != nil {
			return err
		}
		w.tx, w.progress = tx, before
		if w.cache == nil || w.cache.at != w.Position {
			w.cache = newCache()
		}
		if err := work(w); err != nil {
			return err
		}
		return w.finish()
	})
	if err != nil {
		return Position{}, s.named(err)
	}
	s.cache, w.cache.at = w.cache, w.Position
	if w.lastNotice != before.lastNotice {
		s.announce()
	}
	return w.Position, nil
}

// flush writes all that is gathered, after which the cache may forget any of it.
func (w *writer) flush() error {
	for after, before := range w.touched {
		w.tally.Replace(before, after)
		w.addMatch(before, after)
		if after.Over() {
			delete(w.cache.matches, after.Instance)
		}
	}
	clear(w.touched)
	if err := w.tx.Insert(w.all()...); err != nil {
		return err
	}
	w.cache.trim()
	return w.saveTally()
}

func (w *writer) finish() error {
	if err := w.flush(); err != nil {
		return err
	}
	if err := w.saveNotices(); err != nil {
		return err
	}
	_, err := w.tx.Exec("UPDATE progress SET cursor = ?, events = ?, unreadable = ?, reorgs = ?, last_notice = ?",
		string(w.Cursor), w.Events, w.Unreadable, w.Reorgs, w.lastNotice)
	return err
}
