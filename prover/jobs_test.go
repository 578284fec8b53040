package prover_test

import (
	"log/slog"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/circuits"
	"github.com/tickproof/tickproof/indexer"
	"github.com/tickproof/tickproof/internal/pgtest"
	"github.com/tickproof/tickproof/prover"
	"github.com/tickproof/tickproof/prover/internal/queuetest"
	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/terms"
)

func TestJobsAreListedCountedCancelledAndRetried(t *testing.T) {
	eachSite(t, func(s *site) {
		s.Equal(prover.Stats{Demands: []prover.Demand{}}, must(s.queue.Stats(s.Context())))
		m := s.start(1)
		round := m.play(0, 0)
		round.MaxTicks = 2
		s.submit(round)
		jobs := s.jobs()
		s.Len(jobs, 3)
		s.WithinDuration(time.Now(), jobs[2].Created, time.Hour)
		s.Equal(prover.Job{
			ID: jobs[2].ID, Kind: prover.ProveJob, State: prover.Waiting, Game: "dash", Round: round.ID(), Chunk: new(1), Priority: 3, Created: jobs[2].Created,
		}, jobs[2])
		s.Equal(jobs[1:2], must(s.queue.Jobs(s.Context(), prover.JobFilter{After: jobs[0].ID, Limit: 1})))
		s.Empty(must(s.queue.Jobs(s.Context(), prover.JobFilter{Instance: terms.NewFelt(1)})))

		s.exec("UPDATE river_job SET created_at = '2001-01-02 00:00:00.000' WHERE id = $1", jobs[1].ID)
		stats := must(s.queue.Stats(s.Context()))
		s.InDelta(time.Since(time.Date(2001, 1, 2, 0, 0, 0, 0, time.UTC)).Seconds(), stats.OldestSeconds, 24*60*60)
		keys := prover.KeyID{Game: "dash", Bits: s.circuit.Bits(), Circuit: s.circuit.Hash(), Key: m.terms.Key}
		s.Equal(prover.Stats{Depth: 3, Chunks: 2, Rounds: 1, OldestSeconds: stats.OldestSeconds, Demands: []prover.Demand{{KeyID: keys, Chunks: 2}}}, stats)

		s.ErrorContains(s.queue.Submit(s.Context(), m.play(0, 1)), "cancel job")
		s.Equal(prover.Cancelled, must(s.queue.Cancel(s.Context(), jobs[0].ID)).State)
		s.submit(round)
		s.Len(s.jobs(prover.Cancelled), 3, "submitting again does not overrule the operator")
		_, err := s.wait(round)
		s.ErrorIs(err, prover.ErrHopeless)
		s.ErrorContains(err, "it was cancelled")

		must(s.queue.Retry(s.Context(), jobs[0].ID))
		s.Len(s.jobs(prover.Waiting), 3)
		must(s.queue.Cancel(s.Context(), jobs[2].ID))
		s.settling()
		_, err = s.wait(round)
		s.ErrorContains(err, "chunk 1")
		s.Equal("post 0", s.chain.messages())

		must(s.queue.Retry(s.Context(), jobs[2].ID))
		s.proving()
		s.settles(round)
		s.until("River has recorded it", func() bool { return len(s.jobs(prover.Done)) == 2 })
		s.exec("UPDATE chunks SET proved = {clock} - 120000 * number") // the last tick was proved too long ago to count
		s.Equal(prover.Stats{Watching: 1, TicksPerSecond: 2.0 / 60, Demands: []prover.Demand{}}, must(s.queue.Stats(s.Context())))
	})
}

func TestBadInputIsRefusedAndQueuesNothing(t *testing.T) {
	eachSite(t, func(s *site) {
		m, ctx := s.start(2), s.Context()
		for want, change := range map[string]func(*prover.Submission){
			"has no circuit":                 func(r *prover.Submission) { r.Circuit = nil },
			"no round 2 in a match of 2":     func(r *prover.Submission) { r.Number = 2 },
			"cannot have -1 ticks":           func(r *prover.Submission) { r.MaxTicks = -1 },
			"the signatures are for round 1": func(r *prover.Submission) { r.Signed.Round = 1 },
			"has no transcript":              func(r *prover.Submission) { r.Transcript = nil },
			`"chess"`:                        func(r *prover.Submission) { r.Transcript = &sim.Transcript{Game: "chess"} },
			circuits.ErrUnfinished.Error():   func(r *prover.Submission) { r.Transcript.Inputs = r.Transcript.Inputs[:2] },
			terms.ErrWrongStart.Error():      func(r *prover.Submission) { r.Transcript.Seed++ },
			terms.ErrWrongTranscript.Error(): func(r *prover.Submission) { r.Transcript = m.play(0, 1).Transcript },
		} {
			round := m.play(0, 0)
			change(&round)
			err := s.queue.Submit(ctx, round)
			s.ErrorIs(err, prover.ErrHopeless)
			s.ErrorContains(err, want)
		}
		round := m.play(0, 0)
		_, err := s.queue.Follow(round.Round, []byte(`{"length": 99}`), 1)
		s.ErrorIs(err, prover.ErrHopeless)
		feed := s.follow(round)
		s.ErrorContains(feed.Add(ctx, [][]int64{{9}}), "tick 0")
		s.ErrorIs(feed.Add(ctx, rowsOf(round)), prover.ErrHopeless)
		s.True(s.isEmpty())

		_, err = s.queue.Jobs(ctx, prover.JobFilter{States: []prover.JobState{"' OR 1=1 --"}})
		s.ErrorContains(err, "the states are")
		_, err = s.queue.Jobs(ctx, prover.JobFilter{Limit: prover.MaxJobs + 1})
		s.ErrorContains(err, "outside 1..1000")
		_, err = s.queue.Cancel(ctx, 1<<40)
		s.ErrorIs(err, prover.ErrNotFound)
		_, err = s.queue.Proof(ctx, round.ID())
		s.ErrorIs(err, prover.ErrNotFound)
		s.ErrorContains(s.queue.Prove(ctx, prover.ProveOptions{}), "needs keys")
		s.ErrorContains(s.queue.Prove(ctx, prover.ProveOptions{Keys: []*circuits.Keys{s.keys}, Jobs: -1}), "cannot prove -1")
		s.ErrorContains(s.queue.Settle(ctx, nil, prover.SettleOptions{}), "needs a ledger")
		s.ErrorContains(s.queue.Settle(ctx, s.ledger, prover.SettleOptions{Watch: -1}), "every period")
		_, err = prover.Open(ctx, queuetest.SQLite(s.TB), prover.Options{Lease: time.Millisecond})
		s.ErrorContains(err, "too short")
	})
}

func TestAQueueAndAnIndexShareADatabase(t *testing.T) {
	t.Parallel()
	database, ledger := pgtest.URL(t), newChain(t)
	for range 2 {
		queue, err := prover.Open(t.Context(), database, prover.Options{})
		require.NoError(t, err)
		require.NotContains(t, queue.Name(), "@")
		index, err := indexer.Open(t.Context(), ledger, indexer.Options{DB: database, Log: slog.New(slog.DiscardHandler)})
		require.NoError(t, err)
		require.NoError(t, index.Close())
		require.NoError(t, queue.Close())
	}
}
