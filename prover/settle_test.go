package prover_test

import (
	"strings"
	"testing"
	"time"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/prover"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

func TestAMatchSettlesInOrderHoweverItIsSubmitted(t *testing.T) {
	eachSite(t, func(s *site) {
		m := s.start(3)
		first, second := m.play(0, 1), m.play(1, 1)
		second.MaxTicks = 2
		s.submit(second, second)
		s.proving()
		s.settling(func(o *prover.SettleOptions) { o.Poll = time.Hour }) // so only being woken moves it
		s.until("the later round is proved", func() bool { return s.status(second).Stage == prover.Settling })
		s.Empty(s.chain.messages())

		s.submit(first, first)
		var seen []prover.Status
		_, err := s.queue.Wait(s.Context(), first.ID(), func(status prover.Status) { seen = append(seen, status) })
		s.NoError(err)
		s.Equal(prover.Status{Stage: prover.Settled, Ticks: 3, Proved: 3, Job: seen[0].Job, Result: &m.state().Rounds[0]}, seen[len(seen)-1])
		s.settles(second)
		s.submit(first)
		s.settles(first)
		s.Equal("settle 0, settle 1", s.chain.messages())
		s.Equal(deploy.Decided, m.state().Status)
		s.Len(s.settlements(), 2)
		s.Equal(3, s.proofs())

		proof := must(s.queue.Proof(s.Context(), second.ID()))
		s.Len(proof.Chunks, 2)
		s.Equal(m.terms.Key, proof.Key)
		s.NoError(proof.Covers(s.program.Game(), second.Transcript))
		s.NoError(deploy.NewSettlement(second.Signed, proof).Verify(must(s.program.Game().Describe()), s.keys.VerifyingKey(), m.terms.Starts[1], proof.Seed))
	})
}

func TestARoundIsPostedFirstIfItsDeadlineIsNearOrASecretIsOwed(t *testing.T) {
	eachSite(t, func(s *site) {
		late, asked := s.start(1), s.start(1, func(t *terms.Terms) { t.Deadlines.Play *= 10 })
		rounds := []prover.Submission{late.play(0, 0), asked.play(0, 0)}
		s.submit(rounds...)
		s.settling()
		s.until("both are looked at", func() bool { return s.chain.reads.Load() > 8 })
		s.Empty(s.chain.messages())

		s.NoError(s.ledger.Ask(s.Context(), must(asked.players[1].Ask(s.ledger.Chain(), asked.terms, 0))))
		s.until("the secret is answered", func() bool { return asked.state().Posting != nil })
		s.Nil(late.state().Posting)

		reorg := s.chain.fork()
		s.chain.ahead.Add(late.terms.Deadlines.Play / 2)
		s.until("the late one is posted", func() bool { return late.state().Posting != nil })
		reorg()
		s.until("it is posted again", func() bool { return late.state().Posting != nil })
		s.Equal("post 0, post 0, post 0", s.chain.messages())

		s.proving()
		s.settles(rounds[0])
		s.settles(rounds[1])
	})
}

func TestARoundThatGrowsNearItsDeadlineGoesFirst(t *testing.T) {
	eachSite(t, func(s *site) {
		playing, calm := s.start(1).play(0, 0), s.start(1, func(t *terms.Terms) { t.Deadlines.Play *= 10 }).play(0, 0)
		hurried := s.start(1, func(t *terms.Terms) { t.Deadlines.Prove = 60 }).play(0, 0)
		s.NoError(must(s.queue.Follow(playing.Round, playing.Transcript.Setup, playing.Transcript.Seed)).Add(s.Context(), rowsOf(playing)))
		s.submit(calm, hurried)
		priority := func(round prover.Submission) int {
			return must(s.queue.Jobs(s.Context(), prover.JobFilter{Instance: round.ID().Match.Instance}))[0].Priority
		}
		s.Equal([]int{4, 3, 3}, []int{priority(playing), priority(calm), priority(hurried)})
		s.settling()
		s.chain.ahead.Add(45 * 60)
		s.until("it is near", func() bool { return priority(hurried) == 2 })
		s.chain.ahead.Add(13 * 60)
		s.until("it is pressing", func() bool { return priority(hurried) == 1 })

		s.proving()
		s.until("all are proved", func() bool { return s.proofs() == 3 })
		var order []string
		for line := range strings.Lines(s.log.String()) {
			if strings.Contains(line, "a chunk is proved") {
				order = append(order, line)
			}
		}
		for i, round := range []prover.Submission{hurried, calm, playing} {
			s.Contains(order[i], round.ID().Match.Instance.String())
		}
	})
}

func TestAnOutageAndALostReplyUseNoAttempt(t *testing.T) {
	eachSite(t, func(s *site) {
		round := s.start(1).play(0, 0)
		s.submit(round)
		s.chain.down.Store(true)
		s.chain.deaf.Store(true)
		s.proving()
		s.settling()
		s.until("it has tried often", func() bool { return s.chain.reads.Load() > 4 && s.status(round).Stage == prover.Settling })
		s.Equal(errOutage.Error(), s.status(round).Problem)

		s.chain.down.Store(false)
		s.settles(round)
		s.Equal("settle 0", s.chain.messages())
		s.Empty(s.status(round).Problem)
		s.Zero(s.jobs(prover.Watching)[0].Failures)
	})
}

func TestRoundsThatAReorgUndoesAreSentAgainInOrder(t *testing.T) {
	eachSite(t, func(s *site) {
		m := s.start(2)
		rounds := []prover.Submission{m.play(0, 0), m.play(1, 1)}
		reorg := s.chain.fork()
		s.submit(rounds...)
		stopProving, stopSettling := s.proving(), s.settling()
		s.settles(rounds[1])
		stopProving()
		stopSettling()
		s.settling()
		reads := s.chain.reads.Load()
		s.until("the first sleeps, as the second watches for it", func() bool { return s.chain.reads.Load() > reads+3 })

		reorg()
		s.until("the match is decided again", func() bool { return m.state().Status == deploy.Decided })
		s.Equal("settle 0, settle 1, settle 0, settle 1", s.chain.messages())
		s.Contains(s.log.String(), "the ledger has gone back on a round")
	})
}

func TestAReorgFreesAMessageThatWasOnItsWay(t *testing.T) {
	eachSite(t, func(s *site) {
		m := s.start(2)
		first, second := m.play(0, 0), m.play(1, 1)
		reorg := s.chain.fork()
		s.submit(first)
		s.proving()
		s.settling()
		s.settles(first)
		s.chain.hung.Store(true)
		s.submit(second)
		s.until("the second is on its way", func() bool { return !s.chain.hung.Load() })

		reorg()
		s.settles(second)
		s.Equal("settle 0, settle 1, settle 0, settle 1", s.chain.messages())
	})
}

func TestSomeoneElseMaySettleFirst(t *testing.T) {
	eachSite(t, func(s *site) {
		m := s.start(1)
		round := m.play(0, 0)
		reorg := s.chain.fork()
		s.submit(round)
		s.NoError(s.chain.current().Settle(s.Context(), deploy.NewSettlement(round.Signed, must(s.keys.Prove(s.Context(), round.Transcript, nil)))))
		s.settling()
		s.settles(round)
		s.Empty(s.jobs(prover.Waiting), "its proving is called off")
		_, err := s.queue.Proof(s.Context(), round.ID())
		s.ErrorIs(err, prover.ErrUnproved)

		reorg()
		s.proving()
		s.until("the queue has made up for the lost settlement", func() bool { return m.state().Status == deploy.Decided })
		s.Equal("settle 0", s.chain.messages())
	})
}

func TestARoundOfAnAbandonedMatchIsVoidAndIsClearedAway(t *testing.T) {
	eachSite(t, func(s *site) {
		m := s.start(1)
		round := m.play(0, world.Nobody)
		s.submit(round)
		s.chain.ahead.Add(m.terms.Deadlines.Play)
		s.NoError(s.ledger.Abandon(s.Context(), m.terms.ID()))
		s.settling(func(o *prover.SettleOptions) { o.Watch = time.Millisecond })
		s.Equal(prover.Void, must(s.wait(round)).Stage)
		s.until("the watch ends", func() bool { return len(s.jobs(prover.Done)) == 1 })
		_, err := s.queue.Retry(s.Context(), s.status(round).Job)
		s.ErrorContains(err, "is already done")

		s.exec("UPDATE river_job SET finalized_at = '2001-01-01 00:00:00.000'")
		s.until("nothing is left", s.isEmpty)
		_, err = s.wait(round)
		s.ErrorIs(err, prover.ErrNotFound)
		s.Empty(s.chain.messages())
	})
}

func TestARefusedRoundIsKeptWithItsCauseUntilItIsMended(t *testing.T) {
	eachSite(t, func(s *site) {
		round := s.start(1).play(0, 0)
		unsigned := round
		unsigned.Signed.Players = []terms.Signature{round.Signed.Players[0], {}}
		s.submit(unsigned)
		s.proving()
		s.settling()
		status, err := s.wait(round)
		s.ErrorIs(err, prover.ErrHopeless)
		s.ErrorContains(err, terms.ErrUnsigned.Error())
		s.Equal(prover.Stuck, status.Stage)
		s.Contains(s.jobs(prover.Failed)[0].Problem, terms.ErrUnsigned.Error())

		s.submit(round, unsigned) // the worse signatures do not replace the better
		s.settles(round)
		s.Equal(1, s.proofs())
	})
}

func TestAMatchThatTheLedgerNeverHadIsGivenUpInTheEnd(t *testing.T) {
	eachSite(t, func(s *site) {
		m := s.draft(1)
		round := m.play(0, 0)
		s.submit(round)
		s.settling(func(o *prover.SettleOptions) { o.Watch = time.Millisecond })
		s.until("it has been looked for", func() bool { return s.chain.reads.Load() > 3 })
		s.Equal(prover.Proving, s.status(round).Stage, "it may yet be opened")

		s.chain.ahead.Add(2 * 60 * 60)
		_, err := s.wait(round)
		s.ErrorIs(err, prover.ErrHopeless)
		s.ErrorContains(err, deploy.ErrUnknownMatch.Error())

		s.exec("UPDATE river_job SET finalized_at = '2001-01-01 00:00:00.000' WHERE finalized_at IS NOT NULL")
		s.until("it has been kept for long enough", s.isEmpty)
	})
}

func TestSubmittingAFailedRoundAgainKeepsItsSignatures(t *testing.T) {
	eachSite(t, func(s *site) {
		round := s.start(1).play(0, 0)
		unsigned := round
		unsigned.Signed.Players = nil
		s.submit(round)
		s.exec("UPDATE river_job SET state = 'discarded', finalized_at = {now}")
		s.submit(unsigned)
		s.proving()
		s.settling()
		s.settles(round)
	})
}

func TestAProofMayBeBroughtForARoundThatIsAlreadyQueued(t *testing.T) {
	eachSite(t, func(s *site) {
		round := s.start(1).play(0, 0)
		s.submit(round)
		round.Proof = must(s.keys.Prove(s.Context(), round.Transcript, nil))
		s.submit(round)
		s.Zero(must(s.queue.Stats(s.Context())).Chunks)
		s.settling()
		s.settles(round)
	})
}

func TestARoundSaysSoIfTheLedgerDoesNotGiveItsKey(t *testing.T) {
	eachSite(t, func(s *site) {
		round := s.start(1).play(0, 0)
		s.submit(round)
		s.chain.keyless.Store(true)
		s.settling()
		s.until("it has been looked at", func() bool { return s.chain.reads.Load() > 3 })
		s.Contains(s.status(round).Problem, errOutage.Error())

		s.chain.keyless.Store(false)
		s.proving()
		s.settles(round)
	})
}

func TestARoundWhoseProofIsDamagedIsPostedBeforeItFails(t *testing.T) {
	eachSite(t, func(s *site) {
		round := s.start(1).play(0, 0)
		s.submit(round)
		s.exec("UPDATE rounds SET outline = '{'")
		s.settling()
		_, err := s.wait(round)
		s.ErrorContains(err, "damaged")
		s.Equal("post 0", s.chain.messages())
	})
}
