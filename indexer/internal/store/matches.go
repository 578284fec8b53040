package store

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/indexer/internal/sqldb"
	"github.com/tickproof/tickproof/indexer/model"
	"github.com/tickproof/tickproof/terms"
)

var statuses = []deploy.Status{deploy.Joining, deploy.Playing, deploy.Decided, deploy.Forfeited, deploy.Abandoned}

// Matches implements [model.Reader].
func (s *Store) Matches(ctx context.Context, filter model.MatchFilter, page model.Paging) (model.Page[model.Match], error) {
	return list(ctx, s, "m", page, []int64{top}, func(tx *sqldb.Tx, p *pager[model.Match]) error {
		if filter.Status != "" && !slices.Contains(statuses, filter.Status) {
			return fmt.Errorf("%w: the status is %.40q: want one of %v", model.ErrBadQuery, filter.Status, statuses)
		}
		game, err := gameID(tx, filter.Game)
		if err != nil || game == noGame {
			return err
		}
		var id int64
		var ids []any
		query, args := pickMatches(filter, game, p.after[0])
		err = tx.Each(query+" LIMIT ?", append(args, p.limit+1), []any{&id}, func() error {
			ids = append(ids, id)
			return nil
		})
		if err != nil || ids == nil {
			return err
		}
		matches, err := readMatches(tx, ids)
		for i, m := range matches {
			p.add(m, ids[i].(int64))
		}
		return err
	})
}

// pickMatches returns a query for the ids below one, newest first. A cross join makes SQLite start
// from the seats, which are the fewer.
func pickMatches(filter model.MatchFilter, game, below int64) (string, []any) {
	const bySeat = "SELECT DISTINCT s.instance_id FROM seats s CROSS JOIN instances i"
	var w where
	query, id := bySeat, "s.instance_id"
	switch {
	case !filter.Player.IsZero():
		w.and("s.player = ?", filter.Player.String())
		if !filter.Account.IsZero() {
			w.and("EXISTS (SELECT 1 FROM seats a WHERE a.instance_id = s.instance_id AND a.account = ? AND a.joined IS NOT NULL)", filter.Account.String())
		}
	case !filter.Account.IsZero():
		w.and("s.account = ?", filter.Account.String())
	default:
		query, id = "SELECT i.id FROM instances i", "i.id"
	}
	if query == bySeat {
		w.and("s.joined IS NOT NULL AND i.id = s.instance_id")
	}
	if !filter.Game.IsZero() {
		w.and("i.game_id = ?", game)
	}
	if filter.Status != "" {
		w.and("i.status = ?", string(filter.Status))
	}
	w.and(id+" < ?", below)
	return query + w.sql + " ORDER BY " + id + " DESC", w.args
}

// Match implements [model.Reader].
func (s *Store) Match(ctx context.Context, instance terms.Felt) (model.Match, error) {
	return read(ctx, s, func(tx *sqldb.Tx) (model.Match, error) {
		i, err := findInstance(tx, instance)
		if err != nil {
			return model.Match{}, err
		}
		var opened deploy.Opened
		if err := readChange(tx, i.id, &opened); err != nil {
			return model.Match{}, err
		}
		matches, err := readMatches(tx, []any{i.id})
		matches[0].Terms = &opened.Terms
		return matches[0], err
	})
}

// Instances returns the ids, up to [model.MaxLimit] of them, that as text start with a prefix.
func (s *Store) Instances(ctx context.Context, prefix string) ([]terms.Felt, error) {
	digits, prefixed := strings.CutPrefix(prefix, "0x")
	if !prefixed || len(digits) > 64 || strings.Trim(digits, "0123456789abcdef") != "" {
		return nil, nil
	}
	rest := 64 - len(digits)
	return read(ctx, s, func(tx *sqldb.Tx) (ids []terms.Felt, err error) {
		var id terms.Felt
		err = tx.Each("SELECT instance FROM instances WHERE instance BETWEEN ? AND ? ORDER BY instance LIMIT ?",
			[]any{prefix + strings.Repeat("0", rest), prefix + strings.Repeat("f", rest), model.MaxLimit}, []any{asText{&id}}, func() error {
				ids = append(ids, id)
				return nil
			})
		return ids, err
	})
}

// readMatches returns one for each id.
func readMatches(tx *sqldb.Tx, ids []any) ([]model.Match, error) {
	matches, byID := make([]model.Match, len(ids)), map[int64]*model.Match{}
	for i, id := range ids {
		byID[id.(int64)] = &matches[i]
	}
	var id int64
	var m model.Match
	err := tx.Each(`SELECT i.id, i.instance, g.address, g.name, g.on_chain, i.status, coalesce(i.winner, -1), i.rounds, i.round_limit, i.opened,
		coalesce(i.ended, 0), coalesce(i.deadline, 0), i.l2_gas FROM instances i JOIN games g ON g.id = i.game_id WHERE i.id IN `+sqldb.Tuple(len(ids)), ids,
		[]any{&id, asText{&m.Instance}, asText{&m.Game}, &m.GameName, &m.OnChain, &m.Status, &m.Winner, &m.Rounds, &m.Limit, &m.Opened, &m.Ended, &m.Deadline, &m.L2Gas},
		func() error {
			*byID[id] = m
			return nil
		})
	if err != nil {
		return matches, err
	}
	var seat model.Seat
	return matches, tx.Each(`SELECT instance_id, seat, player, account, joined IS NOT NULL, wins, forfeited
		FROM seats WHERE instance_id IN `+sqldb.Tuple(len(ids))+" ORDER BY instance_id, seat", ids,
		[]any{&id, &seat.Seat, asText{&seat.Key}, asText{&seat.Account}, &seat.Joined, &seat.Wins, &seat.Forfeited}, func() error {
			byID[id].Seats = append(byID[id].Seats, seat)
			return nil
		})
}
