package rules

import (
	"fmt"

	"github.com/tickproof/tickproof/circuits"
	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

// Post fixes the current round's transcript hash.
func (m *Match) Post(s terms.SignedTranscript) error {
	if err := m.current(s.Round); err != nil {
		return err
	}
	posted := m.Posting != nil
	if err := m.fix(s); err != nil || posted {
		return err
	}
	if err := m.before(m.Deadline, "posting"); err != nil {
		return err
	}
	m.Deadline += m.Terms.Deadlines.Prove
	m.emit(deploy.Posted{Round: s.Round, Posting: *m.Posting, Deadline: m.Deadline})
	return nil
}

// Settle records a proven round. It looks at no deadline: until somebody ends the match, a result is better than none.
func (m *Match) Settle(game deploy.Game, key *circuits.VerifyingKey, s deploy.Settlement) error {
	if err := m.current(s.Round); err != nil {
		return err
	}
	if err := m.fix(s.SignedTranscript); err != nil {
		return err
	}
	if err := s.Verify(game.Description, key, m.Terms.Starts[s.Round], m.Posting.Seed); err != nil {
		return err
	}
	m.Components = game.Components(len(m.Seats), s.Posted)
	for _, component := range m.Components {
		m.emit(deploy.Stored{Round: s.Round, Component: component})
	}
	round := deploy.Round{Posting: *m.Posting, Winner: s.Winner, Ticks: s.Ticks, Chunks: len(s.Chunks), Time: m.Now}
	if int(round.Winner) >= len(m.Seats) {
		// A bug in the game. Refusing the round would let whoever can set it off void a match.
		round.Winner = world.Nobody
	}
	m.record(round, game.Description.Wins)
	return nil
}

// fix sets the round's posting by rules 4 and 5, unless it has one, which the message must then agree with.
func (m *Match) fix(s terms.SignedTranscript) error {
	if m.Posting != nil {
		if s.Transcript != m.Posting.Transcript {
			return fmt.Errorf("round %d: %w: %v", s.Round, deploy.ErrTranscriptFixed, m.Posting.Transcript)
		}
		return nil
	}
	if err := m.takeSecrets(s); err != nil {
		return err
	}
	signers, err := s.Signers(m.Chain, m.Terms)
	if err != nil {
		return fmt.Errorf("round %d: %w", s.Round, err)
	}
	m.Posting = &deploy.Posting{Seed: s.Seed(), Transcript: s.Transcript, Signers: signers}
	return nil
}

func (m *Match) record(round deploy.Round, toWin int) {
	m.emit(deploy.Settled{Round: len(m.Rounds), Result: round})
	m.Rounds, m.Posting, m.SecretsDue = append(m.Rounds, round), nil, 0
	for i := range m.Seats {
		m.Seats[i].Secret = nil
	}
	if round.Winner != world.Nobody {
		m.Seats[round.Winner].Wins++
	}
	if winner, decided := world.MatchWinner(m.winners(), toWin, len(m.Terms.Starts)); decided {
		m.end(deploy.Ended{Status: deploy.Decided, Winner: winner})
	} else {
		m.startRound()
	}
}

// winners returns each settled round's, and counts the wins of a player who forfeited as draws.
func (m *Match) winners() []world.Winner {
	winners := make([]world.Winner, len(m.Rounds))
	for i, round := range m.Rounds {
		if winners[i] = round.Winner; round.Winner != world.Nobody && m.Seats[round.Winner].Forfeited {
			winners[i] = world.Nobody
		}
	}
	return winners
}
