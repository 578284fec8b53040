package fold

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

// A Match is what an instance's events come to.
type Match struct {
	terms.MatchID
	ID      int64 // the number of the event that opened it
	GameID  int64
	Limit   int
	Opened  int64
	OnChain bool

	Status   deploy.Status
	Winner   world.Winner
	Seats    []Seat
	Rounds   []Round // that have started
	Settled  int     // how many of them
	Ended    int64
	Deadline int64
	Gas      Meter

	nextEntity int64        // the lowest that can still be spawned
	stored     map[int]bool // the current round's components, by first field

	// On chain, by first field: each component's values, and those that the tick at hand has changed.
	state   map[int][]int64
	changed map[int]bool
}

// A Seat is one player's place.
type Seat struct {
	terms.Seat
	JoinedEvent int64 // 0 until it is taken
	Joined      int64 // the time
	Wins        int
	Forfeited   bool
}

// A Round is one that has started. What its pointers point to never changes.
type Round struct {
	Started int64
	Posted  int64 // 0 unless it was posted before it settled
	Posting *deploy.Posting
	Result  *deploy.Round
	Gas     Meter // of the transactions that posted, advanced and settled it, or that played it
	Play
}

// Seconds returns the time that a settled round took from its posting, or from its start if it had none.
func (r Round) Seconds() int64 { return max(0, r.Result.Time-max(r.Posted, r.Started)) }

// A Meter adds up gas, once for each transaction. A transaction's events come together.
type Meter struct {
	Total int64
	last  terms.Felt
}

func (m *Meter) add(t deploy.Transaction) {
	if !t.Hash.IsZero() && t.Hash != m.last {
		m.Total, m.last = m.Total+int64(t.L2Gas), t.Hash
	}
}

// Open starts a match from its first event, which has the given number.
func Open(game *Game, number int64, e deploy.Event) (*Match, error) {
	opened, ok := e.Change.(deploy.Opened)
	t := opened.Terms
	switch {
	case !ok || e.Match.Instance.IsZero():
		return nil, errors.New("no such match is open")
	case t.Game != game.Address:
		return nil, errors.New("the terms are for another game")
	case len(t.Seats) < 1 || len(t.Seats) > terms.MaxSeats || len(t.Starts) < 1 || len(t.Starts) > terms.MaxRounds:
		return nil, fmt.Errorf("%d seats and %d rounds are out of range", len(t.Seats), len(t.Starts))
	}
	m := &Match{
		MatchID: e.Match, ID: number, GameID: game.ID, Limit: len(t.Starts), Opened: e.Time,
		Status: deploy.Joining, Winner: world.Nobody, Deadline: t.Deadlines.JoinBy, nextEntity: 1,
	}
	for i, seat := range t.Seats {
		if first, _ := t.SeatOf(seat.Key); first != i {
			return nil, fmt.Errorf("seats %d and %d have the same key", first, i)
		}
		m.Seats = append(m.Seats, Seat{Seat: seat})
	}
	if m.OnChain = game.OnChain; m.OnChain {
		m.state, m.changed = map[int][]int64{}, map[int]bool{}
	}
	m.Gas.add(e.Transaction)
	return m, nil
}

// Over reports whether the match has ended.
func (m *Match) Over() bool { return m.Status != deploy.Joining && m.Status != deploy.Playing }

// Snapshot returns a copy that later events do not change, and that must not be given any.
func (m *Match) Snapshot() *Match {
	snapshot := *m
	snapshot.Seats, snapshot.Rounds, snapshot.stored = slices.Clone(m.Seats), slices.Clone(m.Rounds), nil
	snapshot.state, snapshot.changed = nil, nil
	return &snapshot
}

// Size is a measure of the memory that the match takes.
func (m *Match) Size() int {
	return 4 + len(m.Seats)*(1+m.Limit/8) + m.Limit + len(m.stored) + len(m.state)
}
