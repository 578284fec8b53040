package room

import (
	"cmp"
	"time"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/host/internal/protocol"
	"github.com/tickproof/tickproof/netplay"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

// A Status is a room as it stands.
type Status struct {
	ID, Game       string
	Created, Ended time.Time // Ended is zero until it has
	Refereed       bool
	Seats          []terms.Seat
	Tickets        []string // by seat, and last the spectators'
	Present        netplay.Set

	Started, Finished bool // play has
	Rounds            []Result
	Settled           int
	Reason, Trouble   string

	Match  terms.MatchID
	Folder string
	Ledger deploy.Status
	Winner world.Winner
}

// Status returns the room as it stands. The caller must not change its slices.
func (r *Room) Status() Status {
	r.mu.Lock()
	defer r.mu.Unlock()
	record := r.record
	results, decided := r.decided()
	s := Status{
		ID: record.ID, Game: record.Game, Created: record.Created, Ended: record.Ended, Refereed: !record.Referee.IsZero(),
		Seats: record.Seats, Tickets: r.tickets, Present: r.lobby().Present,
		Started: record.Started, Finished: decided || record.Stopped != "", Rounds: results, Settled: len(record.Settled),
		Reason: record.Stopped, Trouble: r.trouble, Ledger: r.match.Status, Winner: world.Nobody,
	}
	for _, n := range r.rounds {
		if record.End == nil && n.Round >= len(r.match.Rounds) {
			s.Trouble = cmp.Or(s.Trouble, n.trouble)
		}
	}
	if record.accepted() {
		s.Match, s.Folder = record.Match, string(r.folder())
	}
	if end := record.End; end != nil && end.Status != protocol.Closed {
		s.Ledger, s.Winner = deploy.Status(end.Status), end.Winner
	}
	return s
}

// Over reports whether the room has ended.
func (r *Room) Over() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.record.End != nil
}
