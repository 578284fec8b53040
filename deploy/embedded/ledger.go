package embedded

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/tickproof/tickproof/circuits"
	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/deploy/embedded/internal/rules"
	"github.com/tickproof/tickproof/terms"
)

// Chain returns the random id that the file was made with.
func (l *Ledger) Chain() terms.Felt { return l.chain }

// Now returns the clock's time, or the last event's if the clock has gone back.
func (l *Ledger) Now(ctx context.Context) (int64, error) {
	return read(ctx, l, func(tx transaction) (int64, error) { return tx.now, nil })
}

// Register implements [deploy.Ledger]. The address is a hash of the whole registration.
func (l *Ledger) Register(ctx context.Context, r deploy.Registration) (terms.Felt, error) {
	if err := r.Validate(); err != nil {
		return terms.Felt{}, err
	}
	if r.OnChain() {
		return terms.Felt{}, fmt.Errorf("%w: %s is on chain, and only Starknet runs systems", deploy.ErrInvalidGame, r.Description.Name)
	}
	key, err := r.Key.MarshalBinary()
	if err != nil {
		return terms.Felt{}, fmt.Errorf("%w: %w", deploy.ErrInvalidGame, err)
	}
	game := r.Game()
	encoded, err := json.Marshal(game)
	if err != nil {
		return terms.Felt{}, err
	}
	hash := terms.Hash(sha256.Sum256(append(encoded, key...)))
	hash[0] = 0 // a Starknet address has 251 bits
	address, err := hash.Felt()
	if err != nil {
		return terms.Felt{}, err
	}
	err = l.write(ctx, func(tx transaction) error {
		if _, err := tx.game(address); !errors.Is(err, deploy.ErrUnknownGame) {
			return err
		}
		if err := tx.addGame(address, game, key); err != nil {
			return err
		}
		return tx.emit(terms.MatchID{Game: address}, deploy.Registered{Game: game})
	})
	if err != nil {
		return terms.Felt{}, err
	}
	return address, nil
}

// Open implements [deploy.Ledger].
func (l *Ledger) Open(ctx context.Context, t terms.Terms) error {
	if err := t.Validate(); err != nil {
		return err
	}
	id := t.ID()
	return l.write(ctx, func(tx transaction) error {
		if _, err := tx.match(id); !errors.Is(err, deploy.ErrUnknownMatch) {
			return err
		}
		game, err := tx.game(id.Game)
		if err != nil {
			return err
		}
		m := rules.Match{Chain: l.chain, Now: tx.now}
		if err := m.Open(game, t); err != nil {
			return err
		}
		return tx.save(id, &m)
	})
}

// Join implements [deploy.Ledger]. There are no account contracts here, so an account's address
// is its Stark-curve public key, and its voucher is r and s.
func (l *Ledger) Join(ctx context.Context, join terms.Join) error {
	return l.update(ctx, join.Match, func(_ transaction, m *rules.Match) error { return m.Join(join) })
}

// Ask implements [deploy.Ledger].
func (l *Ledger) Ask(ctx context.Context, ask terms.Ask) error {
	return l.update(ctx, ask.Match, func(_ transaction, m *rules.Match) error { return m.Ask(ask) })
}

// Give implements [deploy.Ledger].
func (l *Ledger) Give(ctx context.Context, reveal terms.Reveal) error {
	return l.update(ctx, reveal.Match, func(_ transaction, m *rules.Match) error { return m.Give(reveal) })
}

// Post implements [deploy.Ledger].
func (l *Ledger) Post(ctx context.Context, signed terms.SignedTranscript) error {
	return l.update(ctx, signed.Match, func(_ transaction, m *rules.Match) error { return m.Post(signed) })
}

// Settle implements [deploy.Ledger].
func (l *Ledger) Settle(ctx context.Context, s deploy.Settlement) error {
	return l.update(ctx, s.Match, func(tx transaction, m *rules.Match) error {
		game, err := tx.game(s.Match.Game)
		if err != nil {
			return err
		}
		key, err := tx.key(s.Match.Game)
		if err != nil {
			return err
		}
		return m.Settle(game, key, s)
	})
}

// Forfeit implements [deploy.Ledger].
func (l *Ledger) Forfeit(ctx context.Context, match terms.MatchID) error {
	return l.update(ctx, match, func(_ transaction, m *rules.Match) error { return m.Forfeit() })
}

// Abandon implements [deploy.Ledger].
func (l *Ledger) Abandon(ctx context.Context, match terms.MatchID) error {
	return l.update(ctx, match, func(_ transaction, m *rules.Match) error { return m.Abandon() })
}

// Game implements [deploy.Ledger].
func (l *Ledger) Game(ctx context.Context, address terms.Felt) (deploy.Game, error) {
	return read(ctx, l, func(tx transaction) (deploy.Game, error) { return tx.game(address) })
}

// CheckGame implements [deploy.Ledger].
func (l *Ledger) CheckGame(ctx context.Context, address terms.Felt, r deploy.Registration) error {
	if err := r.Validate(); err != nil {
		return err
	}
	game, err := l.Game(ctx, address)
	if err == nil && !game.Is(r.Game()) {
		return fmt.Errorf("game %v: %w", address, deploy.ErrOtherGame)
	}
	return err
}

// VerifyingKey implements [deploy.Ledger].
func (l *Ledger) VerifyingKey(ctx context.Context, address terms.Felt) (*circuits.VerifyingKey, error) {
	return read(ctx, l, func(tx transaction) (*circuits.VerifyingKey, error) {
		if _, err := tx.game(address); err != nil {
			return nil, err
		}
		return tx.key(address)
	})
}

// Match implements [deploy.Ledger].
func (l *Ledger) Match(ctx context.Context, match terms.MatchID) (deploy.Match, error) {
	return read(ctx, l, func(tx transaction) (deploy.Match, error) { return tx.match(match) })
}

// Components implements [deploy.Ledger].
func (l *Ledger) Components(ctx context.Context, match terms.MatchID) ([]deploy.Component, error) {
	return read(ctx, l, func(tx transaction) ([]deploy.Component, error) { return tx.components(match) })
}

// update applies one message to a match, and keeps what it did unless it is refused.
func (l *Ledger) update(ctx context.Context, id terms.MatchID, apply func(transaction, *rules.Match) error) error {
	return l.write(ctx, func(tx transaction) error {
		match, err := tx.match(id)
		if err != nil {
			return err
		}
		m := rules.Match{Match: match, Chain: l.chain, Now: tx.now}
		if err := apply(tx, &m); err != nil {
			return err
		}
		return tx.save(id, &m)
	})
}
