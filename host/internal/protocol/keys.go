package protocol

import (
	"crypto/sha256"
	"fmt"

	"github.com/tickproof/tickproof/terms"
)

// NewHello signs a member's answer to a challenge. The draft needs no Key or Signature.
func NewHello(c Challenge, room string, key terms.PrivateKey, draft Hello) Hello {
	draft.Key = key.Public()
	draft.Signature = key.Sign(draft.message(c, room))
	return draft
}

// Check checks that the key signed all of the hello, for this challenge and this room.
func (m Hello) Check(c Challenge, room string) error {
	if !m.Key.Verify(m.message(c, room), m.Signature) {
		return fmt.Errorf("hello: %w", terms.ErrBadSignature)
	}
	return nil
}

func (m Hello) message(c Challenge, room string) terms.Message {
	context := sha256.Sum256(fmt.Appendf(nil, "tickproof.hello %q %q %v %v %t", room, m.Ticket, m.Account, m.Netplay, m.UDP))
	return terms.ChallengeMessage(c.Chain, c.Nonce, context)
}

// A Certificate is a Stark key's word that a netplay key speaks for it in one match.
type Certificate struct {
	Key       terms.Hash      `json:"key"`
	Signature terms.Signature `json:"signature,omitzero"` // of [terms.NetplayMessage]
}

// Certify returns a key's certificate of a netplay key. The zero key leaves it unsigned.
func Certify(chain terms.Felt, match terms.MatchID, by terms.PrivateKey, netplayKey terms.Hash) Certificate {
	return Certificate{netplayKey, by.Sign(terms.NetplayMessage(chain, match, netplayKey))}
}

func (c Certificate) isBy(chain terms.Felt, match terms.MatchID, key terms.PublicKey) bool {
	return key.Verify(terms.NetplayMessage(chain, match, c.Key), c.Signature)
}

// NewAccept joins a match and certifies a netplay key for it. Check the terms first.
func NewAccept(chain terms.Felt, t terms.Terms, key terms.PrivateKey, netplayKey terms.Hash) (Accept, error) {
	join, err := key.Join(chain, t)
	return Accept{join, Certify(chain, join.Match, key, netplayKey)}, err
}

// Check checks that the seat's key signed the join and the certificate. Only a ledger can check a voucher.
func (m Accept) Check(chain terms.Felt, t terms.Terms, seat int) error {
	if m.Join.Seat != seat || m.Join.Match != t.ID() {
		return fmt.Errorf("seat %d: the join is for another seat or match", seat)
	}
	if err := m.Join.Check(chain, t); err != nil {
		return err
	}
	if !m.Netplay.isBy(chain, m.Join.Match, t.Seats[seat].Key) {
		return fmt.Errorf("the netplay key of seat %d: %w", seat, terms.ErrBadSignature)
	}
	return nil
}

// Check checks every seat's join and certificate, and the referee's certificate.
func (m Roster) Check(chain terms.Felt, t terms.Terms) error {
	if len(m.Seats) != len(t.Seats) {
		return fmt.Errorf("%d joins for %d seats", len(m.Seats), len(t.Seats))
	}
	for seat, accept := range m.Seats {
		if err := accept.Check(chain, t, seat); err != nil {
			return err
		}
	}
	if !t.Referee.IsZero() && !m.Host.isBy(chain, t.ID(), t.Referee) {
		return fmt.Errorf("the referee's netplay key: %w", terms.ErrBadSignature)
	}
	return nil
}
