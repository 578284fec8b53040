// Package rules decides what each message does to a match. It does no I/O.
package rules

import (
	"fmt"
	"slices"
	"time"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

// A Match takes one message at one time. If it refuses the message, it must be thrown away.
type Match struct {
	deploy.Match
	Chain terms.Felt
	Now   int64

	Changes    []deploy.Change    // the events to emit
	Components []deploy.Component // the components to store
}

// Open starts a match with valid terms.
func (m *Match) Open(game deploy.Game, t terms.Terms) error {
	if t.Key != game.Key {
		return fmt.Errorf("key %v: %w", t.Key, deploy.ErrWrongKey)
	}
	if err := t.Fit(game.Description); err != nil {
		return err
	}
	if err := m.before(t.Deadlines.JoinBy, "joining"); err != nil {
		return err
	}
	m.Match = deploy.Match{
		Terms: t, Status: deploy.Joining, Winner: world.Nobody,
		Seats: make([]deploy.Seat, len(t.Seats)), Deadline: t.Deadlines.JoinBy,
	}
	m.emit(deploy.Opened{Terms: t})
	for _, spawned := range game.Spawns(len(t.Seats)) {
		m.emit(spawned)
	}
	return nil
}

// Join takes a seat.
func (m *Match) Join(join terms.Join) error {
	if err := join.Check(m.Chain, m.Terms); err != nil {
		return err
	}
	if !m.vouched(join) {
		return fmt.Errorf("seat %d: %w", join.Seat, deploy.ErrNotVouched)
	}
	seat := &m.Seats[join.Seat]
	switch {
	case slices.Equal(seat.Commitments, join.Commitments):
		return nil
	case seat.Commitments != nil:
		return fmt.Errorf("seat %d: %w", join.Seat, deploy.ErrSeatTaken)
	case m.Over():
		return m.over()
	}
	if err := m.before(m.Deadline, "joining"); err != nil {
		return err
	}
	seat.Commitments = join.Commitments
	m.emit(deploy.Joined{Seat: join.Seat, Commitments: join.Commitments})
	if !slices.ContainsFunc(m.Seats, func(s deploy.Seat) bool { return s.Commitments == nil }) {
		m.startRound()
	}
	return nil
}

// vouched takes an account to be the key that its address spells.
func (m *Match) vouched(join terms.Join) bool {
	seat := m.Terms.Seats[join.Seat]
	if seat.Account.IsZero() {
		return true
	}
	message := terms.VouchMessage(m.Chain, join.Match, seat.Key)
	return len(join.Voucher) == 2 &&
		terms.PublicKey{Felt: seat.Account}.Verify(message, terms.Signature{R: join.Voucher[0], S: join.Voucher[1]})
}

// Abandon ends a match that is past its deadline.
func (m *Match) Abandon() error {
	if m.Over() {
		return m.over()
	}
	if err := m.after(m.Deadline, "abandoning"); err != nil {
		return err
	}
	if owing := m.Owing(); owing != nil {
		return fmt.Errorf("seats %v: %w", owing, deploy.ErrSecretOwed)
	}
	m.end(deploy.Ended{Status: deploy.Abandoned, Winner: world.Nobody})
	return nil
}

func (m *Match) startRound() {
	m.Status, m.Deadline = deploy.Playing, m.Now+m.Terms.Deadlines.Play
	m.emit(deploy.Started{Round: len(m.Rounds), Deadline: m.Deadline})
}

func (m *Match) end(ended deploy.Ended) {
	m.Status, m.Winner, m.Deadline = ended.Status, ended.Winner, 0
	m.emit(ended)
}

// current is rule 7: the round is the next of a match that is neither decided nor abandoned.
func (m *Match) current(round int) error {
	switch {
	case round >= 0 && round < len(m.Rounds):
		return fmt.Errorf("round %d: %w", round, deploy.ErrSettled)
	case m.Over():
		return m.over()
	case m.Status == deploy.Joining:
		return deploy.ErrNotStarted
	case round != len(m.Rounds):
		return fmt.Errorf("round %d: %w, which is %d", round, deploy.ErrWrongRound, len(m.Rounds))
	}
	return nil
}

func (m *Match) over() error { return fmt.Errorf("%w: it was %s", deploy.ErrMatchOver, m.Status) }

func (m *Match) before(deadline int64, action string) error {
	if m.Now >= deadline {
		return fmt.Errorf("%w: %s closed at %s", deploy.ErrTooLate, action, date(deadline))
	}
	return nil
}

func (m *Match) after(deadline int64, action string) error {
	if m.Now < deadline {
		return fmt.Errorf("%w: %s opens at %s", deploy.ErrTooEarly, action, date(deadline))
	}
	return nil
}

func date(seconds int64) string { return time.Unix(seconds, 0).UTC().Format(time.RFC3339) }

func (m *Match) emit(change deploy.Change) { m.Changes = append(m.Changes, change) }
