package prover

import (
	"context"
	"time"

	"github.com/tickproof/tickproof/prover/internal/queuedb"
)

const ratePeriod = time.Minute

// Stats are the figures of a whole queue, whichever processes work it.
type Stats struct {
	Depth    int `json:"depth"`    // jobs that are waiting or running: Chunks and Rounds together
	Chunks   int `json:"chunks"`   // to prove
	Rounds   int `json:"rounds"`   // signed, and to settle
	Running  int `json:"running"`  // chunks that workers have now
	Watching int `json:"watching"` // rounds that have settled, and are watched for a reorg
	Failed   int `json:"failed"`   // jobs

	OldestSeconds  float64 `json:"oldestSeconds"`  // the age of the oldest job in Depth
	TicksPerSecond float64 `json:"ticksPerSecond"` // proved and verified, over the last minute

	Demands []Demand `json:"demands"` // Chunks, by the keys that they need
}

// A Demand is the chunks that are waiting or running under one key.
type Demand struct {
	KeyID
	Chunks int `json:"chunks"`
}

const unfinished = "river_state IN ('available', 'scheduled', 'retryable', 'running')"

// Stats returns the queue's figures.
func (q *Queue) Stats(ctx context.Context) (s Stats, err error) {
	const pending = "state IN ('waiting', 'running')"
	var oldest, ticks int64
	_, err = q.db.Conn(ctx).Get(`SELECT count(*) FILTER (WHERE queue = 'prove' AND `+pending+`), count(*) FILTER (WHERE queue = 'settle' AND `+pending+`),
			count(*) FILTER (WHERE queue = 'prove' AND state = 'running'), count(*) FILTER (WHERE state = 'watching'), count(*) FILTER (WHERE state = 'failed'),
			coalesce(max({clock} - {ms created_at}) FILTER (WHERE `+pending+`), 0),
			(SELECT coalesce(sum(ticks), 0) FROM chunks WHERE proved > {clock} - $1 AND verified)
		FROM `+jobRows+" WHERE "+unfinished+" OR river_state = 'discarded'",
		[]any{ratePeriod.Milliseconds()}, &s.Chunks, &s.Rounds, &s.Running, &s.Watching, &s.Failed, &oldest, &ticks)
	if err != nil {
		return Stats{}, err
	}
	s.Depth, s.OldestSeconds, s.TicksPerSecond = s.Chunks+s.Rounds, float64(max(oldest, 0))/1000, float64(ticks)/ratePeriod.Seconds()
	s.Demands, err = q.demands(ctx)
	return s, err
}

func (q *Queue) demands(ctx context.Context) ([]Demand, error) {
	demands := []Demand{}
	var d Demand
	err := q.db.Conn(ctx).Each("SELECT keys, count(*) FROM "+jobRows+" WHERE queue = 'prove' AND "+unfinished+" GROUP BY keys ORDER BY keys",
		nil, []any{queuedb.JSON(&d.KeyID), &d.Chunks}, func() error {
			demands = append(demands, d)
			return nil
		})
	return demands, err
}
