package store

import (
	"context"

	"github.com/tickproof/tickproof/indexer/internal/sqldb"
	"github.com/tickproof/tickproof/indexer/model"
	"github.com/tickproof/tickproof/terms"
)

// Players implements [model.Reader]. A player is seen on taking a seat.
func (s *Store) Players(ctx context.Context, game terms.Felt, page model.Paging) (model.Page[model.Player], error) {
	return list(ctx, s, "p", page, []int64{top}, func(tx *sqldb.Tx, p *pager[model.Player]) error {
		return eachPlayer(tx, game, "last_event < ? ORDER BY last_event DESC LIMIT ?", []any{p.after[0], p.limit + 1},
			func(player model.Player, lastEvent int64) bool { return p.add(player, lastEvent) })
	})
}

// Player implements [model.Reader].
func (s *Store) Player(ctx context.Context, game, key terms.Felt) (model.Player, error) {
	return read(ctx, s, func(tx *sqldb.Tx) (result model.Player, err error) {
		found := false
		err = eachPlayer(tx, game, "player = ?", []any{key.String()}, func(player model.Player, _ int64) bool {
			result, found = player, true
			return false
		})
		return result, need(found, err, "player %v", key)
	})
}

// Leaderboard implements [model.Reader]. Among equals, the last seen comes first.
func (s *Store) Leaderboard(ctx context.Context, game terms.Felt, page model.Paging) (model.Page[model.Player], error) {
	return list(ctx, s, "l", page, []int64{top, top, top, 0}, func(tx *sqldb.Tx, p *pager[model.Player]) error {
		rank := p.after[3]
		return eachPlayer(tx, game, "(won, rounds_won, last_event) < (?, ?, ?) ORDER BY won DESC, rounds_won DESC, last_event DESC LIMIT ?",
			[]any{p.after[0], p.after[1], p.after[2], p.limit + 1}, func(player model.Player, lastEvent int64) bool {
				rank++
				player.Rank = int(rank)
				return p.add(player, int64(player.Won), int64(player.RoundsWon), lastEvent, rank)
			})
	})
}

func eachPlayer(tx *sqldb.Tx, game terms.Felt, rest string, args []any, visit func(player model.Player, lastEvent int64) (more bool)) error {
	id, err := gameID(tx, game)
	if err != nil {
		return err
	}
	var p model.Player
	var lastEvent int64
	return tx.Each("SELECT player, account, matches, won, lost, drawn, abandoned, rounds_won, last_seen, last_event FROM players WHERE game_id = ? AND "+rest,
		append([]any{id}, args...),
		[]any{asText{&p.Key}, asText{&p.Account}, &p.Matches, &p.Won, &p.Lost, &p.Drawn, &p.Abandoned, &p.RoundsWon, &p.LastSeen, &lastEvent},
		func() error { return more(visit(p, lastEvent)) })
}
