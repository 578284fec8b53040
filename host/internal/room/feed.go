package room

import (
	"context"
	"sync"
	"time"

	"github.com/tickproof/tickproof/prover"
)

// feedPeriod is short beside the time that a chunk takes to play.
const feedPeriod = 250 * time.Millisecond

// A feed takes a round's confirmed rows from its session, which must never wait, to the queue.
type feed struct {
	mu    sync.Mutex
	rows  [][]int64 // that the queue has not had
	whole bool      // the round was played to its end
}

func (f *feed) put(rows [][]int64, whole bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.rows, f.whole = append(f.rows, rows...), whole
}

func (f *feed) take() (rows [][]int64, whole bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	rows, f.rows = f.rows, nil
	return rows, f.whole
}

// run ends with the round's last row. If the session ends sooner, the work on the round is called off.
// Feeding only saves time, so its errors are left for the round's submission to meet.
func (f *feed) run(ctx context.Context, ended <-chan struct{}, queue *prover.Queue, round prover.Round, d deal) {
	chunks, err := queue.Follow(round, d.setup, d.seed)
	if err != nil {
		return
	}
	for clock, over := time.Tick(feedPeriod), false; ; {
		select {
		case <-clock:
		case <-ended:
			over = true
		}
		rows, whole := f.take()
		if over && !whole {
			_ = queue.Discard(ctx, round.ID()) // else it expires
			return
		}
		if _ = chunks.Add(ctx, rows); whole {
			return
		}
	}
}
