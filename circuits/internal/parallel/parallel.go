// Package parallel spreads work over all cores, or over as many as a context allows.
package parallel

import (
	"cmp"
	"context"
	"runtime"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

type limitKey struct{}

// WithLimit returns a context whose work keeps to so many cores, or to all if that is 0.
func WithLimit(ctx context.Context, cores int) context.Context {
	return context.WithValue(ctx, limitKey{}, cores)
}

// Limit returns what [WithLimit] set, or 0.
func Limit(ctx context.Context) int {
	cores, _ := ctx.Value(limitKey{}).(int)
	return cores
}

// Cores returns how many cores a context's work may use.
func Cores(ctx context.Context) int { return cmp.Or(Limit(ctx), runtime.GOMAXPROCS(0)) }

// Go adds a task to a group. Under a limit it runs the task at once, as one task may use all that is allowed.
func Go(ctx context.Context, group *errgroup.Group, task func() error) {
	if Limit(ctx) == 0 {
		group.Go(task)
	} else if err := task(); err != nil {
		group.Go(func() error { return err })
	}
}

// Blocks cuts 0..n into blocks of the given size and calls work on each, in no fixed order.
// Once ctx is done it starts no further block, and returns ctx's error.
func Blocks(ctx context.Context, n, size int, work func(from, to int)) error {
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(Cores(ctx), (n+size-1)/size) {
		workers.Go(func() {
			for ctx.Err() == nil {
				from := int(next.Add(1)-1) * size
				if from >= n {
					return
				}
				work(from, min(from+size, n))
			}
		})
	}
	workers.Wait()
	return ctx.Err()
}
