package terms

import (
	"errors"
	"fmt"
)

// ErrUnsigned refuses a transcript hash that has too few signatures.
var ErrUnsigned = errors.New("a transcript needs every player's signature, or the referee's and one player's")

// A SignedTranscript says which seed and inputs a round had, and who agrees.
type SignedTranscript struct {
	Match      MatchID  `json:"match"`
	Round      int      `json:"round"`
	Secrets    []Secret `json:"secrets"`    // by seat
	Transcript Hash     `json:"transcript"` // see [TranscriptHash]

	Players []Signature `json:"players"` // by seat; zero for one who has not signed
	Referee Signature   `json:"referee,omitzero"`
}

// Signers lists who signed a transcript hash.
type Signers struct {
	Seats   []int `json:"seats"`
	Referee bool  `json:"referee"`
}

// Seed returns the seed that the secrets give.
func (s SignedTranscript) Seed() uint32 { return Seed(s.Secrets) }

// Message returns what is signed.
func (s SignedTranscript) Message(chain Felt) Message {
	return TranscriptMessage(chain, s.Match, s.Round, s.Seed(), s.Transcript)
}

// Sign adds the signature of a player or of the referee. Sign only a round that you took part in, and only one.
func (s *SignedTranscript) Sign(chain Felt, t Terms, key PrivateKey) error {
	if s.Match != t.ID() {
		return invalid("they are not those of instance %v", s.Match.Instance)
	}
	if key.public == t.Referee && !t.Referee.IsZero() {
		s.Referee = key.Sign(s.Message(chain))
		return nil
	}
	seat, err := t.SeatOf(key.public)
	if err != nil {
		return err
	}
	players := make([]Signature, len(t.Seats))
	copy(players, s.Players)
	players[seat] = key.Sign(s.Message(chain))
	s.Players = players
	return nil
}

// Signers returns who signed, if they are enough to settle the round and no signature is false.
// It does not check the secrets against their commitments: see [Reveal.Check].
func (s SignedTranscript) Signers(chain Felt, t Terms) (signers Signers, err error) {
	message := TranscriptMessage(chain, t.ID(), s.Round, s.Seed(), s.Transcript)
	for seat, signature := range s.Players {
		if signature == (Signature{}) {
			continue
		}
		if err := t.checkSignature(seat, message, signature); err != nil {
			return Signers{}, err
		}
		signers.Seats = append(signers.Seats, seat)
	}
	signers.Referee = s.Referee != Signature{}
	if signers.Referee && (t.Referee.IsZero() || !t.Referee.Verify(message, s.Referee)) {
		return Signers{}, fmt.Errorf("referee: %w", ErrBadSignature)
	}
	needed := len(t.Seats)
	if signers.Referee {
		needed = 1
	}
	if len(signers.Seats) < needed {
		return Signers{}, fmt.Errorf("%d of %d players signed: %w", len(signers.Seats), len(t.Seats), ErrUnsigned)
	}
	return signers, nil
}
