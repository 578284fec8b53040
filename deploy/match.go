package deploy

import (
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

// A Status is how far a match has come.
type Status string

// A match is joined, then played, and ends in one of three ways.
const (
	Joining   Status = "joining"
	Playing   Status = "playing"
	Decided   Status = "decided"   // by its rounds, perhaps as a draw
	Forfeited Status = "forfeited" // a player withheld a secret
	Abandoned Status = "abandoned" // a deadline passed; nobody wins
)

// A Match is an instance of a game, as a ledger holds it. Its current round is len(Rounds).
type Match struct {
	Terms  terms.Terms  `json:"terms"`
	Status Status       `json:"status"`
	Winner world.Winner `json:"winner"` // Nobody until it ends
	Seats  []Seat       `json:"seats"`
	Rounds []Round      `json:"rounds,omitempty"` // those that are settled

	Deadline   int64    `json:"deadline,omitempty"`   // from when it can be abandoned; 0 once it has ended
	SecretsDue int64    `json:"secretsDue,omitempty"` // 0 unless the current round's secrets were asked for
	Posting    *Posting `json:"posting,omitempty"`    // the current round's, if it is posted
}

// A Seat is what a ledger holds of one player.
type Seat struct {
	Commitments []terms.Felt  `json:"commitments,omitempty"` // nil until the player joins
	Secret      *terms.Secret `json:"secret,omitempty"`      // the current round's, once it is on the ledger
	Wins        int           `json:"wins"`
	Forfeited   bool          `json:"forfeited,omitempty"`
}

// A Posting is a round's seed and transcript hash, with who signed them.
type Posting struct {
	Seed       uint32        `json:"seed"`
	Transcript terms.Hash    `json:"transcript"`
	Signers    terms.Signers `json:"signers"`
}

// A Round is a settled round.
type Round struct {
	Posting
	Winner world.Winner `json:"winner"`
	Ticks  int          `json:"ticks"`
	Chunks int          `json:"chunks"`
	Time   int64        `json:"time"` // when it settled
}

// Over reports whether the match has ended, in whatever way.
func (m Match) Over() bool { return m.Status != Joining && m.Status != Playing }

// Owing returns the seats that have been asked for the current round's secret and have not given it.
func (m Match) Owing() (seats []int) {
	for i, seat := range m.Seats {
		if m.SecretsDue != 0 && seat.Secret == nil {
			seats = append(seats, i)
		}
	}
	return seats
}
