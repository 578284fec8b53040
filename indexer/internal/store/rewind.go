package store

import (
	"context"
	"fmt"
	"time"

	"github.com/tickproof/tickproof/indexer/internal/fold"
	"github.com/tickproof/tickproof/indexer/model"
	"github.com/tickproof/tickproof/terms"
)

// undoChunk is how many matches are undone between two flushes.
const undoChunk = 256

// Rewind keeps so many events, or fewer if that would split a ledger's transaction, and undoes the rest
// at once. It leaves the cursor after the last that is kept, and returns the new position, or [ErrMoved].
func (s *Store) Rewind(ctx context.Context, from Position, keep int64) (Position, error) {
	return s.write(ctx, func(w *writer) error {
		if w.Position != from {
			return ErrMoved
		}
		if keep < 0 || keep > w.Events {
			return fmt.Errorf("cannot keep %d of %d events", keep, w.Events)
		}
		u := undoer{writer: w, now: time.Now().Unix()}
		w.Cursor = ""
		_, err := w.tx.Get("SELECT number, cursor FROM events WHERE number <= ? AND cursor IS NOT NULL ORDER BY number DESC LIMIT 1", []any{keep}, &u.keep, &w.Cursor)
		if err != nil || u.keep == w.Events {
			return err
		}
		w.notify(model.Notice{Type: "reorg", Time: u.now})
		for _, step := range []func() error{u.matches, u.players, u.gas, u.games, w.flush, u.log} {
			if err := step(); err != nil {
				return err
			}
		}
		w.Events, w.Reorgs, w.cache = u.keep, w.Reorgs+1, newCache()
		return nil
	})
}

// An undoer takes events off the end of the index.
type undoer struct {
	*writer
	keep, now int64
}

func (u undoer) ids(query string, args ...any) (ids []int64, err error) {
	var id int64
	err = u.tx.Each(query, args, []any{&id}, func() error {
		ids = append(ids, id)
		return nil
	})
	return ids, err
}

// matches undoes those that were under way at the fork, and then removes those that opened after it.
func (u undoer) matches() error {
	// Adding 0 keeps the planner off the index by instance, in which it would read every event that is kept.
	ids, err := u.ids("SELECT DISTINCT instance_id + 0 FROM events WHERE number > ? AND instance_id + 0 <= ? ORDER BY 1", u.keep, u.keep)
	for err == nil {
		for i, id := range ids {
			if err = u.match(id); err == nil && ((i+1)%undoChunk == 0 || i == len(ids)-1) {
				err = u.flush()
			}
			if err != nil {
				return err
			}
		}
		if ids, err = u.ids("SELECT id FROM instances WHERE id > ? ORDER BY id LIMIT ?", u.keep, undoChunk); len(ids) == 0 {
			break
		}
	}
	return err
}

// match writes a match afresh from the events that are kept.
func (u undoer) match(id int64) error {
	before, err := u.refold(id, u.Events)
	if err != nil {
		return err
	}
	var after *fold.Match
	notice := model.Notice{Type: "removal", Game: before.Game, Instance: before.Instance, Time: u.now}
	if id <= u.keep {
		if after, err = u.refold(id, u.keep); err != nil {
			return err
		}
		u.addMatch(nil, after)
		notice.Type, notice.Kind = "change", "undone"
	}
	u.tally.Replace(before, after)
	u.notify(notice)
	if before.OnChain {
		if err := u.play(id); err != nil {
			return err
		}
	}
	if err := u.delete([]any{id, u.keep}, "spawns WHERE instance_id = ? AND event > ?", "field_values WHERE instance_id = ? AND event > ?"); err != nil {
		return err
	}
	return u.delete([]any{id}, "instances WHERE id = ?", "seats WHERE instance_id = ?", "rounds WHERE instance_id = ?", "settlements WHERE instance_id = ?")
}

// players puts right what is not a sum, for each player whose last seat has been taken back.
func (u undoer) players() error {
	const (
		undone = "game_id IN (SELECT game_id FROM totals) AND last_event > ?"
		last   = ` FROM seats s JOIN instances i ON i.id = s.instance_id
			WHERE s.player = players.player AND s.joined_event IS NOT NULL AND players.game_id IN (0, i.game_id)`
		only = " ORDER BY s.joined_event DESC LIMIT 1"
	)
	var game, gone int64
	err := u.tx.Each("SELECT game_id, count(*) FROM players WHERE "+undone+" AND joins = 0 GROUP BY game_id", []any{u.keep}, []any{&game, &gone}, func() error {
		u.tally.Of(game).Players -= gone
		return nil
	})
	if err != nil {
		return err
	}
	if err := u.delete([]any{u.keep}, "players WHERE "+undone+" AND joins = 0"); err != nil {
		return err
	}
	_, err = u.tx.Exec("UPDATE players SET (last_event, last_seen) = (SELECT s.joined_event, s.joined"+last+only+
		"), account = (SELECT s.account"+last+" AND s.account IS NOT NULL"+only+") WHERE "+undone, u.keep)
	return err
}

func (u undoer) gas() error {
	var game, gas int64
	return u.tx.Each("SELECT game_id, CAST(sum(l2_gas) AS BIGINT) FROM transactions WHERE id > ? GROUP BY game_id", []any{u.keep}, []any{&game, &gas}, func() error {
		u.tally.AddGas(game, -gas)
		return nil
	})
}

func (u undoer) games() error {
	var id int64
	var address terms.Felt
	return u.tx.Each("SELECT id, address FROM games WHERE id > ? ORDER BY id", []any{u.keep}, []any{&id, asText{&address}}, func() error {
		u.tally.AddGame(id, -1)
		u.notify(model.Notice{Type: "removal", Game: address, Time: u.now})
		return nil
	})
}

// log deletes every row that is keyed by an undone event.
func (u undoer) log() error {
	unreadable, err := u.tx.Exec("DELETE FROM unreadable WHERE number > ?", u.keep)
	if err != nil {
		return err
	}
	u.Unreadable -= unreadable
	return u.delete([]any{u.keep}, "events WHERE number > ?", "transactions WHERE id > ?", "games WHERE id > ?",
		"fields WHERE game_id > ?", "state_fields WHERE game_id > ?", "input_fields WHERE game_id > ?", "totals WHERE game_id > ?")
}

func (u undoer) delete(args []any, from ...string) error {
	for _, rows := range from {
		if _, err := u.tx.Exec("DELETE FROM "+rows, args...); err != nil {
			return err
		}
	}
	return nil
}
