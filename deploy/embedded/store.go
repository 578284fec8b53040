package embedded

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/tickproof/tickproof/circuits"
	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/deploy/embedded/internal/rules"
	"github.com/tickproof/tickproof/terms"
)

// A transaction is one operation's view of the file. It ends with the context that it began with.
type transaction struct {
	sql    *sql.Tx
	path   string
	now    int64
	events int64 // how many there were when it began
}

func (l *Ledger) write(ctx context.Context, do func(transaction) error) error {
	return l.transact(ctx, &sql.TxOptions{}, do)
}

func read[T any](ctx context.Context, l *Ledger, get func(transaction) (T, error)) (result T, err error) {
	err = l.transact(ctx, &sql.TxOptions{ReadOnly: true}, func(tx transaction) (err error) {
		result, err = get(tx)
		return err
	})
	return result, err
}

func (l *Ledger) transact(ctx context.Context, options *sql.TxOptions, do func(transaction) error) (err error) {
	defer func() {
		if err != nil && ctx.Err() != nil {
			err = ctx.Err() // and not that database/sql has rolled the transaction back
		}
	}()
	if err := l.file.check(); err != nil {
		return err
	}
	tx := transaction{path: l.path}
	if tx.sql, err = l.db.BeginTx(ctx, options); err != nil {
		return tx.fault(err)
	}
	defer func() { _ = tx.sql.Rollback() }() // does nothing after a commit

	err = tx.sql.QueryRow("SELECT number, time FROM events ORDER BY number DESC LIMIT 1").Scan(&tx.events, &tx.now)
	if err != nil && !errors.Is(err, sql.ErrNoRows) {
		return tx.fault(err)
	}
	// The clock is read under the write lock, so that events are in the order of their times.
	tx.now = max(tx.now, l.clock().Unix())
	if err := do(tx); err != nil {
		return err
	}
	return tx.fault(tx.sql.Commit())
}

// fault names the file in an error that comes from it rather than from a message.
func (tx transaction) fault(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", tx.path, err)
}

func (tx transaction) game(address terms.Felt) (game deploy.Game, err error) {
	found, err := tx.get(&game, "SELECT game FROM games WHERE address = ?", address.String())
	if err == nil && !found {
		err = fmt.Errorf("game %v: %w", address, deploy.ErrUnknownGame)
	}
	return game, err
}

func (tx transaction) key(address terms.Felt) (*circuits.VerifyingKey, error) {
	var raw []byte
	if err := tx.sql.QueryRow("SELECT verifying_key FROM games WHERE address = ?", address.String()).Scan(&raw); err != nil {
		return nil, tx.fault(err)
	}
	key := new(circuits.VerifyingKey)
	return key, tx.fault(key.UnmarshalBinary(raw))
}

func (tx transaction) match(id terms.MatchID) (match deploy.Match, err error) {
	err = tx.ofMatch(&match, "SELECT state FROM matches WHERE game = ? AND instance = ?", id)
	return match, err
}

func (tx transaction) components(id terms.MatchID) (components []deploy.Component, err error) {
	err = tx.ofMatch(&components, "SELECT components FROM matches WHERE game = ? AND instance = ?", id)
	return components, err
}

func (tx transaction) ofMatch(into any, query string, id terms.MatchID) error {
	found, err := tx.get(into, query, id.Game.String(), id.Instance.String())
	if err == nil && !found {
		err = fmt.Errorf("instance %v: %w", id.Instance, deploy.ErrUnknownMatch)
	}
	return err
}

func (tx transaction) addGame(address terms.Felt, game deploy.Game, key []byte) error {
	return tx.put(game, "INSERT INTO games (game, address, verifying_key) VALUES (?, ?, ?)", address.String(), key)
}

// save writes what a message did to a match, which is nothing if it emitted nothing.
func (tx transaction) save(id terms.MatchID, m *rules.Match) error {
	if len(m.Changes) == 0 {
		return nil
	}
	game, instance := id.Game.String(), id.Instance.String()
	err := tx.put(m.Match, "INSERT INTO matches (state, game, instance) VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET state = excluded.state", game, instance)
	if err == nil && m.Components != nil {
		err = tx.put(m.Components, "UPDATE matches SET components = ? WHERE game = ? AND instance = ?", game, instance)
	}
	if err != nil {
		return err
	}
	return tx.emit(id, m.Changes...)
}

// get decodes the JSON in the one column that a query selects.
func (tx transaction) get(into any, query string, args ...any) (found bool, err error) {
	var encoded []byte
	switch err := tx.sql.QueryRow(query, args...).Scan(&encoded); {
	case errors.Is(err, sql.ErrNoRows):
		return false, nil
	case err != nil:
		return false, tx.fault(err)
	}
	return true, tx.fault(json.Unmarshal(encoded, into))
}

// put runs a statement whose first parameter is a value's JSON.
func (tx transaction) put(value any, statement string, args ...any) error {
	encoded, err := json.Marshal(value)
	if err != nil {
		return err
	}
	_, err = tx.sql.Exec(statement, append([]any{string(encoded)}, args...)...)
	return tx.fault(err)
}
