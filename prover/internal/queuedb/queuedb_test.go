package queuedb

import (
	"context"
	"database/sql"
	"errors"
	"log/slog"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/internal/pgtest"
	"github.com/tickproof/tickproof/prover/internal/queuetest"
)

func open(t *testing.T, database string) *DB {
	db, err := Open(t.Context(), database)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, db.Close()) })
	return db
}

func insert(t *testing.T, db *DB, kind string, attempts int) (id int64) {
	require.NoError(t, db.Write(t.Context(), func(tx Tx) (err error) {
		id, err = tx.Insert(kind, river.InsertOpts{Queue: "test", MaxAttempts: attempts})
		return err
	}))
	return id
}

func row(t *testing.T, db *DB, id int64) *rivertype.JobRow {
	rows, err := db.Conn(t.Context()).Jobs(id)
	require.NoError(t, err)
	require.Len(t, rows, 1)
	return rows[0]
}

func shift(work Work) Shift {
	return Shift{
		Queue: "test", Kinds: map[string]Work{"ours": work}, Jobs: 1, Poll: 10 * time.Millisecond, Lease: time.Minute, Log: slog.New(slog.DiscardHandler),
	}
}

func run(t *testing.T, db *DB, s Shift) (stop func()) {
	return queuetest.Start(t, func(ctx context.Context) error { return db.Run(ctx, s) })
}

func TestManyOpenOneNewQueueAtOnce(t *testing.T) {
	queuetest.EachEngine(t, func(t *testing.T, database string) {
		var opening sync.WaitGroup
		for range 3 {
			opening.Go(func() {
				if db, err := Open(t.Context(), database); assert.NoError(t, err) {
					assert.NoError(t, db.Close())
				}
			})
		}
		opening.Wait()
		versions, err := open(t, database).Conn(t.Context()).IDs("SELECT version FROM " + versionTable)
		require.NoError(t, err)
		require.Equal(t, []int64{Version}, versions)
	})
}

func TestANewerQueueIsRefusedEvenByAProcessThatHasItOpen(t *testing.T) {
	queuetest.EachEngine(t, func(t *testing.T, database string) {
		db := open(t, database)
		require.NoError(t, db.Conn(t.Context()).Exec("INSERT INTO "+versionTable+" VALUES (2)"))
		_, err := Open(t.Context(), database)
		require.ErrorIs(t, err, ErrNewer)
		require.ErrorContains(t, err, "version 2, and this release reads up to 1")
		require.ErrorIs(t, db.Run(t.Context(), shift(nil)), ErrNewer)
	})
}

// A queue of this Version is never migrated again, so it would lack what a later River adds.
func TestANewMigrationOfRiversNeedsANewVersion(t *testing.T) {
	db := open(t, filepath.Join(t.TempDir(), "queue.db"))
	var rivers int
	_, err := db.Conn(t.Context()).Get("SELECT max(version) FROM river_migration", nil, &rivers)
	require.NoError(t, err)
	require.Equal(t, map[int]int{1: 8}[Version], rivers)
}

func TestOtherDataIsLeftAlone(t *testing.T) {
	text, other := queuetest.SQLite(t), queuetest.SQLite(t)
	require.NoError(t, os.WriteFile(text, []byte(strings.Repeat("notes\n", 100)), 0o600))
	pool, err := sql.Open("sqlite", other)
	require.NoError(t, err)
	_, err = pool.Exec("CREATE TABLE rounds (score INTEGER)")
	require.NoError(t, errors.Join(err, pool.Close()))
	for _, path := range []string{text, other} {
		before, err := os.ReadFile(path)
		require.NoError(t, err)
		_, err = Open(t.Context(), path)
		require.ErrorIs(t, err, ErrNotQueue)
		after, err := os.ReadFile(path)
		require.NoError(t, err)
		require.Equal(t, before, after)
	}
	t.Run("PostgreSQL", func(t *testing.T) {
		database := pgtest.URL(t)
		address, err := url.Parse(database)
		require.NoError(t, err)
		pgtest.Exec(t, database, "CREATE SCHEMA "+address.Query().Get("search_path")+"_queue CREATE TABLE rounds (score INTEGER)")
		_, err = Open(t.Context(), database)
		require.ErrorIs(t, err, ErrNotQueue)
	})
}

func TestNoErrorHasThePassword(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer func() { require.NoError(t, listener.Close()) }()
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			_ = conn.Close() // which is the failure under test
		}
	}()
	at := listener.Addr().String()
	for _, database := range []string{
		"postgres://me:sesame@" + at + "/db", "POSTGRESQL://me@" + at + "/db?password=sesame", "postgres://me:se/sesame@" + at + "/db",
		"postgres://me:x@sesame@" + at + "/db", "postgres://me:%sesame@" + at + "/db", "postgres://me:sesame@" + at + "/db?sslmode=what",
		"postgres://me:sesame@" + at + "/db?search_path=a,b", "mysql://me:sesame@" + at + "/db", "host=127.0.0.1 password=sesame", "postgres:me:sesame", "",
	} {
		_, err := Open(t.Context(), database)
		require.Error(t, err, database)
		require.NotContains(t, err.Error(), "sesame")
	}
}

func FuzzPostgresURL(f *testing.F) {
	for _, seed := range []string{"h/db", "h:5432/db?search_path=Games", "h/db?search_path=a%3Bdrop", "[::1/db", "h/db?pool_max_conns=0"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, rest string) {
		if _, schema, err := parsePostgres("me:sesame@" + rest); err != nil {
			require.NotContains(t, err.Error(), "sesame")
		} else {
			require.Regexp(t, `^[a-z0-9_]{7,46}$`, schema)
		}
	})
}

func TestASlowJobKeepsItsLeaseAndAStoppedOneIsHandedBack(t *testing.T) {
	queuetest.EachEngine(t, func(t *testing.T, database string) {
		db := open(t, database)
		theirs, id := insert(t, db, "theirs", 3), insert(t, db, "ours", 3)
		var begun atomic.Int32
		s := shift(func(ctx context.Context, _ *rivertype.JobRow) error {
			begun.Add(1)
			<-ctx.Done()
			return errors.New("cut short")
		})
		stop := run(t, db, s)
		queuetest.Until(t, "the job runs", func() bool { return begun.Load() == 1 })
		first := *row(t, db, id).AttemptedAt
		queuetest.Until(t, "its lease is renewed", func() bool { return row(t, db, id).AttemptedAt.After(first) })
		require.NoError(t, db.rescue(t.Context(), s))
		require.Equal(t, rivertype.JobStateRunning, row(t, db, id).State)

		stop()
		for _, job := range []*rivertype.JobRow{row(t, db, id), row(t, db, theirs)} {
			require.Equal(t, rivertype.JobStateAvailable, job.State)
			require.Zero(t, job.Attempt)
			require.Empty(t, job.Errors)
		}
		require.EqualValues(t, 1, begun.Load())
		require.Empty(t, row(t, db, theirs).AttemptedBy)
	})
}

func TestAJobThatIsHandedBackKeepsItsPlace(t *testing.T) {
	queuetest.EachEngine(t, func(t *testing.T, database string) {
		db := open(t, database)
		older := insert(t, db, "ours", 3)
		insert(t, db, "ours", 3)
		for range 2 {
			var taken atomic.Int64
			stop := run(t, db, shift(func(ctx context.Context, job *rivertype.JobRow) error {
				taken.CompareAndSwap(0, job.ID)
				<-ctx.Done()
				return ctx.Err()
			}))
			queuetest.Until(t, "a job runs", func() bool { return taken.Load() != 0 })
			stop()
			require.Equal(t, older, taken.Load())
		}
	})
}

func TestADeadWorkersJobsAreTakenBack(t *testing.T) {
	queuetest.EachEngine(t, func(t *testing.T, database string) {
		db := open(t, database)
		again, last, only, cancelled := insert(t, db, "ours", 3), insert(t, db, "ours", 2), insert(t, db, "ours", 1), insert(t, db, "ours", 3)
		require.NoError(t, db.Conn(t.Context()).Exec(
			"UPDATE river_job SET state = 'running', attempt = CASE WHEN id = $1 THEN 2 ELSE 1 END, attempted_at = '2001-01-01 00:00:00.000'", last))
		require.NoError(t, db.Write(t.Context(), func(tx Tx) error { return tx.Cancel(cancelled) }))
		run(t, db, shift(func(context.Context, *rivertype.JobRow) error { return nil }))
		for id, want := range map[int64]struct {
			state    rivertype.JobState
			failures int
		}{
			again: {rivertype.JobStateCompleted, 1}, last: {rivertype.JobStateDiscarded, 1},
			only: {rivertype.JobStateCompleted, 0}, cancelled: {rivertype.JobStateCancelled, 0},
		} {
			queuetest.Until(t, "the job is over", func() bool { return row(t, db, id).FinalizedAt != nil })
			require.Equal(t, want.state, row(t, db, id).State)
			require.Len(t, row(t, db, id).Errors, want.failures)
		}
		require.Contains(t, row(t, db, last).Errors[0].Error, "its worker was silent for 1m0s")
	})
}

func TestADeletedJobIsStoppedAndItsWorkerGoesOn(t *testing.T) {
	queuetest.EachEngine(t, func(t *testing.T, database string) {
		db := open(t, database)
		doomed, next := insert(t, db, "ours", 3), insert(t, db, "ours", 3)
		run(t, db, shift(func(ctx context.Context, job *rivertype.JobRow) error {
			if job.ID == doomed {
				assert.NoError(t, db.Conn(t.Context()).Exec("DELETE FROM river_job WHERE id = $1", doomed))
				<-ctx.Done()
			}
			return ctx.Err()
		}))
		queuetest.Until(t, "the next is done", func() bool { return row(t, db, next).State == rivertype.JobStateCompleted })
	})
}

func TestARetryOutlivesTheCancellationJustBeforeIt(t *testing.T) {
	queuetest.EachEngine(t, func(t *testing.T, database string) {
		db := open(t, database)
		first := insert(t, db, "ours", 3)
		run(t, db, shift(func(ctx context.Context, _ *rivertype.JobRow) error {
			select {
			case <-ctx.Done():
			case <-time.After(400 * time.Millisecond): // for any word of the cancellation to arrive
			}
			return ctx.Err()
		}))
		queuetest.Until(t, "the shift is under way", func() bool { return row(t, db, first).FinalizedAt != nil })
		var id int64
		require.NoError(t, db.Write(t.Context(), func(tx Tx) (err error) {
			id, err = tx.Insert("ours", river.InsertOpts{Queue: "test"})
			return errors.Join(err, tx.Cancel(id), tx.Retry(id))
		}))
		queuetest.Until(t, "the job is over", func() bool { return row(t, db, id).FinalizedAt != nil })
		require.Equal(t, rivertype.JobStateCompleted, row(t, db, id).State)
	})
}
