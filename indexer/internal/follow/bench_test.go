//go:build linux

package follow_test

import (
	"bufio"
	"compress/gzip"
	"context"
	"errors"
	"flag"
	"io"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/games/duel"
	"github.com/tickproof/tickproof/indexer/internal/follow"
	"github.com/tickproof/tickproof/indexer/internal/indextest"
	"github.com/tickproof/tickproof/internal/pgtest"
	"github.com/tickproof/tickproof/world"
)

var (
	benchEvents  = flag.Int("events", 100_000, "how many events BenchmarkIndex indexes")
	benchPlayers = flag.Int("players", 20_000, "how many players they draw from")
)

// BenchmarkIndex follows a recording of duels, as on Starknet, into a new database. Reading the
// recording is part of the time. The peak memory is the process's, so run one engine at a time.
func BenchmarkIndex(b *testing.B) {
	b.Run("SQLite", func(b *testing.B) { benchmarkIndex(b, indextest.SQLite) })
	b.Run("PostgreSQL", func(b *testing.B) { benchmarkIndex(b, pgtest.URL) })
}

func benchmarkIndex(b *testing.B, engine indextest.Engine) {
	path := record(b, *benchEvents)
	for b.Loop() {
		dsn, source := engine(b), play(b, path)
		f := follow.New(indextest.Open(b, dsn), source, follow.Options{})
		start, cpu := time.Now(), cpuTime(usage(b))
		require.NoError(b, f.Sync(b.Context()))
		end, used := time.Now(), usage(b)

		health, events := f.Health(b.Context()), float64(*benchEvents)
		require.EqualValues(b, *benchEvents, health.Events)
		require.Zero(b, health.Unreadable)
		b.ReportMetric(events/end.Sub(start).Seconds(), "events/s")
		b.ReportMetric(float64(*benchEvents-source.half)/end.Sub(source.halfway).Seconds(), "events/s-2nd-half")
		b.ReportMetric(float64((cpuTime(used)-cpu).Microseconds())/events, "cpu-µs/event")
		b.ReportMetric(float64(used.Maxrss)/1024, "peak-MiB")
		if file, err := os.Stat(dsn); err == nil {
			b.ReportMetric(float64(file.Size())/events, "file-B/event")
		}
	}
}

func usage(b *testing.B) (used syscall.Rusage) {
	require.NoError(b, syscall.Getrusage(syscall.RUSAGE_SELF, &used))
	return used
}

func cpuTime(used syscall.Rusage) time.Duration {
	return time.Duration(used.Utime.Nano() + used.Stime.Nano())
}

// record writes events to a file as compressed JSON.
func record(b *testing.B, events int) string {
	file, err := os.Create(filepath.Join(b.TempDir(), "events.json.gz"))
	require.NoError(b, err)
	packer, err := gzip.NewWriterLevel(file, gzip.BestSpeed)
	require.NoError(b, err)
	generator := indextest.NewGenerator(indextest.Options{
		Games: []*world.Description{indextest.Describe(&duel.Game)}, Players: *benchPlayers, Live: 200, Pace: 2, Transactions: true,
	})
	for events > 0 {
		next := generator.Next()
		for _, e := range next[:min(events, len(next))] {
			line, err := e.MarshalJSON()
			require.NoError(b, err)
			_, err = packer.Write(append(line, '\n'))
			require.NoError(b, err)
		}
		events -= len(next)
	}
	require.NoError(b, errors.Join(packer.Close(), file.Close()))
	return file.Name()
}

// A recording gives its events once, in order.
type recording struct {
	lines   *bufio.Reader
	read    int
	half    int // the events that had been read when they first were half of all
	halfway time.Time
}

func play(b *testing.B, path string) *recording {
	file, err := os.Open(path)
	require.NoError(b, err)
	b.Cleanup(func() { require.NoError(b, file.Close()) })
	unpacker, err := gzip.NewReader(file)
	require.NoError(b, err)
	return &recording{lines: bufio.NewReader(unpacker)}
}

func (r *recording) Now(context.Context) (int64, error) { return 0, nil }

func (r *recording) Events(_ context.Context, cursor deploy.Cursor, limit int) ([]deploy.Event, deploy.Cursor, error) {
	events := make([]deploy.Event, 0, limit)
	for len(events) < limit {
		line, err := r.lines.ReadBytes('\n')
		if errors.Is(err, io.EOF) {
			break
		}
		var e deploy.Event
		if err = errors.Join(err, e.UnmarshalJSON(line)); err != nil {
			return nil, cursor, err
		}
		events, cursor = append(events, e), e.Cursor
	}
	if r.read += len(events); r.half == 0 && 2*r.read >= *benchEvents {
		r.half, r.halfway = r.read, time.Now()
	}
	return events, cursor, nil
}
