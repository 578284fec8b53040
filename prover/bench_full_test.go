//go:build full && linux

package prover_test

import (
	"context"
	"flag"
	"fmt"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"github.com/tickproof/tickproof/deploy/embedded"
	"github.com/tickproof/tickproof/prover"
	"github.com/tickproof/tickproof/prover/internal/queuetest"
	"github.com/tickproof/tickproof/world"
)

var (
	benchBits   = flag.Int("bits", 17, "the size of BenchmarkWorkers' chunks")
	benchRounds = flag.Int("rounds", 8, "the rounds, of six chunks each, that BenchmarkWorkers proves each time")
)

// BenchmarkWorkers times the same work on one worker process and on two, each with one core, from the
// first submission to the last settlement. The database and the settler run on the same machine.
func BenchmarkWorkers(b *testing.B) {
	var allowed unix.CPUSet
	require.NoError(b, unix.SchedGetaffinity(0, &allowed))
	var cores []int
	for core := 0; len(cores) < min(allowed.Count(), 2); core++ {
		if allowed.IsSet(core) {
			cores = append(cores, core)
		}
	}
	if len(cores) < 2 {
		b.Skip("it needs two cores")
	}
	database, keys := startServer(b).url, b.TempDir()
	ledger := must(embedded.Open(b.Context(), filepath.Join(b.TempDir(), "ledger.db")))
	s := &site{table: newTable(b, storedGame(keys, *benchBits), ledger), queue: must(prover.Open(b.Context(), database, prover.Options{}))}
	b.Cleanup(func() { s.NoError(s.queue.Close()); s.NoError(ledger.Close()) })
	queuetest.Start(b, func(ctx context.Context) error { return s.queue.Settle(ctx, ledger, prover.SettleOptions{}) })

	measure := func(cores []int) time.Duration {
		for _, core := range cores {
			through := []string{"env", "GOMAXPROCS=1"}
			if _, err := exec.LookPath("taskset"); err == nil {
				through = append(through, "taskset", "-c", fmt.Sprint(core))
			}
			worker := spawn(b, role{Database: database, Keys: keys, Bits: *benchBits}, through...)
			worker.awaitReady()
			defer func() { s.NoError(worker.signal(syscall.SIGTERM)) }()
		}
		rounds := make([]prover.Submission, *benchRounds)
		for i := range rounds {
			rounds[i] = s.start(1).play(0, world.Nobody)
			rounds[i].MaxTicks = 1
		}
		began := time.Now()
		s.submit(rounds...)
		for _, round := range rounds {
			s.until("a round has settled", func() bool {
				time.Sleep(50 * time.Millisecond) // the workers need the cores
				return s.status(round).Stage == prover.Settled
			})
		}
		return time.Since(began)
	}
	var one, two time.Duration
	for b.Loop() {
		one += measure(cores[:1])
		two += measure(cores)
	}
	chunks, ratio := float64(b.N*6**benchRounds), one.Seconds()/two.Seconds()
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(chunks/one.Seconds(), "chunks/s-with-1")
	b.ReportMetric(chunks/two.Seconds(), "chunks/s-with-2")
	if b.ReportMetric(ratio, "ratio"); ratio < 1.8 {
		b.Errorf("two workers took %v and one took %v: a ratio of %.2f, and 1.8 is wanted; is the machine idle?", two, one, ratio)
	}
}
