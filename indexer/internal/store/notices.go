package store

import (
	"context"
	"errors"

	"github.com/tickproof/tickproof/indexer/internal/sqldb"
	"github.com/tickproof/tickproof/indexer/model"
)

// KeptNotices is how many of the latest notices an index keeps.
const KeptNotices = 10_000

// ErrNoticesGone tells a listener that it has missed notices.
var ErrNoticesGone = errors.New("the index does not have the notices after that one: read everything again")

// Changed returns a channel that is closed when this Store next commits a notice. Take it before
// reading. It says nothing of another process's commits.
func (s *Store) Changed() <-chan struct{} {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.changed
}

func (s *Store) announce() {
	s.mu.Lock()
	defer s.mu.Unlock()
	close(s.changed)
	s.changed = make(chan struct{})
}

// LastNotice returns the ID of the latest notice, or 0.
func (s *Store) LastNotice(ctx context.Context) (int64, error) {
	p, err := read(ctx, s, readProgress)
	return p.lastNotice, err
}

// Notices returns up to limit of those after an ID, oldest first, or [ErrNoticesGone].
func (s *Store) Notices(ctx context.Context, after int64, limit int) ([]model.Notice, error) {
	if limit <= 0 {
		limit = model.DefaultLimit
	}
	return read(ctx, s, func(tx *sqldb.Tx) (notices []model.Notice, err error) {
		p, err := readProgress(tx)
		if err != nil {
			return nil, err
		}
		if after < max(0, p.lastNotice-KeptNotices) || after > p.lastNotice {
			return nil, ErrNoticesGone
		}
		var n model.Notice
		err = tx.Each("SELECT id, type, kind, game, instance, time FROM notices WHERE id > ? ORDER BY id LIMIT ?", []any{after, limit},
			[]any{&n.ID, &n.Type, &n.Kind, asText{&n.Game}, asText{&n.Instance}, &n.Time}, func() error {
				notices = append(notices, n)
				return nil
			})
		return notices, err
	})
}

// notify adds a notice, unless it would repeat the one before it in this transaction.
func (w *writer) notify(n model.Notice) {
	if n.ID = w.lastNotice; len(w.notices) > 0 && w.notices[len(w.notices)-1] == n {
		return
	}
	w.lastNotice++
	n.ID = w.lastNotice
	w.notices = append(w.notices, n)
	w.notices = w.notices[max(0, len(w.notices)-KeptNotices):]
}

func (w *writer) saveNotices() error {
	if _, err := w.tx.Exec("DELETE FROM notices WHERE id <= ?", w.lastNotice-KeptNotices); err != nil {
		return err
	}
	rows := sqldb.NewRows("notices (id, type, kind, game, instance, time)", "")
	for _, n := range w.notices {
		rows.Add(n.ID, n.Type, n.Kind, feltOrNull(n.Game), feltOrNull(n.Instance), n.Time)
	}
	return w.tx.Insert(rows)
}
