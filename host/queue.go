package host

import (
	"context"
	"path/filepath"
	"runtime"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/tickproof/tickproof/circuits"
	"github.com/tickproof/tickproof/prover"
)

// ownLease is short because nobody else works a host's own queue: a silent job is a killed host's.
const ownLease = 5 * time.Second

func (h *Host) openQueue(ctx context.Context) (err error) {
	if h.options.Queue == nil {
		h.house.Queue, err = prover.Open(ctx, filepath.Join(h.options.Dir, "queue.db"), prover.Options{Log: h.options.Log, Lease: ownLease})
	}
	return err
}

func (h *Host) closeQueue() error {
	if h.options.Queue != nil || h.house.Queue == nil {
		return nil
	}
	return h.house.Queue.Close()
}

// work settles the queue's rounds, and proves those that the host has keys for. It needs h.mu.
func (h *Host) work(ctx context.Context, group *errgroup.Group) {
	start := func(loop func() error) {
		h.running.Add(1)
		group.Go(func() error {
			defer h.running.Done()
			return loop()
		})
	}
	queue := h.house.Queue
	start(func() error {
		return queue.Settle(ctx, h.options.Ledger, prover.SettleOptions{Poll: max(h.options.Poll, time.Millisecond)})
	})

	// With every core proving, a packet would wait behind dozens of goroutines for their time slices.
	var keys []*circuits.Keys
	for _, g := range h.options.Games {
		if g.Keys != nil {
			keys = append(keys, g.Keys.OnCores(max(runtime.GOMAXPROCS(0)-1, 1)))
		}
	}
	if keys != nil {
		start(func() error { return queue.Prove(ctx, prover.ProveOptions{Keys: keys}) })
	}
}
