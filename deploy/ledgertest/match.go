package ledgertest

import (
	"encoding/json"
	"slices"

	"github.com/tickproof/tickproof/circuits"
	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/deploy/ledgertest/internal/dash"
	"github.com/tickproof/tickproof/internal/digest"
	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

// A match is its terms and everybody's keys, so that a test can forge all that its players could.
type match struct {
	*suite
	terms   terms.Terms
	id      terms.MatchID
	setups  []json.RawMessage
	players []terms.PrivateKey
	referee terms.PrivateKey
}

// An option changes a match before its terms are made.
type option func(*match)

func refereed(m *match) { m.terms.Referee = m.referee.Public() }

func limit(rounds int) option { return func(m *match) { m.setups = m.setups[:rounds] } }

// draft returns a match of three rounds that is not yet open.
func (s *suite) draft(players int, options ...option) *match {
	s.Helper()
	m := &match{suite: s, referee: terms.NewPrivateKey(), terms: terms.Terms{
		Game: s.game, Key: s.keys.VerifyingKey().Hash(),
		Deadlines: terms.Deadlines{JoinBy: s.now() + joinPeriod, Play: playPeriod, Prove: provePeriod, Secret: secretPeriod},
	}}
	for seat := range players {
		m.players = append(m.players, terms.NewPrivateKey())
		m.terms.Seats = append(m.terms.Seats, terms.Seat{Key: m.players[seat].Public()})
	}
	var err error
	m.setups, err = terms.Setups(&dash.Game, 3)
	s.NoError(err)
	for _, option := range options {
		option(m)
	}
	m.terms, err = terms.New(&dash.Game, m.setups, m.terms)
	s.NoError(err)
	m.id = m.terms.ID()
	return m
}

func (s *suite) open(players int, options ...option) *match {
	s.Helper()
	m := s.draft(players, options...)
	s.accepts(s.Ledger.Open(s.ctx, m.terms), "opened", "spawned", "spawned")
	return m
}

func (s *suite) start(players int, options ...option) *match {
	s.Helper()
	m := s.open(players, options...)
	for seat := range players - 1 {
		s.accepts(s.Ledger.Join(s.ctx, m.join(seat)), "joined")
	}
	s.accepts(s.Ledger.Join(s.ctx, m.join(players-1)), "joined", "started")
	return m
}

func (m *match) state() deploy.Match {
	m.Helper()
	state, err := m.Ledger.Match(m.ctx, m.id)
	m.NoError(err)
	return state
}

func (m *match) ended(status deploy.Status, winner world.Winner) {
	m.Helper()
	state := m.state()
	m.Equal(status, state.Status)
	m.Equal(winner, state.Winner)
}

func (m *match) join(seat int) terms.Join {
	m.Helper()
	join, err := m.players[seat].Join(m.Ledger.Chain(), m.terms)
	m.NoError(err)
	return join
}

func (m *match) ask(seat, round int) terms.Ask {
	m.Helper()
	ask, err := m.players[seat].Ask(m.Ledger.Chain(), m.terms, round)
	m.NoError(err)
	return ask
}

func (m *match) reveal(seat, round int) terms.Reveal { return m.ask(seat, round).Reveal }

// A play is how a round is played and proved. Tests change one thing in an honest one.
type play struct {
	round     terms.SignedTranscript // with no hash or signature yet
	setup     json.RawMessage
	seed      uint32
	inputs    [][][]int64
	keys      *circuits.Keys
	chunkSize int
}

// plan returns a round that the winner takes in three ticks, or that is drawn in six.
func (m *match) plan(round int, winner world.Winner) play {
	p := play{round: terms.SignedTranscript{Match: m.id, Round: round}, setup: m.setups[round], keys: m.keys, chunkSize: dash.LastTick}
	row := make([][]int64, len(m.players))
	for seat, player := range m.players {
		p.round.Secrets = append(p.round.Secrets, player.Secret(m.Ledger.Chain(), m.id, round))
		row[seat] = []int64{0, 0}
	}
	if winner != world.Nobody {
		row[winner] = []int64{2, 0}
	}
	p.seed, p.inputs = p.round.Seed(), slices.Repeat([][][]int64{row}, dash.LastTick)
	return p
}

// standing returns the winner and the posted values after so many ticks of a play.
func (m *match) standing(p play, ticks int) (winner world.Winner, posted []int64) {
	m.Helper()
	machine, err := world.Replay(&dash.Game, &sim.Transcript{Game: dash.Game.Name, Setup: p.setup, Seed: p.seed, Inputs: p.inputs[:ticks]}, nil)
	m.NoError(err)
	return machine.Round().Result(), digest.PostedValues(m.registration.Description, machine.Values())
}

// prove returns a play's settlement, signed by every player.
func (m *match) prove(p play) deploy.Settlement {
	m.Helper()
	transcript := &sim.Transcript{Game: dash.Game.Name, Setup: p.setup, Seed: p.seed, Inputs: p.inputs}
	proof, err := p.keys.Prove(m.ctx, transcript, nil, circuits.WithMaxTicks(p.chunkSize))
	m.NoError(err)
	p.round.Transcript = proof.Outcome.Transcript
	return deploy.NewSettlement(m.signed(p.round, m.players...), proof)
}

func (m *match) honest(round int, winner world.Winner) deploy.Settlement {
	m.Helper()
	return m.prove(m.plan(round, winner))
}

// chunked is like honest, with a chunk for each of the round's three ticks.
func (m *match) chunked(round int, winner world.Winner) deploy.Settlement {
	m.Helper()
	p := m.plan(round, winner)
	p.chunkSize = 1
	settlement := m.prove(p)
	m.Len(settlement.Chunks, 3)
	return settlement
}

// signed replaces a round's signatures.
func (m *match) signed(round terms.SignedTranscript, keys ...terms.PrivateKey) terms.SignedTranscript {
	m.Helper()
	round.Players, round.Referee = nil, terms.Signature{}
	for _, key := range keys {
		m.NoError(round.Sign(m.Ledger.Chain(), m.terms, key))
	}
	return round
}

// settles checks that a settlement is accepted as it stands.
func (m *match) settles(settlement deploy.Settlement) {
	m.Helper()
	m.NoError(m.Ledger.Settle(m.ctx, settlement))
	m.follow()
	rounds := m.state().Rounds
	m.Len(rounds, settlement.Round+1)
	m.Equal(settlement.Transcript, rounds[settlement.Round].Transcript)
}

// forges checks that a settlement is refused once it is changed. It changes a copy, and returns that.
func (m *match) forges(want error, what string, settlement deploy.Settlement, change func(*deploy.Settlement)) (forged deploy.Settlement) {
	m.Helper()
	encoded, err := json.Marshal(settlement)
	m.NoError(err)
	m.NoError(json.Unmarshal(encoded, &forged))
	m.Equal(settlement, forged)
	change(&forged)
	m.refuses(want, m.Ledger.Settle(m.ctx, forged), what)
	return forged
}
