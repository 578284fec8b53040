// Package parallel spreads a loop over all cores.
package parallel

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

// Blocks cuts 0..n into blocks of the given size and calls work on each, in no fixed order.
// Once ctx is done it starts no further block, and returns ctx's error.
func Blocks(ctx context.Context, n, size int, work func(from, to int)) error {
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), (n+size-1)/size) {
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
