package ledgertest

import (
	"maps"
	"slices"

	"github.com/tickproof/tickproof/circuits"
	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/deploy/ledgertest/internal/dash"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

// variant returns the suite's registration with something changed.
func (s *suite) variant(change func(*deploy.Registration)) deploy.Registration {
	r, description := s.registration, *s.registration.Description
	description.Fields = slices.Clone(description.Fields)
	r.Description, r.Costs = &description, maps.Clone(r.Costs)
	change(&r)
	return r
}

func (s *suite) otherKeys() *circuits.Keys {
	s.Helper()
	keys, err := otherKeys()
	s.NoError(err)
	return keys
}

func testRegister(s *suite) {
	fresh := s.variant(func(r *deploy.Registration) { r.Description.Fingerprint = terms.RandomFelt().String() })
	address, err := s.Ledger.Register(s.ctx, fresh)
	event := s.accepts(err, "registered")[0]
	s.Equal(terms.MatchID{Game: address}, event.Match)
	s.Positive(fresh.Costs["dash.Run"])
	s.Equal(deploy.Registered{Game: deploy.Game{
		Description: fresh.Description, Costs: fresh.Costs, Key: fresh.Key.Hash(), Development: true,
	}}, event.Change)

	again, err := s.Ledger.Register(s.ctx, fresh)
	s.accepts(err)
	s.Equal(address, again)

	s.NoError(s.Ledger.CheckGame(s.ctx, address, fresh))
	s.ErrorIs(s.Ledger.CheckGame(s.ctx, s.game, fresh), deploy.ErrOtherGame)
	key, err := s.Ledger.VerifyingKey(s.ctx, address)
	s.NoError(err)
	s.Equal(fresh.Key.Hash(), key.Hash())
	s.Equal(fresh.Key.Circuit(), key.Circuit())

	seen := []terms.Felt{s.game, address}
	for what, change := range map[string]func(*deploy.Registration){
		"another key":   func(r *deploy.Registration) { r.Key = s.otherKeys().VerifyingKey() },
		"more wins":     func(r *deploy.Registration) { r.Description.Wins++ },
		"a wider range": func(r *deploy.Registration) { r.Description.Fields[0].Max++ },
		"another cost":  func(r *deploy.Registration) { r.Costs["dash.Run"]++ },
	} {
		address := s.register(s.variant(change))
		s.NotContains(seen, address, what)
		seen = append(seen, address)
	}

	for what, change := range map[string]func(*deploy.Registration){
		"no description":    func(r *deploy.Registration) { r.Description = nil },
		"no key":            func(r *deploy.Registration) { r.Key = nil },
		"an empty key":      func(r *deploy.Registration) { r.Key = new(circuits.VerifyingKey) },
		"no players":        func(r *deploy.Registration) { r.Description.MinPlayers = 0 },
		"no wins":           func(r *deploy.Registration) { r.Description.Wins = 0 },
		"no kinds":          func(r *deploy.Registration) { r.Description.Kinds = nil },
		"an empty range":    func(r *deploy.Registration) { r.Description.Fields[0].Min = 99 },
		"an unknown system": func(r *deploy.Registration) { r.Costs["dash.Fly"] = 1 },
	} {
		_, err := s.Ledger.Register(s.ctx, s.variant(change))
		s.refuses(deploy.ErrInvalidGame, err, what)
	}
}

func testOpen(s *suite) {
	m := s.draft(2, refereed)
	for _, c := range []struct {
		want   error
		what   string
		change func(*terms.Terms)
	}{
		{deploy.ErrUnknownGame, "an unknown game", func(t *terms.Terms) { t.Game = terms.RandomFelt() }},
		{deploy.ErrWrongKey, "another key", func(t *terms.Terms) { t.Key[31]++ }},
		{deploy.ErrTooLate, "no time to join", func(t *terms.Terms) { t.Deadlines.JoinBy = s.now() }},
		{terms.ErrInvalid, "too few seats", func(t *terms.Terms) { t.Seats = t.Seats[:1] }},
		{terms.ErrInvalid, "too many seats", func(t *terms.Terms) { t.Seats = append(t.Seats, s.draft(2).terms.Seats...) }},
		{terms.ErrInvalid, "one key in two seats", func(t *terms.Terms) { t.Seats[1] = t.Seats[0] }},
		{terms.ErrInvalid, "a referee who plays", func(t *terms.Terms) { t.Referee = t.Seats[1].Key }},
		{terms.ErrInvalid, "a key off the curve", func(t *terms.Terms) { t.Seats[0].Key.Felt = terms.NewFelt(5) }},
		{terms.ErrInvalid, "no rounds", func(t *terms.Terms) { t.Starts = nil }},
		{terms.ErrInvalid, "no time to give a secret", func(t *terms.Terms) { t.Deadlines.Secret = 0 }},
	} {
		changed := m.terms
		changed.Seats = slices.Clone(changed.Seats)
		c.change(&changed)
		s.refuses(c.want, s.Ledger.Open(s.ctx, changed), c.what)
		_, err := s.Ledger.Match(s.ctx, changed.ID())
		s.ErrorIs(err, deploy.ErrUnknownMatch, c.what)
	}

	events := s.accepts(s.Ledger.Open(s.ctx, m.terms), "opened", "spawned", "spawned")
	s.Equal(deploy.Opened{Terms: m.terms}, events[0].Change)
	s.Equal(deploy.Spawned{Kind: "Runners", First: 1, Count: 2, Players: true}, events[1].Change)
	s.Equal(deploy.Spawned{Kind: "Hares", First: 4, Count: 1}, events[2].Change)

	s.accepts(s.Ledger.Join(s.ctx, m.join(0)), "joined")
	s.accepts(s.Ledger.Open(s.ctx, m.terms)) // and the seat stays taken
}

func testVet(s *suite) {
	vet := func(m *match) error { return s.registration.Vet(s.ctx, s.Ledger, m.terms, &dash.Game, m.setups) }
	m := s.draft(2)
	s.NoError(vet(m))

	m.setups[2] = m.setups[1]
	s.ErrorIs(vet(m), terms.ErrOtherStart)

	shorter := s.register(s.variant(func(r *deploy.Registration) { r.Description.Wins = 1 }))
	s.ErrorIs(vet(s.draft(2, func(m *match) { m.terms.Game = shorter })), deploy.ErrOtherGame)

	key := s.otherKeys().VerifyingKey()
	forgeable := s.register(s.variant(func(r *deploy.Registration) { r.Key = key }))
	s.ErrorIs(vet(s.draft(2, func(m *match) { m.terms.Game, m.terms.Key = forgeable, key.Hash() })), deploy.ErrOtherGame)
}

func testJoin(s *suite) {
	m, chain := s.open(2), s.Ledger.Chain()
	sign := func(j *terms.Join, key terms.PrivateKey, chain terms.Felt, id terms.MatchID) {
		j.Signature = key.Sign(terms.SeatMessage(chain, id, j.Seat, j.Commitments))
	}
	for _, c := range []struct {
		want   error
		what   string
		change func(*terms.Join)
	}{
		{terms.ErrBadSignature, "unsigned", func(j *terms.Join) { j.Signature = terms.Signature{} }},
		{terms.ErrBadSignature, "by the other player", func(j *terms.Join) { sign(j, m.players[1], chain, m.id) }},
		{terms.ErrBadSignature, "for another chain", func(j *terms.Join) { sign(j, m.players[0], terms.RandomFelt(), m.id) }},
		{terms.ErrBadSignature, "for other terms", func(j *terms.Join) { sign(j, m.players[0], chain, s.draft(2).id) }},
		{terms.ErrBadSignature, "moved to another seat", func(j *terms.Join) { j.Seat = 1 }},
		{terms.ErrBadSignature, "a relayer's commitment", func(j *terms.Join) { j.Commitments[2] = terms.RandomFelt() }},
		{terms.ErrNoSeat, "a third seat", func(j *terms.Join) { j.Seat = 2 }},
		{terms.ErrNoSeat, "a negative seat", func(j *terms.Join) { j.Seat = -1 }},
		{terms.ErrCommitments, "too few commitments", func(j *terms.Join) {
			j.Commitments = j.Commitments[:2]
			sign(j, m.players[0], chain, m.id)
		}},
	} {
		join := m.join(0)
		c.change(&join)
		s.refuses(c.want, s.Ledger.Join(s.ctx, join), c.what)
	}

	join := m.join(1)
	s.Equal(deploy.Joined{Seat: 1, Commitments: join.Commitments}, s.accepts(s.Ledger.Join(s.ctx, join), "joined")[0].Change)
	s.accepts(s.Ledger.Join(s.ctx, m.join(1)))
	join.Commitments[0] = terms.RandomFelt()
	sign(&join, m.players[1], chain, m.id)
	s.refuses(deploy.ErrSeatTaken, s.Ledger.Join(s.ctx, join), "new commitments")

	s.accepts(s.Ledger.Join(s.ctx, m.join(0)), "joined", "started")
	s.accepts(s.Ledger.Join(s.ctx, m.join(0))) // and the round's clock does not start again
	s.Equal(deploy.Playing, m.state().Status)
}

func testVouch(s *suite) {
	account, stranger, chain := s.NewAccount(), s.NewAccount(), s.Ledger.Chain()
	m := s.open(2, func(m *match) { m.terms.Seats[0].Account = account.Address })
	join, key := m.join(0), m.players[0].Public()
	for what, voucher := range map[string][]terms.Felt{
		"none":               nil,
		"by another account": stranger.Sign(terms.VouchMessage(chain, m.id, key)),
		"for another key":    account.Sign(terms.VouchMessage(chain, m.id, m.players[1].Public())),
		"for another match":  account.Sign(terms.VouchMessage(chain, s.draft(2).id, key)),
		"for another chain":  account.Sign(terms.VouchMessage(terms.RandomFelt(), m.id, key)),
	} {
		join.Voucher = voucher
		s.refuses(deploy.ErrNotVouched, s.Ledger.Join(s.ctx, join), what)
	}
	join.Voucher = account.Sign(terms.VouchMessage(chain, m.id, key))
	s.accepts(s.Ledger.Join(s.ctx, join), "joined")
}

func testNeverJoined(s *suite) {
	m := s.open(3)
	s.accepts(s.Ledger.Join(s.ctx, m.join(0)), "joined")
	s.waitUntil(m.terms.Deadlines.JoinBy - margin)
	s.accepts(s.Ledger.Join(s.ctx, m.join(1)), "joined")

	settlement := m.honest(0, 0)
	s.refuses(deploy.ErrNotStarted, s.Ledger.Settle(s.ctx, settlement), "settle")
	s.refuses(deploy.ErrNotStarted, s.Ledger.Post(s.ctx, settlement.SignedTranscript), "post")
	s.refuses(deploy.ErrNotStarted, s.Ledger.Ask(s.ctx, m.ask(0, 0)), "ask")
	s.refuses(deploy.ErrNotStarted, s.Ledger.Give(s.ctx, m.reveal(0, 0)), "give")
	s.refuses(deploy.ErrNotStarted, s.Ledger.Forfeit(s.ctx, m.id), "forfeit")
	s.refuses(deploy.ErrTooEarly, s.Ledger.Abandon(s.ctx, m.id), "abandon")

	s.waitUntil(m.terms.Deadlines.JoinBy)
	s.refuses(deploy.ErrTooLate, s.Ledger.Join(s.ctx, m.join(2)), "a signature that was kept")
	s.accepts(s.Ledger.Abandon(s.ctx, m.id), "ended")
	s.refuses(deploy.ErrMatchOver, s.Ledger.Join(s.ctx, m.join(2)), "join after the end")
	s.accepts(s.Ledger.Open(s.ctx, m.terms))
	m.ended(deploy.Abandoned, world.Nobody)
}

func testUnknown(s *suite) {
	m := s.draft(2)
	round := m.signed(m.plan(0, 0).round, m.players...)
	_, match := s.Ledger.Match(s.ctx, m.id)
	_, components := s.Ledger.Components(s.ctx, m.id)
	for what, err := range map[string]error{
		"match": match, "components": components,
		"join":    s.Ledger.Join(s.ctx, m.join(0)),
		"ask":     s.Ledger.Ask(s.ctx, m.ask(0, 0)),
		"give":    s.Ledger.Give(s.ctx, m.reveal(0, 0)),
		"post":    s.Ledger.Post(s.ctx, round),
		"settle":  s.Ledger.Settle(s.ctx, deploy.Settlement{SignedTranscript: round}),
		"forfeit": s.Ledger.Forfeit(s.ctx, m.id),
		"abandon": s.Ledger.Abandon(s.ctx, m.id),
	} {
		s.refuses(deploy.ErrUnknownMatch, err, what)
	}
	_, err := s.Ledger.Game(s.ctx, terms.RandomFelt())
	s.refuses(deploy.ErrUnknownGame, err, "game")
	_, err = s.Ledger.VerifyingKey(s.ctx, terms.RandomFelt())
	s.refuses(deploy.ErrUnknownGame, err, "key")
	s.refuses(deploy.ErrUnknownGame, s.Ledger.CheckGame(s.ctx, terms.RandomFelt(), s.registration), "check")
}
