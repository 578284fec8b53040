package store

import (
	"context"

	"github.com/tickproof/tickproof/indexer/internal/fold"
	"github.com/tickproof/tickproof/indexer/internal/sqldb"
	"github.com/tickproof/tickproof/indexer/model"
	"github.com/tickproof/tickproof/terms"
)

// list has fill gather a page from one snapshot. start is the keys before the list's first item.
func list[T any](ctx context.Context, s *Store, letter string, paging model.Paging, start []int64, fill func(*sqldb.Tx, *pager[T]) error) (model.Page[T], error) {
	p, err := newPager[T](letter, paging, start...)
	if err != nil {
		return model.Page[T]{}, err
	}
	return read(ctx, s, func(tx *sqldb.Tx) (model.Page[T], error) {
		err := fill(tx, p)
		return p.Page, err
	})
}

// more is what to return from a visit to a row, given whether the page took it.
func more(added bool) error {
	if !added {
		return sqldb.Stop
	}
	return nil
}

// noGame is the id of an address at which none is registered, and is in no row.
const noGame int64 = -1

// gameID returns [fold.AllGames] for the zero address.
func gameID(tx *sqldb.Tx, address terms.Felt) (int64, error) {
	if address.IsZero() {
		return fold.AllGames, nil
	}
	id := noGame
	_, err := tx.Get("SELECT id FROM games WHERE address = ?", []any{address.String()}, &id)
	return id, err
}

// An instance is what the queries within a match start from.
type instance struct {
	id, game, settled int64
	onChain           bool
}

func findInstance(tx *sqldb.Tx, id terms.Felt) (i instance, err error) {
	found, err := tx.Get("SELECT i.id, i.game_id, i.rounds, g.on_chain FROM instances i JOIN games g ON g.id = i.game_id WHERE i.instance = ?",
		[]any{id.String()}, &i.id, &i.game, &i.settled, &i.onChain)
	return i, need(found, err, "match %v", id)
}
