package store

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/indexer/internal/fold"
	"github.com/tickproof/tickproof/indexer/internal/sqldb"
	"github.com/tickproof/tickproof/indexer/model"
	"github.com/tickproof/tickproof/terms"
)

// Stats implements [model.Reader].
func (s *Store) Stats(ctx context.Context, game terms.Felt, interval string, buckets int) (model.Stats, error) {
	seconds, buckets := fold.Intervals[cmp.Or(interval, "hour")], cmp.Or(buckets, model.DefaultBuckets)
	if seconds == 0 {
		return model.Stats{}, fmt.Errorf("%w: the interval is %.40q: want minute, hour or day", model.ErrBadQuery, interval)
	}
	if buckets < 0 || buckets > model.MaxBuckets {
		return model.Stats{}, fmt.Errorf("%w: %d buckets: want 1 to %d", model.ErrBadQuery, buckets, model.MaxBuckets)
	}
	return read(ctx, s, func(tx *sqldb.Tx) (model.Stats, error) {
		stats := model.Stats{Interval: seconds, Matches: map[deploy.Status]int{}}
		id, err := gameID(tx, game)
		if err != nil {
			return stats, err
		}
		var n [5]int
		found, err := tx.Get("SELECT "+totalsColumns+" FROM totals WHERE game_id = ?", []any{id},
			&stats.Games, &n[0], &n[1], &n[2], &n[3], &n[4], &stats.Players, &stats.Rounds, &stats.Ticks, &stats.Turns, &stats.L2Gas)
		if !found {
			return stats, need(found, err, "game %v", game)
		}
		for i, status := range statuses {
			stats.Matches[status] = n[i]
		}
		stats.Series, err = readSeries(tx, id, seconds, buckets)
		return stats, err
	})
}

func readSeries(tx *sqldb.Tx, game, seconds int64, buckets int) ([]model.Bucket, error) {
	latest := time.Now().Unix()
	if _, err := tx.Get("SELECT time FROM events ORDER BY number DESC LIMIT 1", nil, &latest); err != nil {
		return nil, err
	}
	series := make([]model.Bucket, buckets)
	first := latest - latest%seconds - int64(buckets-1)*seconds
	for i := range series {
		series[i].Time = first + int64(i)*seconds
	}
	var b model.Bucket
	var settling, gas, turnGas int64
	return series, tx.Each("SELECT time, matches, rounds, settle_seconds, l2_gas, turns, turn_gas FROM activity WHERE game_id = ? AND seconds = ? AND time BETWEEN ? AND ?",
		[]any{game, seconds, first, latest}, []any{&b.Time, &b.Matches, &b.Rounds, &settling, &gas, &b.Turns, &turnGas}, func() error {
			rounds := float64(max(1, b.Rounds))
			b.SettleSeconds, b.RoundGas = float64(settling)/rounds, float64(gas)/rounds
			b.TurnGas = float64(turnGas) / float64(max(1, b.Turns))
			series[(b.Time-first)/seconds] = b
			return nil
		})
}
