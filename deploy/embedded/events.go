package embedded

import (
	"context"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/terms"
)

// Events implements [deploy.Ledger].
func (l *Ledger) Events(ctx context.Context, after deploy.Cursor, limit int) ([]deploy.Event, deploy.Cursor, error) {
	if limit <= 0 || limit > deploy.MaxEvents {
		limit = deploy.MaxEvents
	}
	events, err := read(ctx, l, func(tx transaction) ([]deploy.Event, error) {
		number, ok := l.number(after)
		if !ok || number > tx.events {
			return nil, fmt.Errorf("%.80q: %w: start again from the empty one", after, deploy.ErrBadCursor)
		}
		events, err := l.page(tx, number, limit)
		return events, tx.fault(err)
	})
	if err != nil || len(events) == 0 {
		return nil, after, err
	}
	return events, events[len(events)-1].Cursor, nil
}

func (l *Ledger) page(tx transaction, after int64, limit int) (events []deploy.Event, err error) {
	rows, err := tx.sql.Query("SELECT number, event FROM events WHERE number > ? ORDER BY number LIMIT ?", after, limit)
	if err != nil {
		return nil, err
	}
	defer func() { _ = rows.Close() }() // rows.Err reports what went wrong
	for rows.Next() {
		var number int64
		var encoded []byte
		if err := rows.Scan(&number, &encoded); err != nil {
			return nil, err
		}
		var event deploy.Event
		if err := json.Unmarshal(encoded, &event); err != nil {
			return nil, fmt.Errorf("event %d: %w", number, err)
		}
		event.Cursor = l.cursor(number)
		events = append(events, event)
	}
	return events, rows.Err()
}

func (tx transaction) emit(id terms.MatchID, changes ...deploy.Change) error {
	for _, change := range changes {
		event := deploy.Event{Time: tx.now, Match: id, Change: change}
		if err := tx.put(event, "INSERT INTO events (event, time) VALUES (?, ?)", tx.now); err != nil {
			return err
		}
	}
	return nil
}

// cursor has a part of the chain id, so that a reader notices when the file is replaced by a new ledger.
func (l *Ledger) cursor(number int64) deploy.Cursor {
	chain := l.chain.Bytes()
	return deploy.Cursor(fmt.Sprintf("%d@%x", number, chain[24:]))
}

func (l *Ledger) number(cursor deploy.Cursor) (int64, bool) {
	if cursor == "" {
		return 0, true
	}
	digits, _, _ := strings.Cut(string(cursor), "@")
	number, err := strconv.ParseInt(digits, 10, 64)
	return number, err == nil && number > 0 && l.cursor(number) == cursor
}
