package prover

import (
	"context"
	"encoding/json"
	"time"

	"github.com/tickproof/tickproof/deploy"
)

// watch keeps an eye on a round that has settled, or whose match has ended, in case a reorg undoes that.
func (st *step) watch(ctx context.Context, match deploy.Match) (time.Duration, error) {
	var result *deploy.Round
	if len(match.Rounds) > st.id.Number {
		result = &match.Rounds[st.id.Number]
	}
	verdict, err := json.Marshal(result)
	if err != nil {
		return 0, err
	}
	if string(verdict) != st.verdict {
		if err := st.conclude(ctx, string(verdict)); err != nil {
			return 0, err
		}
		if st.watchedFor = 0; result != nil {
			st.log.Info("a round has settled", "winner", result.Winner.String())
		} else {
			st.log.Warn("a match has ended without a signed round", "status", match.Status)
		}
	}
	left := st.Watch - time.Duration(st.watchedFor)*time.Millisecond
	if left <= 0 {
		return watched, nil
	}
	// One round watches for the whole match: a reorg that undoes a round undoes all that follow.
	later, err := st.db.Conn(ctx).IDs(`SELECT job FROM rounds JOIN river_job ON river_job.id = job
		WHERE `+isMatch+" AND number > $4 AND concluded IS NOT NULL AND finalized_at IS NULL LIMIT 1", st.id.args()...)
	if len(later) > 0 {
		return left, nil
	}
	return min(left, slowPolls*st.Poll), err
}

// conclude records the ledger's verdict, stops the proving, and lets the next round go on.
func (st *step) conclude(ctx context.Context, verdict string) error {
	return st.changing(ctx, st.row, func(h *held) error {
		if err := h.tx.Exec("UPDATE rounds SET verdict = $2, concluded = {clock}, trouble = '', troubled = NULL WHERE id = $1", h.id, verdict); err != nil {
			return err
		}
		if err := h.callOff(); err != nil {
			return err
		}
		if err := h.rank(spare); err != nil {
			return err
		}
		return h.tx.Exec("UPDATE rounds SET woken = TRUE WHERE "+isMatch+" AND number = $4 + 1 AND job IS NOT NULL", st.id.args()...)
	})
}

// pursue keeps the proving of an unsettled round going, at a priority. It takes back a verdict that no longer stands.
func (st *step) pursue(ctx context.Context, priority int) error {
	idle, err := st.db.Conn(ctx).IDs(orphans+" LIMIT 1", st.row)
	if err != nil || len(idle) == 0 && priority == st.priority && st.verdict == "" {
		return err
	}
	if st.verdict != "" {
		st.log.Warn("the ledger has gone back on a round, so it will be sent again")
		st.outbox.recall()
	}
	return st.changing(ctx, st.row, func(h *held) error {
		if err := h.tx.Exec("UPDATE rounds SET verdict = NULL, concluded = NULL WHERE id = $1", h.id); err != nil {
			return err
		}
		if err := h.rank(priority); err != nil {
			return err
		}
		return h.orderOrphans()
	})
}

// wakeUndone wakes the earlier rounds that are taken for settled, but that the match lacks.
func (st *step) wakeUndone(ctx context.Context, match deploy.Match) error {
	if len(match.Rounds) >= st.id.Number {
		return nil
	}
	return st.db.Conn(ctx).Exec("UPDATE rounds SET woken = TRUE WHERE "+isMatch+" AND number < $4 AND number >= $5 AND concluded IS NOT NULL"+
		" AND (verdict <> 'null' OR NOT $6)", st.id.args(len(match.Rounds), match.Status != "" && match.Over())...)
}
