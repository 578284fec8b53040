package store

import (
	"context"
	"slices"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/indexer/internal/sqldb"
	"github.com/tickproof/tickproof/indexer/model"
	"github.com/tickproof/tickproof/terms"
)

// Rounds implements [model.Reader].
func (s *Store) Rounds(ctx context.Context, instance terms.Felt, page model.Paging) (model.Page[model.Round], error) {
	return list(ctx, s, "r", page, []int64{bottom}, func(tx *sqldb.Tx, p *pager[model.Round]) error {
		return eachRound(tx, instance, "r.round > ?", p.after[0], func(r model.Round) error { return more(p.add(r, int64(r.Round))) })
	})
}

// Round implements [model.Reader].
func (s *Store) Round(ctx context.Context, instance terms.Felt, round int) (model.Round, error) {
	return read(ctx, s, func(tx *sqldb.Tx) (result model.Round, err error) {
		found := false
		err = eachRound(tx, instance, "r.round = ?", int64(round), func(r model.Round) error {
			result, found = r, true
			return nil
		})
		return result, need(found, err, "round %d of match %v", round, instance)
	})
}

func eachRound(tx *sqldb.Tx, instance terms.Felt, condition string, round int64, visit func(model.Round) error) error {
	i, err := findInstance(tx, instance)
	if err != nil {
		return err
	}
	var r model.Round
	var p deploy.Posting
	var s model.Settlement
	var play model.Play
	var fixed, begun bool
	return tx.Each(`SELECT r.round, r.started, coalesce(r.posted, 0),
		r.transcript IS NOT NULL, coalesce(r.seed, 0), r.transcript, r.signers, coalesce(r.referee_signed, FALSE),
		coalesce(s.time, 0), coalesce(s.winner, -1), coalesce(s.ticks, 0), coalesce(s.chunks, 0), coalesce(s.l2_gas, 0),
		EXISTS (SELECT 1 FROM transcripts t WHERE t.instance = ? AND t.round = r.round AND t.hash = r.transcript),
		p.began IS NOT NULL, coalesce(p.began, 0), coalesce(p.turns, 0), coalesce(p.l2_gas, 0), coalesce(p.due, 0), nullif(p.waiting, '[]')
		FROM rounds r LEFT JOIN settlements s ON s.instance_id = r.instance_id AND s.round = r.round
		LEFT JOIN plays p ON p.instance_id = r.instance_id AND p.round = r.round
		WHERE r.instance_id = ? AND `+condition+" ORDER BY r.round", []any{instance.String(), i.id, round},
		[]any{
			&r.Round, &r.Started, &r.Posted, &fixed, &p.Seed, asText{&p.Transcript}, asJSON{&p.Signers.Seats}, &p.Signers.Referee,
			&s.Time, &s.Winner, &s.Ticks, &s.Chunks, &s.L2Gas, &s.HasTranscript,
			&begun, &play.Began, &play.Turns, &play.L2Gas, &play.Due, asJSON{&play.Waiting},
		}, func() error {
			round := r
			if begun {
				play.Seed = p.Seed
				round.Play, play = new(play), model.Play{}
			}
			if fixed {
				round.Posting, p = new(p), deploy.Posting{}
			}
			if int64(r.Round) < i.settled {
				round.Settlement = new(s)
			}
			return visit(round)
		})
}

// Transactions implements [model.Reader]. It lists the oldest first.
func (s *Store) Transactions(ctx context.Context, instance terms.Felt, page model.Paging) (model.Page[model.Transaction], error) {
	return list(ctx, s, "t", page, []int64{bottom}, func(tx *sqldb.Tx, p *pager[model.Transaction]) error {
		i, err := findInstance(tx, instance)
		if err != nil {
			return err
		}
		var t model.Transaction
		var id int64
		var kind string
		return tx.Each(`SELECT t.id, t.hash, t.block, t.l2_gas, e.time, e.round, e.kind FROM events e JOIN transactions t ON t.id = e.transaction_id
			WHERE e.instance_id = ? AND e.number > ? AND e.transaction_id > ? ORDER BY e.number`, []any{i.id, p.after[0], p.after[0]},
			[]any{&id, asText{&t.Hash}, &t.Block, &t.L2Gas, &t.Time, &t.Round, &kind}, func() error {
				if (p.last == nil || p.last[0] != id) && !p.add(t, id) {
					return sqldb.Stop
				}
				if last := &p.Items[len(p.Items)-1]; !slices.Contains(last.Events, kind) {
					last.Events = append(last.Events, kind)
				}
				return nil
			})
	})
}
