package starknet_test

import (
	"encoding/json"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/deploy/starknet"
	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

// A turnSite is a site with a game on chain.
type turnSite struct {
	*site
	game world.Definition
}

func librarySite(t *testing.T, url string, game world.Definition) *turnSite {
	t.Helper()
	registration, err := starknet.OnChainGame(game, nil)
	require.NoError(t, err)
	return newTurnSite(t, url, game, registration)
}

func newTurnSite(t *testing.T, url string, game world.Definition, registration deploy.Registration) *turnSite {
	t.Helper()
	s := connect(t, url)
	s.deploy(registration)
	return &turnSite{s, game}
}

// A turnMatch is a match on chain, with the transcript that its current round should have.
type turnMatch struct {
	*match
	game   world.Definition
	round  int
	played *sim.Transcript // has nil for a missing input, so the native game applies its own rule
}

func (s *turnSite) draft(players, rounds int, changes ...func(*match)) *turnMatch {
	s.Helper()
	return &turnMatch{match: s.draftOf(s.game, players, rounds, changes...), game: s.game}
}

func lasting(turns string) func(*match) {
	return func(m *match) {
		for round := range m.setups {
			m.setups[round] = json.RawMessage(`{"turns": ` + turns + `}`)
		}
	}
}

func (m *turnMatch) start() *turnMatch {
	m.Helper()
	m.match.start()
	return m
}

func (m *turnMatch) opening(round int) deploy.Opening {
	m.Helper()
	opening, err := deploy.NewOpening(m.game, m.terms, round, m.setups[round], m.unsigned(round).Secrets)
	m.NoError(err)
	return opening
}

func (m *turnMatch) begin(round int) *turnMatch {
	m.Helper()
	m.NoError(m.ledger.Begin(m.Context(), m.opening(round)))
	m.round = round
	m.played = &sim.Transcript{Game: m.registration.Description.Name, Setup: m.setups[round], Seed: m.unsigned(round).Seed()}
	return m
}

func (m *turnMatch) at() terms.Turn {
	return terms.Turn{Match: m.id, Round: m.round, Tick: len(m.played.Inputs)}
}

func (m *turnMatch) input(seat int, values ...int64) terms.Input {
	return m.inputFor(m.at(), seat, values...)
}

func (m *turnMatch) inputFor(turn terms.Turn, seat int, values ...int64) terms.Input {
	signature := m.players[seat].Sign(terms.InputMessage(m.ledger.Chain(), turn, values))
	return terms.Input{Turn: turn, Seat: seat, Values: values, Signature: signature}
}

func (m *turnMatch) turn() deploy.Turn {
	m.Helper()
	turn, err := m.ledger.Turn(m.Context(), m.id)
	m.NoError(err)
	return turn
}

func (m *turnMatch) wait(seconds int64) {
	m.Helper()
	m.NoError(m.node.Advance(m.Context(), time.Duration(seconds)*time.Second))
}

// play runs a turn, and requires that the chain then has the native state. For a nil input it waits the turn out.
func (m *turnMatch) play(row ...[]int64) world.Machine {
	m.Helper()
	var inputs []terms.Input
	for seat, values := range row {
		if values != nil {
			inputs = append(inputs, m.input(seat, values...))
		}
	}
	if len(inputs) < len(row) {
		for _, input := range inputs {
			m.NoError(m.ledger.Submit(m.Context(), input))
		}
		inputs = nil
		m.wait(m.terms.Deadlines.Play)
	}
	m.NoError(m.ledger.Step(m.Context(), m.at(), inputs...))
	m.played.Inputs = append(m.played.Inputs, row)
	return m.agree()
}

func (m *turnMatch) agree() world.Machine {
	m.Helper()
	native, err := m.game.Boot(m.played.Setup, len(m.players), m.played.Seed)
	if len(m.played.Inputs) > 0 {
		native, err = world.Replay(m.game, m.played, nil)
	}
	m.NoError(err)
	state, err := m.ledger.State(m.Context(), m.id)
	m.NoError(err)
	m.Equal(native.Values(), state, "after %d ticks", len(m.played.Inputs))
	return native
}

// changes returns the match's events after a cursor.
func (m *turnMatch) changes(after deploy.Cursor) (events []deploy.Event) {
	all, _ := m.events(m.ledger, after)
	return slices.DeleteFunc(all, func(e deploy.Event) bool { return e.Match != m.id })
}

// refused requires a contract's refusal, and the error that it maps to.
func (s *site) refused(sentinel error, reason string, err error) {
	s.Helper()
	s.ErrorIs(err, sentinel)
	s.reverts(reason, err)
}

func (s *site) head() deploy.Cursor {
	_, end := s.events(s.ledger, "")
	return end
}
