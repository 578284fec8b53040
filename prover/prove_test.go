package prover_test

import (
	"context"
	"strings"
	"testing"

	"github.com/tickproof/tickproof/circuits"
	"github.com/tickproof/tickproof/prover"
	"github.com/tickproof/tickproof/terms"
)

func (s *site) follow(round prover.Submission) *prover.Feed {
	return must(s.queue.Follow(round.Round, round.Transcript.Setup, round.Transcript.Seed))
}

func TestChunksAreProvedDuringPlayAndRedoneOnlyIfOtherRowsAreSigned(t *testing.T) {
	eachSite(t, func(s *site) {
		m := s.start(1)
		run, rest := [][]int64{{2, 0}, {0, 0}}, [][]int64{{0, 0}, {0, 0}}
		fed, signed := m.playing(0, [][][]int64{run, run, rest, rest, rest, rest}), m.playing(0, [][][]int64{run, run, run})
		fed.MaxTicks, signed.MaxTicks = 2, 2
		feed, rows := s.follow(fed), rowsOf(fed)
		s.NoError(feed.Add(s.Context(), rows[:1]))
		s.Empty(s.jobs())

		gone, cancel := context.WithCancel(s.Context())
		cancel()
		s.ErrorIs(feed.Add(gone, rows[1:3]), context.Canceled)
		s.NoError(feed.Add(s.Context(), nil), "the chunk that could not be stored is not lost")
		s.settling()
		stop := s.proving()
		s.until("a chunk is verified", func() bool { return s.status(fed) == prover.Status{Stage: prover.Playing, Ticks: 2, Proved: 2} })
		stop()
		s.NoError(feed.Add(s.Context(), rows[3:]))
		s.Len(s.jobs(prover.Waiting), 2)

		s.submit(signed)
		s.NoError(s.follow(fed).Add(s.Context(), rows), "a feed that comes late changes nothing")
		s.NoError(s.queue.Discard(s.Context(), signed.ID()), "nor does discarding")
		s.Len(s.jobs(), 3)
		s.proving()
		s.settles(signed)
		s.Equal(2, s.proofs())
	})
}

func TestARoundThatIsNeverSignedIsForgotten(t *testing.T) {
	eachSite(t, func(s *site) {
		discarded, left := s.start(1).play(0, 0), s.start(1).play(0, 0)
		s.NoError(s.follow(discarded).Add(s.Context(), rowsOf(discarded)))
		s.False(s.isEmpty())
		s.NoError(s.queue.Discard(s.Context(), discarded.ID()))
		s.True(s.isEmpty())

		s.NoError(s.follow(left).Add(s.Context(), rowsOf(left)))
		s.exec("UPDATE rounds SET expires = expires - $1", 1000*left.Terms.Deadlines.Play+1)
		s.settling()
		s.until("it has expired", s.isEmpty)
	})
}

func TestAWorkerTakesOnlyWhatItHasTheKeysFor(t *testing.T) {
	eachSite(t, func(s *site) {
		foreign := s.draft(1, func(t *terms.Terms) { t.Key = terms.Hash{31: 7} }).play(0, 0)
		miscut, ours := s.start(1).play(0, 0), s.start(1).play(0, 0)
		miscut.Circuit = must(s.program.Circuit(14))
		s.submit(foreign, miscut, ours)
		s.proving()
		s.until("ours is proved", func() bool { return len(s.jobs(prover.Done)) == 1 && s.jobs()[3].Failures > 0 })
		jobs := s.jobs()
		s.Equal(prover.Waiting, jobs[1].State)
		s.Empty(jobs[1].Worker)
		s.Contains(jobs[3].Problem, "run one version of dash everywhere")
		s.Equal(1, s.proofs())
		s.until("it has warned", func() bool { return strings.Contains(s.log.String(), "does not hold") })
		s.Contains(s.log.String(), "key="+foreign.Terms.Key.String())
	})
}

// forge does as a worker that returns this proof for the only chunk.
func (s *site) forge(proof []byte) {
	s.exec("UPDATE river_job SET state = 'running', attempt = attempt + 1 WHERE queue = 'prove'")
	s.exec("UPDATE chunks SET proof = $1", proof)
	s.exec("UPDATE river_job SET state = 'completed', finalized_at = {now} WHERE queue = 'prove'")
}

func TestAFalseProofIsNeverSentAndAChunkThatKeepsFailingIsKept(t *testing.T) {
	eachSite(t, func(s *site) {
		m := s.start(1)
		round := m.play(0, 0)
		ofAnother := must(s.keys.Prove(s.Context(), m.play(0, 1).Transcript, nil)).Chunks[0].Groth16
		s.submit(round)
		s.settling()
		for attempt := 1; attempt <= prover.ChunkAttempts; attempt++ {
			s.forge([][]byte{ofAnother, []byte("noise"), {}}[attempt%3])
			s.until("it is refused", func() bool { return s.jobs()[1].Failures == attempt })
			s.Zero(s.status(round).Proved)
		}
		_, err := s.wait(round)
		s.ErrorIs(err, prover.ErrHopeless)
		s.ErrorContains(err, "chunk 0")
		s.ErrorContains(err, circuits.ErrFalseProof.Error())
		s.Equal("post 0", s.chain.messages(), "so that a player has time to settle")
		s.Equal(2, must(s.queue.Stats(s.Context())).Failed)

		s.Equal(prover.Waiting, must(s.queue.Retry(s.Context(), s.jobs()[1].ID)).State)
		s.exec("UPDATE chunks SET proof = $1, verified = TRUE", ofAnother) // a worker cannot vouch for itself
		s.until("it is refused", func() bool { return s.jobs()[1].Failures > prover.ChunkAttempts })
		s.proving()
		s.settles(round)
		s.Equal("post 0, settle 0", s.chain.messages())
	})
}

func TestAnEarlierProofIsUsedWhereItIsTrue(t *testing.T) {
	eachSite(t, func(s *site) {
		round := s.start(1).play(0, 0)
		round.MaxTicks = 2
		round.Proof = must(s.keys.Prove(s.Context(), round.Transcript, nil, circuits.WithMaxTicks(2)))
		round.Proof.Chunks[1].Groth16 = round.Proof.Chunks[0].Groth16
		s.submit(round)
		s.proving()
		s.settling()
		s.settles(round)
		s.Equal(1, s.proofs())
	})
}

func TestAChunkThatCannotBeProvedFailsWithItsCause(t *testing.T) {
	eachSite(t, func(s *site) {
		s.submit(s.start(1).play(0, 0))
		s.exec("UPDATE chunks SET work = $1", `{"inputs": [[1]]}`)
		s.exec("UPDATE river_job SET max_attempts = 2 WHERE queue = 'prove'") // as the pauses grow
		s.proving()
		s.until("it has failed", func() bool { return len(s.jobs(prover.Failed)) == 1 })
		job := s.jobs(prover.Failed)[0]
		s.Equal(2, job.Failures)
		s.NotEmpty(job.Worker)
		s.Contains(job.Problem, "the chunk is not one of this circuit")
	})
}
