package terms

import (
	"errors"
	"fmt"
)

// The ways in which a player's message is refused.
var (
	ErrNoSeat       = errors.New("the terms have no such seat")
	ErrCommitments  = errors.New("a seat is taken with one commitment for each round")
	ErrBadSignature = errors.New("the signature is not that key's for this message")
)

// A Join takes a seat.
type Join struct {
	Match       MatchID   `json:"match"`
	Seat        int       `json:"seat"`
	Commitments []Felt    `json:"commitments"` // one for each round
	Signature   Signature `json:"signature"`   // of [SeatMessage], by the seat's key

	// Voucher is the signature of [VouchMessage] by the seat's account, if it has one,
	// in whatever form that account takes.
	Voucher []Felt `json:"voucher,omitempty"`
}

// Join agrees to the terms, and commits to the key's secret for each round. Check the terms
// first: see [Terms.CheckStarts].
func (k PrivateKey) Join(chain Felt, t Terms) (Join, error) {
	if err := t.Validate(); err != nil {
		return Join{}, err
	}
	seat, err := t.SeatOf(k.public)
	if err != nil {
		return Join{}, err
	}
	join := Join{Match: t.ID(), Seat: seat}
	for round := range t.Starts {
		reveal := Reveal{join.Match, round, seat, k.Secret(chain, join.Match, round)}
		join.Commitments = append(join.Commitments, reveal.Commitment())
	}
	join.Signature = k.Sign(SeatMessage(chain, join.Match, seat, join.Commitments))
	return join, nil
}

// Check checks all but the voucher, which only a ledger can.
func (j Join) Check(chain Felt, t Terms) error {
	if len(j.Commitments) != len(t.Starts) {
		return fmt.Errorf("%d commitments for %d rounds: %w", len(j.Commitments), len(t.Starts), ErrCommitments)
	}
	return t.checkSignature(j.Seat, SeatMessage(chain, t.ID(), j.Seat, j.Commitments), j.Signature)
}

func (t Terms) checkSignature(seat int, m Message, signature Signature) error {
	if seat < 0 || seat >= len(t.Seats) {
		return fmt.Errorf("seat %d: %w", seat, ErrNoSeat)
	}
	if !t.Seats[seat].Key.Verify(m, signature) {
		return fmt.Errorf("seat %d: %w", seat, ErrBadSignature)
	}
	return nil
}
