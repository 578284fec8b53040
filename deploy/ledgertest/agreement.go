package ledgertest

import (
	"math/big"
	"slices"

	"github.com/consensys/gnark-crypto/ecc/stark-curve/fp"
	starkfr "github.com/consensys/gnark-crypto/ecc/stark-curve/fr"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

// These forgeries have true proofs, of rounds that the players did not agree to or that are not due.

// neither checks that a changed settlement can be neither settled nor posted.
func (m *match) neither(want error, what string, honest deploy.Settlement, change func(*deploy.Settlement)) {
	m.Helper()
	forged := m.forges(want, what, honest, change)
	m.refuses(want, m.Ledger.Post(m.ctx, forged.SignedTranscript), what)
}

func asItIs(*deploy.Settlement) {}

func testSeed(s *suite) {
	m := s.start(2)
	for what, change := range map[string]func([]terms.Secret) []terms.Secret{
		"a secret chosen late":   func(all []terms.Secret) []terms.Secret { all[1].Felt = terms.RandomFelt(); return all },
		"another round's secret": func(all []terms.Secret) []terms.Secret { all[0] = m.reveal(0, 1).Secret; return all },
		"secrets swapped":        func(all []terms.Secret) []terms.Secret { slices.Reverse(all); return all },
		"a secret left out":      func(all []terms.Secret) []terms.Secret { return all[:1] },
		"a secret added":         func(all []terms.Secret) []terms.Secret { return append(all, all[0]) },
	} {
		p := m.plan(0, 0)
		p.round.Secrets = change(p.round.Secrets)
		p.seed = p.round.Seed()
		m.neither(terms.ErrWrongSecret, what, m.prove(p), asItIs)
	}
	m.settles(m.honest(0, 0))
}

func testSignatures(s *suite) {
	m := s.start(2)
	honest := m.honest(0, 0)
	chain, seed, hash := s.Ledger.Chain(), honest.Seed(), honest.Transcript
	topBit := hash
	topBit[0] ^= 0x20
	for what, message := range map[string]terms.Message{
		"another chain":    terms.TranscriptMessage(terms.RandomFelt(), m.id, 0, seed, hash),
		"another game":     terms.TranscriptMessage(chain, terms.MatchID{Game: terms.RandomFelt(), Instance: m.id.Instance}, 0, seed, hash),
		"another instance": terms.TranscriptMessage(chain, s.draft(2).id, 0, seed, hash),
		"another round":    terms.TranscriptMessage(chain, m.id, 1, seed, hash),
		"another seed":     terms.TranscriptMessage(chain, m.id, 0, seed+1, hash),
		"another top bit":  terms.TranscriptMessage(chain, m.id, 0, seed, topBit),
		"the same felt":    terms.TranscriptMessage(chain, m.id, 0, seed, plus(hash, fp.Modulus())),
		"another message":  terms.AskMessage(chain, m.id, 0),
	} {
		for seat, player := range m.players {
			m.neither(terms.ErrBadSignature, what, honest, func(f *deploy.Settlement) { f.Players[seat] = player.Sign(message) })
		}
	}
	m.neither(terms.ErrBadSignature, "the winner's twice", honest, func(f *deploy.Settlement) { f.Players[1] = f.Players[0] })
	m.neither(terms.ErrBadSignature, "a referee whom the terms do not name", honest, func(f *deploy.Settlement) {
		f.Players[1], f.Referee = terms.Signature{}, m.referee.Sign(f.Message(chain))
	})
	m.neither(terms.ErrUnsigned, "the winner's alone", honest, func(f *deploy.Settlement) { f.Players[1] = terms.Signature{} })
	m.neither(terms.ErrUnsigned, "a short list", honest, func(f *deploy.Settlement) { f.Players = f.Players[:1] })
	m.neither(terms.ErrUnsigned, "nobody's", honest, func(f *deploy.Settlement) { f.Players = nil })
	m.settles(honest)
}

// Players judge a signature with package terms. If a ledger refused one that they take, a loser could
// seem to sign a round and so block it.
func testSignatureForms(s *suite) {
	order := starkfr.Modulus()
	minus := func(f terms.Felt) terms.Felt {
		n := f.Bytes()
		return s.felt(new(big.Int).Sub(order, new(big.Int).SetBytes(n[:])))
	}
	// These keys are the generator and the opposite of its double, so a verifier's sums meet equal and opposite points.
	m := s.start(2, func(m *match) {
		for seat, scalar := range []terms.Felt{terms.NewFelt(1), minus(terms.NewFelt(2))} {
			key, err := terms.ParsePrivateKey(scalar.String())
			s.NoError(err)
			m.players[seat], m.terms.Seats[seat].Key = key, key.Public()
		}
	})
	honest, chain := m.honest(0, 0), s.Ledger.Chain()
	for what, change := range map[string]func(*terms.Signature){
		"r is zero":      func(g *terms.Signature) { g.R = terms.Felt{} },
		"s is zero":      func(g *terms.Signature) { g.S = terms.Felt{} },
		"r is the order": func(g *terms.Signature) { g.R = s.felt(order) },
		"s is the order": func(g *terms.Signature) { g.S = s.felt(order) },
		"r is negated":   func(g *terms.Signature) { g.R = minus(g.R) },
	} {
		forged := m.forges(terms.ErrBadSignature, what, honest, func(f *deploy.Settlement) { change(&f.Players[0]) })
		_, err := forged.Signers(chain, m.terms)
		s.ErrorIs(err, terms.ErrBadSignature, what)
	}
	m.neither(terms.ErrNoSeat, "a signature past the seats", honest, func(f *deploy.Settlement) {
		f.Players = append(f.Players, f.Players[0])
	})

	for seat := range honest.Players {
		honest.Players[seat].S = minus(honest.Players[seat].S)
	}
	honest.Players = append(honest.Players, terms.Signature{}) // a blank past the seats says nothing
	_, err := honest.Signers(chain, m.terms)
	s.NoError(err)
	m.settles(honest)
}

func (s *suite) felt(n *big.Int) terms.Felt {
	f, err := plus(terms.Hash{}, n).Felt()
	s.NoError(err)
	return f
}

func testReferee(s *suite) {
	m := s.start(3, refereed)
	by := func(keys ...terms.PrivateKey) func(*deploy.Settlement) {
		return func(f *deploy.Settlement) { f.SignedTranscript = m.signed(f.SignedTranscript, keys...) }
	}
	first := m.honest(0, 0)
	m.neither(terms.ErrUnsigned, "the referee alone", first, by(m.referee))
	m.neither(terms.ErrUnsigned, "two players of three", first, by(m.players[0], m.players[1]))
	m.neither(terms.ErrBadSignature, "a player as the referee", first, func(f *deploy.Settlement) {
		f.Players, f.Referee = f.Players[:1], f.Players[0]
	})
	m.neither(terms.ErrBadSignature, "the referee as a player", first, func(f *deploy.Settlement) {
		by(m.referee)(f)
		f.Players = []terms.Signature{f.Referee}
	})
	by(m.referee, m.players[2])(&first)
	m.settles(first)
	s.Equal(terms.Signers{Seats: []int{2}, Referee: true}, m.state().Rounds[0].Signers)

	m.settles(m.honest(1, 1)) // players who all agree need no referee
	s.Equal(terms.Signers{Seats: []int{0, 1, 2}}, m.state().Rounds[1].Signers)
}

func testOrder(s *suite) {
	m := s.start(2)
	first, second, third := m.honest(0, 0), m.honest(1, 0), m.honest(2, 1)
	m.neither(deploy.ErrWrongRound, "a round skipped", second, asItIs)
	m.neither(deploy.ErrWrongRound, "a round past the limit", first, func(f *deploy.Settlement) { f.Round = 3 })
	m.neither(deploy.ErrWrongRound, "a negative round", first, func(f *deploy.Settlement) { f.Round = -1 })

	m.settles(first)
	m.neither(deploy.ErrSettled, "a replay", first, asItIs)
	m.neither(deploy.ErrSettled, "a settled round played again", m.honest(0, 1), asItIs)
	m.neither(terms.ErrWrongSecret, "a replay as the next round", first, func(f *deploy.Settlement) { f.Round = 1 })

	m.settles(second)
	m.neither(deploy.ErrMatchOver, "a round after the match is decided", third, asItIs)
	m.neither(deploy.ErrSettled, "a replay after the match is decided", second, asItIs)
	m.ended(deploy.Decided, 0)
}

func testAbandoned(s *suite) {
	m := s.start(2)
	m.settles(m.honest(0, 0))
	stored, deadline := m.components(), m.state().Deadline

	s.waitUntil(deadline - margin)
	s.refuses(deploy.ErrTooEarly, s.Ledger.Abandon(s.ctx, m.id), "before the deadline")
	s.waitUntil(deadline)
	s.refuses(deploy.ErrNothingOwed, s.Ledger.Forfeit(s.ctx, m.id), "a forfeit with nothing asked")
	s.accepts(s.Ledger.Abandon(s.ctx, m.id), "ended")

	m.neither(deploy.ErrMatchOver, "a round after the match is abandoned", m.honest(1, 0), asItIs)
	s.refuses(deploy.ErrMatchOver, s.Ledger.Ask(s.ctx, m.ask(0, 1)), "ask")
	s.refuses(deploy.ErrMatchOver, s.Ledger.Abandon(s.ctx, m.id), "abandon again")
	m.ended(deploy.Abandoned, world.Nobody)
	s.Len(m.state().Rounds, 1, "settled rounds stay")
	s.Equal(stored, m.components())
}
