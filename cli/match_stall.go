package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tickproof/tickproof/deploy"
)

func (m *match) ask(ctx context.Context) error {
	key, _, err := m.seated()
	if err != nil {
		return err
	}
	if m.Status != deploy.Playing || m.Posting != nil || m.turn.Begun {
		return m.cannot("ask")
	}
	ask, err := key.Ask(m.ledger.Chain(), m.Terms, m.round.Number)
	if err != nil {
		return err
	}
	m.say("Gave your secret for round %d on the ledger, and asked for the others'.", ask.Round)
	return m.ledger.send(ctx, func() error { return m.ledger.Ask(ctx, ask) })
}

// give sends nothing unless it is asked for, as even a refused transaction would show the secret to the node.
func (m *match) give(ctx context.Context) error {
	key, seat, err := m.seated()
	switch {
	case err != nil:
		return err
	case m.Status == deploy.Playing && m.Seats[seat].Secret != nil:
		m.say("Your secret for round %d is already on the ledger. Nothing was sent.", m.round.Number)
		return nil
	case m.Status != deploy.Playing || !slices.Contains(m.Owing(), seat):
		return m.cannot("give a secret that nobody has asked for")
	}
	m.say("Gave your secret for round %d on the ledger.", m.round.Number)
	return m.ledger.send(ctx, func() error { return m.ledger.Give(ctx, m.reveal(key, seat)) })
}

func (m *match) forfeit(ctx context.Context) error {
	return m.end(ctx, deploy.Forfeited, "claim a forfeit", m.SecretsDue, func() error { return m.ledger.Forfeit(ctx, m.id) })
}

func (m *match) abandon(ctx context.Context) error {
	return m.end(ctx, deploy.Abandoned, "abandon it", m.Deadline, func() error { return m.ledger.Abandon(ctx, m.id) })
}

// end ends the match in one way, which the ledger allows from some time on.
func (m *match) end(ctx context.Context, way deploy.Status, action string, from int64, transact func() error) error {
	if m.Status == way {
		m.say("The match is already %s. Nothing was sent.", way)
		return nil
	}
	m.say("The match is %s.", way)
	err := m.ledger.send(ctx, transact)
	if errors.Is(err, deploy.ErrTooEarly) {
		return m.cannot(fmt.Sprintf("%s before %s", action, m.when(from)))
	}
	for _, refusal := range []error{deploy.ErrMatchOver, deploy.ErrNotStarted, deploy.ErrNothingOwed, deploy.ErrSecretOwed} {
		if errors.Is(err, refusal) {
			return m.cannot(fmt.Sprintf("%s, as %v", action, refusal))
		}
	}
	return err
}
