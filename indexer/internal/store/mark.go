package store

import (
	"context"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/indexer/internal/sqldb"
	"github.com/tickproof/tickproof/terms"
)

// A Mark is enough of a stored event to ask a ledger whether it still has it.
type Mark struct {
	Cursor deploy.Cursor
	Time   int64

	kind                  string
	instance, transaction terms.Felt
}

// OnChain reports whether the event came in a transaction, so that its cursor names a block.
func (m Mark) OnChain() bool { return !m.transaction.IsZero() }

// Is reports whether the mark could be of an event.
func (m Mark) Is(e deploy.Event) bool {
	return m.Cursor == e.Cursor && (m.kind == unreadableKind || m.Time == e.Time && m.kind == e.Kind() && m.instance == e.Match.Instance)
}

// Mark returns that of the event of a number, or of the last of its transaction. For 0 it is the
// zero Mark. If the event has been undone, the error is [ErrMoved].
func (s *Store) Mark(ctx context.Context, number int64) (Mark, error) {
	return read(ctx, s, func(tx *sqldb.Tx) (Mark, error) { return readMark(tx, number) })
}

func readMark(tx *sqldb.Tx, number int64) (m Mark, err error) {
	if number == 0 {
		return m, nil
	}
	var passed struct{ Transaction deploy.Transaction }
	found, err := tx.Get(`SELECT e.cursor, e.time, e.kind, i.instance, t.hash, u.event
		FROM (SELECT * FROM events WHERE number >= ? AND cursor IS NOT NULL ORDER BY number LIMIT 1) e
		LEFT JOIN instances i ON i.id = e.instance_id
		LEFT JOIN transactions t ON t.id = e.transaction_id
		LEFT JOIN unreadable u ON u.number = e.number`,
		[]any{number}, &m.Cursor, &m.Time, &m.kind, asText{&m.instance}, asText{&m.transaction}, asJSON{&passed})
	if err == nil && !found {
		err = ErrMoved
	}
	if m.kind == unreadableKind {
		m.transaction = passed.Transaction.Hash
	}
	return m, err
}
