package terms

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tickproof/tickproof/sim"
)

// The limits of a match's terms.
const (
	MaxSeats  = sim.MaxPlayers
	MaxRounds = 64
	MaxPeriod = 366 * 24 * 60 * 60 // seconds
	maxTime   = 1 << 40            // so that adding periods never overflows
)

// ErrInvalid refuses terms that no ledger would open, or that do not fit their game.
var ErrInvalid = errors.New("the terms are not valid")

// Terms are all that the players of a match agree to before it starts.
type Terms struct {
	Game      Felt      `json:"game"` // its address on the ledger
	Key       Hash      `json:"key"`  // the hash of its verifying key
	Seats     []Seat    `json:"seats"`
	Referee   PublicKey `json:"referee,omitzero"` // zero for none
	Starts    []Hash    `json:"starts"`           // each round's start hash; their number is the round limit
	Deadlines Deadlines `json:"deadlines"`
	Nonce     Felt      `json:"nonce"` // tells apart matches that are otherwise alike
}

// A Seat is one player's place in a match.
type Seat struct {
	Key     PublicKey `json:"key"`
	Account Felt      `json:"account,omitzero"` // if not zero, an account that must vouch for the key
}

// Deadlines are a match's times, in seconds on the ledger's clock.
type Deadlines struct {
	// JoinBy is a Unix time and not a period, so that nobody can keep a player's signature
	// and start the match when that player is no longer watching.
	JoinBy int64 `json:"joinBy"`
	Play   int64 `json:"play"`   // from a round's start to its deadline
	Prove  int64 `json:"prove"`  // added when its signed transcript hash is posted
	Secret int64 `json:"secret"` // to give a secret that is asked for
}

// DefaultDeadlines gives, from the Unix time now, an hour each to join, to play and to prove,
// and ten minutes to give a secret.
func DefaultDeadlines(now int64) Deadlines {
	const hour = 60 * 60
	return Deadlines{JoinBy: now + hour, Play: hour, Prove: hour, Secret: hour / 6}
}

// A MatchID names a match on a ledger.
type MatchID struct {
	Game     Felt `json:"game"`
	Instance Felt `json:"instance,omitzero"`
}

// ID returns the game's address and the instance id, which is the hash of the terms.
func (t Terms) ID() MatchID {
	// A key hash that is no felt is not valid, and the terms then have no instance.
	key, err := t.Key.Felt()
	if err != nil {
		return MatchID{Game: t.Game}
	}
	felts := []Felt{shortString("tickproof.terms.1"), t.Game, key, integer(len(t.Seats))}
	for _, seat := range t.Seats {
		felts = append(felts, seat.Key.Felt, seat.Account)
	}
	felts = append(felts, t.Referee.Felt, integer(len(t.Starts)))
	for _, start := range t.Starts {
		low, high := start.Split()
		felts = append(felts, low, high)
	}
	d := t.Deadlines
	felts = append(felts, integer(d.JoinBy), integer(d.Play), integer(d.Prove), integer(d.Secret), t.Nonce)
	return MatchID{t.Game, poseidon(felts...)}
}

// SeatOf returns the seat that a key holds, or [ErrNoSeat].
func (t Terms) SeatOf(key PublicKey) (int, error) {
	seat := slices.IndexFunc(t.Seats, func(s Seat) bool { return s.Key == key })
	if seat < 0 {
		return 0, fmt.Errorf("key %v: %w", key, ErrNoSeat)
	}
	return seat, nil
}

// Validate checks all that needs no knowledge of the game. Its errors wrap [ErrInvalid].
func (t Terms) Validate() error {
	if t.Game.IsZero() || !t.Game.isAddress() {
		return invalid("game: %v is not an address: want one that a ledger gave", t.Game)
	}
	if _, err := t.Key.Felt(); err != nil {
		return invalid("key: %w", err)
	}
	if err := t.validateKeys(); err != nil {
		return err
	}
	if err := checkRounds(len(t.Starts)); err != nil {
		return err
	}
	for round, start := range t.Starts {
		if _, err := start.element(); err != nil {
			return invalid("round %d: start hash: %w", round, err)
		}
	}
	return t.Deadlines.validate()
}

func (t Terms) validateKeys() error {
	if n := len(t.Seats); n < 1 || n > MaxSeats {
		return invalid("%d seats: want 1 to %d", n, MaxSeats)
	}
	for i, seat := range t.Seats {
		if _, onCurve := seat.Key.point(); !onCurve {
			return invalid("seat %d: key %v is not on the Stark curve", i, seat.Key)
		}
		if first, _ := t.SeatOf(seat.Key); first != i {
			return invalid("seat %d has the key of seat %d: give each seat its own", i, first)
		}
		if seat.Key == t.Referee {
			return invalid("seat %d has the referee's key: a referee cannot play", i)
		}
		if !seat.Account.isAddress() {
			return invalid("seat %d: account %v is not an address: want less than 2^251", i, seat.Account)
		}
	}
	if _, onCurve := t.Referee.point(); !onCurve && !t.Referee.IsZero() {
		return invalid("referee: key %v is not on the Stark curve", t.Referee)
	}
	return nil
}

func (d Deadlines) validate() error {
	if d.JoinBy < 1 || d.JoinBy >= maxTime {
		return invalid("deadlines: joinBy is %d: want a Unix time in seconds", d.JoinBy)
	}
	for _, period := range []struct {
		name    string
		seconds int64
	}{{"play", d.Play}, {"prove", d.Prove}, {"secret", d.Secret}} {
		if period.seconds < 1 || period.seconds > MaxPeriod {
			return invalid("deadlines: %s is %d: want 1 to %d seconds", period.name, period.seconds, MaxPeriod)
		}
	}
	return nil
}

func invalid(format string, args ...any) error {
	return fmt.Errorf("%w: %w", ErrInvalid, fmt.Errorf(format, args...))
}
