package store

import (
	"context"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/indexer/internal/fold"
	"github.com/tickproof/tickproof/indexer/internal/sqldb"
	"github.com/tickproof/tickproof/indexer/model"
	"github.com/tickproof/tickproof/terms"
)

const selectGames = `SELECT g.id, g.address, g.name, g.on_chain, g.verifying_key, g.development, g.registered,
	t.joining + t.playing + t.decided + t.forfeited + t.abandoned FROM games g JOIN totals t ON t.game_id = g.id`

func gameColumns(id *int64, g *model.Game) []any {
	return []any{id, asText{&g.Address}, &g.Name, &g.OnChain, asText{&g.Key}, &g.Development, &g.Registered, &g.Matches}
}

// Games implements [model.Reader].
func (s *Store) Games(ctx context.Context, name string, page model.Paging) (model.Page[model.Game], error) {
	return list(ctx, s, "g", page, []int64{top}, func(tx *sqldb.Tx, p *pager[model.Game]) error {
		if !fold.IsName(name) {
			return nil
		}
		var w where
		w.and("g.id < ?", p.after[0])
		if name != "" {
			w.and("g.name = ?", name)
		}
		var id int64
		var g model.Game
		return tx.Each(selectGames+w.sql+" ORDER BY g.id DESC LIMIT ?", append(w.args, p.limit+1), gameColumns(&id, &g),
			func() error { return more(p.add(g, id)) })
	})
}

// Game implements [model.Reader].
func (s *Store) Game(ctx context.Context, address terms.Felt) (model.Game, error) {
	return read(ctx, s, func(tx *sqldb.Tx) (g model.Game, err error) {
		var id int64
		if found, err := tx.Get(selectGames+" WHERE g.address = ?", []any{address.String()}, gameColumns(&id, &g)...); !found {
			return g, need(found, err, "game %v", address)
		}
		var registered deploy.Registered
		err = readChange(tx, id, &registered)
		g.Description, g.Costs = registered.Description, registered.Costs
		return g, err
	})
}

func readChange(tx *sqldb.Tx, number int64, change deploy.Change) error {
	found, err := tx.Get("SELECT change FROM events WHERE number = ?", []any{number}, asJSON{change})
	if err == nil && !found {
		return damaged(number, errNoEvent)
	}
	return err
}
