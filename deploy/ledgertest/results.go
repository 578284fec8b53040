package ledgertest

import (
	"slices"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/deploy/ledgertest/internal/dash"
	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

// posted is what a duel that the winner took in three strides must store.
func (m *match) posted(p play, winner world.Winner) []deploy.Component {
	m.Helper()
	hare, random := dash.Leap{}, &sim.Rand{State: p.seed}
	for range 3 {
		dash.Hop(&hare, random)
	}
	components := []deploy.Component{
		{Entity: 1, Name: "dash.Progress", Values: []int64{0, 0}},
		{Entity: 2, Name: "dash.Progress", Values: []int64{0, 0}},
		{Entity: 4, Name: "dash.Leap", Values: []int64{int64(hare.Height)}},
		{Entity: world.None, Name: "dash.Crowd", Values: []int64{1}},
	}
	components[winner].Values = []int64{6, 3}
	return components
}

func (m *match) components() []deploy.Component {
	m.Helper()
	components, err := m.Ledger.Components(m.ctx, m.id)
	m.NoError(err)
	return components
}

func testWholeMatch(s *suite) {
	m := s.start(2)
	s.Empty(m.components(), "spawning stores nothing")
	for round, winner := range []world.Winner{1, 0, 1} {
		p := m.plan(round, winner)
		settlement := m.prove(p)
		next := []string{"started", "started", "ended"}[round]
		events := s.accepts(s.Ledger.Settle(s.ctx, settlement),
			"revealed", "revealed", "stored", "stored", "stored", "stored", "settled", next)
		s.Equal(deploy.Revealed{Round: round, Seat: 1, Secret: p.round.Secrets[1]}, events[1].Change)
		s.Equal(m.posted(p, winner), m.components())

		// Three ticks of the six that were recorded, with the third seat empty.
		row := slices.Concat(p.inputs[0][0], p.inputs[0][1], []int64{0, 0})
		transcript, err := terms.TranscriptHash(s.registration.Description, [][]int64{row, row, row})
		s.NoError(err)
		s.Equal(deploy.Round{
			Posting: deploy.Posting{Seed: p.seed, Transcript: transcript, Signers: terms.Signers{Seats: []int{0, 1}}},
			Winner:  winner, Ticks: 3, Chunks: len(settlement.Chunks), Time: events[0].Time,
		}, m.state().Rounds[round])
	}
	m.ended(deploy.Decided, 1)
	s.Equal([]int{1, 2}, []int{m.state().Seats[0].Wins, m.state().Seats[1].Wins})
	s.refuses(deploy.ErrMatchOver, s.Ledger.Abandon(s.ctx, m.id), "abandoning a decided match")
	s.refuses(deploy.ErrMatchOver, s.Ledger.Forfeit(s.ctx, m.id), "forfeiting a decided match")
}

func testRoundLimit(s *suite) {
	for _, c := range []struct {
		rounds []world.Winner
		winner world.Winner
	}{
		{[]world.Winner{world.Nobody}, world.Nobody},
		{[]world.Winner{2, world.Nobody}, 2},
		{[]world.Winner{0, 1}, world.Nobody},
	} {
		m := s.start(3, limit(len(c.rounds)))
		for round, winner := range c.rounds {
			s.Equal(deploy.Playing, m.state().Status)
			m.settles(m.honest(round, winner))
			s.Equal(winner, m.state().Rounds[round].Winner)
		}
		m.ended(deploy.Decided, c.winner)
	}
}

func testEmptySeat(s *suite) {
	m := s.start(2, limit(1))
	p := m.plan(0, world.Nobody)
	p.inputs[0] = [][]int64{{0, 1}, {0, 0}}
	settlement := m.prove(p)
	s.Equal(world.Winner(2), settlement.Winner)
	m.settles(settlement)
	s.Equal(world.Nobody, m.state().Rounds[0].Winner)
	m.ended(deploy.Decided, world.Nobody)
}

func testIsolation(s *suite) {
	m := s.start(2)
	otherGame := s.register(s.variant(func(r *deploy.Registration) { r.Description.Wins = 1 }))
	// The same players, setups and key, so that only the instance and the game differ.
	sameTerms := func(n *match) { n.players, n.terms = m.players, m.terms }
	twin := s.start(2, sameTerms, func(n *match) { n.terms.Nonce = terms.RandomFelt() })
	cousin := s.start(2, sameTerms, func(n *match) { n.terms.Game = otherGame })

	p := m.plan(0, 0)
	settlement := m.prove(p)
	crossed := terms.MatchID{Game: otherGame, Instance: m.id.Instance}
	m.forges(deploy.ErrUnknownMatch, "an instance of another game", settlement, func(f *deploy.Settlement) { f.Match = crossed })
	m.settles(settlement)
	_, err := s.Ledger.Components(s.ctx, crossed)
	s.ErrorIs(err, deploy.ErrUnknownMatch)

	for _, other := range []*match{twin, cousin} {
		s.Empty(other.state().Rounds)
		s.Empty(other.components())
		m.forges(terms.ErrWrongSecret, "another match's round", settlement, func(f *deploy.Settlement) { f.Match = other.id })
		theirs := other.plan(0, 1)
		other.settles(other.prove(theirs))
		s.Equal(other.posted(theirs, 1), other.components())
	}
	s.Equal(m.posted(p, 0), m.components())
	twin.ended(deploy.Playing, world.Nobody)
	cousin.ended(deploy.Decided, 1)
}

func testPaging(s *suite) {
	before := s.cursor
	s.start(3)
	all, end, err := s.Ledger.Events(s.ctx, before, 0)
	s.NoError(err)
	s.Len(all, 7)

	cursor := before
	for want := range slices.Chunk(all, 3) {
		var page []deploy.Event
		page, cursor, err = s.Ledger.Events(s.ctx, cursor, 3)
		s.NoError(err)
		s.Equal(want, page)
	}
	rest, _, err := s.Ledger.Events(s.ctx, all[1].Cursor, 0)
	s.NoError(err)
	s.Equal(all[2:], rest, "from an event's own cursor")

	none, end, err := s.Ledger.Events(s.ctx, end, 0)
	s.NoError(err)
	s.Empty(none)
	s.open(2)
	later, _, err := s.Ledger.Events(s.ctx, end, 0)
	s.NoError(err)
	s.Len(later, 3)

	_, _, err = s.Ledger.Events(s.ctx, "yesterday", 0)
	s.refuses(deploy.ErrBadCursor, err, "a cursor that was made up")
}
