package rules

import (
	"fmt"
	"math"
	"slices"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

// Ask gives one secret and demands the rest.
func (m *Match) Ask(ask terms.Ask) error {
	if err := m.current(ask.Round); err != nil {
		return err
	}
	if err := ask.CheckSignature(m.Chain, m.Terms); err != nil {
		return err
	}
	if m.SecretsDue == 0 && m.Posting == nil {
		if err := m.before(m.Deadline, "asking"); err != nil {
			return err
		}
		// The whole time to play follows the last moment to answer, so answering late gains nothing.
		m.SecretsDue = m.Now + m.Terms.Deadlines.Secret
		m.Deadline = m.SecretsDue + m.Terms.Deadlines.Play
		m.emit(deploy.Asked{Round: ask.Round, Seat: ask.Seat, Due: m.SecretsDue, Deadline: m.Deadline})
	}
	return m.Give(ask.Reveal)
}

// Give answers a demand. A secret that nobody asked for is refused: a player could otherwise
// give all of them at the last second, when an Ask would have made time to play.
func (m *Match) Give(reveal terms.Reveal) error {
	if err := m.current(reveal.Round); err != nil {
		return err
	}
	if reveal.Seat < 0 || reveal.Seat >= len(m.Seats) {
		return fmt.Errorf("seat %d: %w", reveal.Seat, terms.ErrNoSeat)
	}
	seat := m.Seats[reveal.Seat]
	if err := reveal.Check(seat.Commitments); err != nil || seat.Secret != nil {
		return err
	}
	if m.SecretsDue == 0 {
		return fmt.Errorf("round %d: %w: nobody has asked", reveal.Round, deploy.ErrNothingOwed)
	}
	if err := m.before(m.SecretsDue, "giving a secret"); err != nil {
		return err
	}
	m.reveal(reveal.Seat, reveal.Secret)
	return nil
}

// Forfeit ends the match against everyone whose secret is overdue. A player who is left alone
// wins it; among several, most wins takes it as at the round limit.
func (m *Match) Forfeit() error {
	if err := m.current(len(m.Rounds)); err != nil {
		return err
	}
	owing := m.Owing()
	if owing == nil {
		return deploy.ErrNothingOwed
	}
	if err := m.after(m.SecretsDue, "claiming a forfeit"); err != nil {
		return err
	}
	for _, seat := range owing {
		m.Seats[seat].Forfeited = true
	}
	winner, _ := world.MatchWinner(m.winners(), math.MaxInt, len(m.Rounds))
	if len(m.Seats)-len(owing) == 1 {
		winner = world.Winner(slices.IndexFunc(m.Seats, func(s deploy.Seat) bool { return !s.Forfeited }))
	}
	m.end(deploy.Ended{Status: deploy.Forfeited, Winner: winner, Forfeited: owing})
	return nil
}

// takeSecrets is rule 4: the seed is of every player's committed secret.
func (m *Match) takeSecrets(s terms.SignedTranscript) error {
	if len(s.Secrets) != len(m.Seats) {
		return fmt.Errorf("%d secrets for %d seats: %w", len(s.Secrets), len(m.Seats), terms.ErrWrongSecret)
	}
	for seat, secret := range s.Secrets {
		reveal := terms.Reveal{Match: s.Match, Round: s.Round, Seat: seat, Secret: secret}
		if err := reveal.Check(m.Seats[seat].Commitments); err != nil {
			return err
		}
		if m.Seats[seat].Secret == nil {
			m.reveal(seat, secret)
		}
	}
	return nil
}

func (m *Match) reveal(seat int, secret terms.Secret) {
	m.Seats[seat].Secret = &secret
	m.emit(deploy.Revealed{Round: len(m.Rounds), Seat: seat, Secret: secret})
}
