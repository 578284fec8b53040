package ledgertest

import (
	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

func testPost(s *suite) {
	m := s.start(2)
	honest, other, deadline := m.honest(0, 0), m.honest(0, 1), m.state().Deadline

	s.waitUntil(deadline - margin)
	events := s.accepts(s.Ledger.Post(s.ctx, honest.SignedTranscript), "revealed", "revealed", "posted")
	s.Equal(deploy.Posted{Deadline: deadline + provePeriod, Posting: deploy.Posting{
		Seed: honest.Seed(), Transcript: honest.Transcript, Signers: terms.Signers{Seats: []int{0, 1}},
	}}, events[2].Change)

	s.accepts(s.Ledger.Post(s.ctx, m.signed(honest.SignedTranscript, m.players...))) // extends nothing
	m.neither(deploy.ErrTranscriptFixed, "another signed transcript", other, asItIs)
	m.forges(terms.ErrWrongTranscript, "another proof under the posted hash", other, func(f *deploy.Settlement) {
		f.Transcript = honest.Transcript
	})

	s.waitUntil(deadline + provePeriod - margin)
	s.refuses(deploy.ErrTooEarly, s.Ledger.Abandon(s.ctx, m.id), "outrunning the prover")
	honest.Secrets, honest.Players = nil, nil // the ledger has them
	s.accepts(s.Ledger.Settle(s.ctx, honest), "stored", "stored", "stored", "stored", "settled", "started")

	// Each round has its own posting, and one that is never proved does not hold the match for ever.
	s.accepts(s.Ledger.Post(s.ctx, m.signed(m.plan(1, 0).round, m.players...)), "revealed", "revealed", "posted")
	s.waitUntil(m.state().Deadline)
	s.accepts(s.Ledger.Abandon(s.ctx, m.id), "ended")
}

func testPostLate(s *suite) {
	m := s.start(2)
	honest := m.honest(0, 0)
	s.waitUntil(m.state().Deadline)
	s.refuses(deploy.ErrTooLate, s.Ledger.Post(s.ctx, honest.SignedTranscript), "posting")
	s.refuses(deploy.ErrTooLate, s.Ledger.Ask(s.ctx, m.ask(1, 0)), "asking")
	m.settles(honest) // nobody has abandoned the match
	s.refuses(deploy.ErrTooEarly, s.Ledger.Abandon(s.ctx, m.id), "the next round has its own time")
}

func testAsk(s *suite) {
	m, chain := s.start(3, refereed), s.Ledger.Chain()
	for _, c := range []struct {
		want   error
		what   string
		change func(*terms.Ask)
	}{
		{terms.ErrBadSignature, "by one who only knows the secret", func(a *terms.Ask) { a.Signature = m.ask(1, 0).Signature }},
		{terms.ErrBadSignature, "by the referee", func(a *terms.Ask) { a.Signature = m.referee.Sign(terms.AskMessage(chain, m.id, 0)) }},
		{terms.ErrBadSignature, "signed for another round", func(a *terms.Ask) { a.Signature = m.ask(0, 1).Signature }},
		{terms.ErrWrongSecret, "keeping its own secret", func(a *terms.Ask) { a.Secret = terms.Secret{} }},
		{terms.ErrNoSeat, "from no seat", func(a *terms.Ask) { a.Seat = 3 }},
		{deploy.ErrWrongRound, "for a future round", func(a *terms.Ask) { *a = m.ask(0, 1) }},
	} {
		ask := m.ask(0, 0)
		c.change(&ask)
		s.refuses(c.want, s.Ledger.Ask(s.ctx, ask), c.what)
	}
	s.refuses(deploy.ErrNothingOwed, s.Ledger.Give(s.ctx, m.reveal(1, 0)), "giving unasked")

	events := s.accepts(s.Ledger.Ask(s.ctx, m.ask(0, 0)), "asked", "revealed")
	due := events[0].Time + secretPeriod
	s.Equal(deploy.Asked{Seat: 0, Due: due, Deadline: due + playPeriod}, events[0].Change)
	s.Equal([]int{1, 2}, m.state().Owing())

	s.waitUntil(due - margin)
	s.accepts(s.Ledger.Ask(s.ctx, m.ask(0, 0)))             // asking again gains no time,
	s.accepts(s.Ledger.Ask(s.ctx, m.ask(1, 0)), "revealed") // and an Ask that lost the race is an answer

	wrong := m.reveal(2, 0)
	wrong.Secret = m.reveal(1, 0).Secret
	s.refuses(terms.ErrWrongSecret, s.Ledger.Give(s.ctx, wrong), "another's secret")
	wrong.Seat = -1
	s.refuses(terms.ErrNoSeat, s.Ledger.Give(s.ctx, wrong), "no seat")
	s.refuses(deploy.ErrWrongRound, s.Ledger.Give(s.ctx, m.reveal(2, 1)), "a future round's secret")
	s.accepts(s.Ledger.Give(s.ctx, m.reveal(2, 0)), "revealed")

	s.waitUntil(due)
	s.accepts(s.Ledger.Give(s.ctx, m.reveal(2, 0)))
	s.accepts(s.Ledger.Ask(s.ctx, m.ask(2, 0)))
	s.refuses(deploy.ErrNothingOwed, s.Ledger.Forfeit(s.ctx, m.id), "all have answered")

	m.settles(m.honest(0, 0))
	s.refuses(deploy.ErrSettled, s.Ledger.Ask(s.ctx, m.ask(0, 0)), "an old Ask replayed")
	s.accepts(s.Ledger.Ask(s.ctx, m.ask(0, 1)), "asked", "revealed")
}

// A player who dislikes the seed cannot answer at the last moment and then abandon the match.
func testAskLate(s *suite) {
	m := s.start(2)
	s.waitUntil(m.state().Deadline - margin)
	s.accepts(s.Ledger.Ask(s.ctx, m.ask(0, 0)), "asked", "revealed")
	asked := m.state()

	s.waitUntil(asked.SecretsDue - margin)
	s.refuses(deploy.ErrTooEarly, s.Ledger.Abandon(s.ctx, m.id), "past the first deadline")
	s.accepts(s.Ledger.Give(s.ctx, m.reveal(1, 0)), "revealed")
	s.waitUntil(asked.SecretsDue + playPeriod - margin)
	s.refuses(deploy.ErrTooEarly, s.Ledger.Abandon(s.ctx, m.id), "while there is time to play")
	s.waitUntil(asked.Deadline)
	s.accepts(s.Ledger.Abandon(s.ctx, m.id), "ended")
}

// A loser cannot take back a signed round by asking for a secret that the winner has already passed on.
func testAskAfterPlay(s *suite) {
	m := s.start(2)
	first := m.honest(0, 0)
	s.accepts(s.Ledger.Post(s.ctx, first.SignedTranscript), "revealed", "revealed", "posted")
	s.accepts(s.Ledger.Ask(s.ctx, m.ask(1, 0)))
	s.waitUntil(s.now() + secretPeriod)
	s.refuses(deploy.ErrNothingOwed, s.Ledger.Forfeit(s.ctx, m.id), "asked after the posting")
	m.settles(first)

	second := m.honest(1, 1)
	s.accepts(s.Ledger.Ask(s.ctx, m.ask(0, 1)), "asked", "revealed")
	s.waitUntil(m.state().SecretsDue)
	s.accepts(s.Ledger.Post(s.ctx, second.SignedTranscript), "revealed", "posted")
	s.refuses(deploy.ErrNothingOwed, s.Ledger.Forfeit(s.ctx, m.id), "the posting answered")
	m.settles(second)

	s.accepts(s.Ledger.Ask(s.ctx, m.ask(1, 2)), "asked", "revealed")
	s.waitUntil(m.state().Deadline)
	m.settles(m.honest(2, 0)) // the forfeit was never claimed
	m.ended(deploy.Decided, 0)
}

func testForfeit(s *suite) {
	m := s.start(2)
	m.settles(m.honest(0, 0))
	s.accepts(s.Ledger.Ask(s.ctx, m.ask(1, 1)), "asked", "revealed")
	asked := m.state()

	s.waitUntil(asked.SecretsDue - margin)
	s.refuses(deploy.ErrTooEarly, s.Ledger.Forfeit(s.ctx, m.id), "before the secret is due")
	s.waitUntil(asked.SecretsDue)
	s.refuses(deploy.ErrTooLate, s.Ledger.Give(s.ctx, m.reveal(0, 1)), "giving late")
	s.refuses(deploy.ErrTooLate, s.Ledger.Ask(s.ctx, m.ask(0, 1)), "giving late by asking")
	s.waitUntil(asked.Deadline)
	s.refuses(deploy.ErrSecretOwed, s.Ledger.Abandon(s.ctx, m.id), "dodging by abandoning")

	event := s.accepts(s.Ledger.Forfeit(s.ctx, m.id), "ended")[0]
	s.Equal(deploy.Ended{Status: deploy.Forfeited, Winner: 1, Forfeited: []int{0}}, event.Change, "though seat 0 was ahead")
	s.refuses(deploy.ErrMatchOver, s.Ledger.Forfeit(s.ctx, m.id), "claiming again")
	m.neither(deploy.ErrMatchOver, "a round after the forfeit", m.honest(1, 0), asItIs)
}

func testForfeitOfThree(s *suite) {
	for _, c := range []struct {
		what   string
		rounds []world.Winner
		givers []int
		want   deploy.Ended
	}{
		{"one is left", nil, nil, deploy.Ended{Winner: 0, Forfeited: []int{1, 2}}},
		{"two are level", nil, []int{2}, deploy.Ended{Winner: world.Nobody, Forfeited: []int{1}}},
		{"one of two leads", []world.Winner{1, 2}, []int{2}, deploy.Ended{Winner: 2, Forfeited: []int{1}}},
	} {
		m := s.start(3)
		for round, winner := range c.rounds {
			m.settles(m.honest(round, winner))
		}
		s.accepts(s.Ledger.Ask(s.ctx, m.ask(0, len(c.rounds))), "asked", "revealed")
		for _, seat := range c.givers {
			s.accepts(s.Ledger.Give(s.ctx, m.reveal(seat, len(c.rounds))), "revealed")
		}
		s.waitUntil(m.state().SecretsDue)
		c.want.Status = deploy.Forfeited
		s.Equal(c.want, s.accepts(s.Ledger.Forfeit(s.ctx, m.id), "ended")[0].Change, c.what)
	}
}
