package dashboard_test

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/indexer"
	"github.com/tickproof/tickproof/indexer/internal/indextest"
	"github.com/tickproof/tickproof/indexer/model"
	"github.com/tickproof/tickproof/internal/browser"
)

func TestTheQueueShowsAndChangesWithNoEvent(t *testing.T) {
	t.Parallel()
	var queue atomic.Pointer[model.Queue]
	queue.Store(&model.Queue{Waiting: 1200, Running: 34, Failed: 2, OldestSeconds: 125, TicksPerSecond: 2380.4})
	node := newNode(indextest.Options{Seed: 2, Games: indextest.SmallGames()}, 40)
	s := siteWith(t, node, indexer.Options{Queue: func(context.Context) (model.Queue, error) {
		if q := queue.Load(); q != nil {
			return *q, nil
		}
		return model.Queue{}, errors.New("connection refused")
	}})
	fetch := func(path string) string {
		return browser.Eval[string](s.Page, `fetch("`+path+`").then((r) => r.text())`)
	}
	s.load("/")
	s.shows("Proving queue", "1,234", "34 running", "2 min 5 s", "2,380", "tickproof jobs")
	s.Screenshot("queue")
	metrics := fetch("metrics")
	for _, line := range []string{"up 1", "depth 1234", "running_jobs 34", "failed_jobs 2", "oldest_job_seconds 125", "ticks_per_second 2380.4"} {
		require.Contains(t, metrics, "\ntickproof_queue_"+line+"\n")
	}

	queue.Store(nil)
	s.shows("The queue's database does not answer")
	require.Equal(t, "Live", s.Text("#pulse"))
	metrics = fetch("metrics")
	require.Contains(t, metrics, "\ntickproof_queue_up 0\n")
	require.NotContains(t, metrics, "tickproof_queue_depth")
	require.NotContains(t, fetch("healthz"), "connection refused")
}
