package terms

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
)

// ErrWrongSecret refuses a secret that its player did not commit to.
var ErrWrongSecret = errors.New("the secret is not the committed one")

// A Secret is one player's share of one round's seed. It is kept until that round is about to start.
type Secret struct{ Felt }

// Secret returns the key's secret for a round. It follows from the private key, so a player has
// nothing else to store, and cannot forfeit by losing it.
func (k PrivateKey) Secret(chain Felt, match MatchID, round int) (s Secret) {
	scalar := k.scalar()
	mac := hmac.New(sha256.New, scalar[:])
	for _, f := range []Felt{shortString("tickproof.secret"), chain, match.Instance, integer(round)} {
		mac.Write(f.number[:])
	}
	copy(s.number[1:], mac.Sum(nil))
	return s
}

// Seed returns a round's seed, given every player's secret in the order of the seats.
// Nobody can foresee it if any one secret is fresh.
func Seed(secrets []Secret) uint32 {
	felts := []Felt{shortString("tickproof.seed")} // so that no commitment can be the seed's hash
	for _, secret := range secrets {
		felts = append(felts, secret.Felt)
	}
	hash := poseidon(felts...)
	return binary.BigEndian.Uint32(hash.number[28:])
}

// A Reveal gives one seat's secret for one round. It needs no signature, as only the true one fits the commitment.
type Reveal struct {
	Match  MatchID `json:"match"`
	Round  int     `json:"round"`
	Seat   int     `json:"seat"`
	Secret Secret  `json:"secret"`
}

// Commitment returns Poseidon(instance, round, seat, secret).
func (r Reveal) Commitment() Felt {
	return poseidon(r.Match.Instance, integer(r.Round), integer(r.Seat), r.Secret.Felt)
}

// Check returns [ErrWrongSecret] unless the secret fits the commitments with which its seat was taken.
func (r Reveal) Check(commitments []Felt) error {
	if r.Round < 0 || r.Round >= len(commitments) || r.Commitment() != commitments[r.Round] {
		return fmt.Errorf("round %d, seat %d: %w", r.Round, r.Seat, ErrWrongSecret)
	}
	return nil
}

// An Ask gives one player's secret for a round, and demands everyone else's.
type Ask struct {
	Reveal
	Signature Signature `json:"signature"` // of [AskMessage], by the seat's key
}

// Ask returns the key's demand for a round's secrets.
func (k PrivateKey) Ask(chain Felt, t Terms, round int) (Ask, error) {
	seat, err := t.SeatOf(k.public)
	if err != nil {
		return Ask{}, err
	}
	match := t.ID()
	return Ask{Reveal{match, round, seat, k.Secret(chain, match, round)}, k.Sign(AskMessage(chain, match, round))}, nil
}

// CheckSignature checks that the seat's key signed the demand. [Reveal.Check] checks the secret.
func (a Ask) CheckSignature(chain Felt, t Terms) error {
	return t.checkSignature(a.Seat, AskMessage(chain, t.ID(), a.Round), a.Signature)
}
