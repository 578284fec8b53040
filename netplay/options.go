package netplay

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/tickproof/tickproof/netplay/internal/wire"
)

// The limits of a session.
const (
	MaxPlayers   = wire.MaxPlayers
	MaxLookahead = 60 // ticks simulated past the safe horizon; a game of a lower rate looks one second ahead
	MaxDelay     = 60
	MaxRate      = 1000
)

// DefaultTimeout is what an [Options.Timeout] of 0 means.
const DefaultTimeout = 10 * time.Second

// A Role is what a member does.
type Role uint8

// The roles.
const (
	Player    Role = iota // has a seat
	Referee               // keeps the record that counts, and alone may drop a player
	Spectator             // watches, and is never waited for
)

func (r Role) String() string {
	if r > Spectator {
		return fmt.Sprintf("role %d", uint8(r))
	}
	return [...]string{"player", "referee", "spectator"}[r]
}

// A Member is one who takes part in a session.
type Member struct {
	Role Role
	Key  PublicKey
}

// Options are one member's view of a round. All members must have the same ID, Members, Lockstep, Delay and Rate.
type Options struct {
	ID      [32]byte // of this match and round, and never used for another
	Members []Member // first the 2 to 8 players, by seat; at most one referee
	Self    int      // which of them this is
	Key     PrivateKey

	Lockstep bool // never predict, and so never roll back
	Delay    int  // ticks from giving an input until it takes effect
	Rate     int  // ticks a second; 0 means the game's

	// Timeout is how long a player may hold up the round. Then the referee drops it or, if there is none, the round is abandoned.
	Timeout time.Duration

	// A member who has lost its session makes a new one with a higher Epoch. A player must then give,
	// as Played, every input that it gave before.
	Epoch  uint32
	Played [][]int64
}

// A roster is a session's members by role.
type roster struct {
	players  int
	referee  int // or -1
	seats    Set
	everyone Set
}

func (r roster) refereed() bool { return r.referee >= 0 }

// check fills in the defaults.
func (o *Options) check(gameRate int) (roster, error) {
	o.Rate, o.Timeout = cmp.Or(o.Rate, gameRate, 60), cmp.Or(o.Timeout, DefaultTimeout)
	r, err := o.roster()
	switch {
	case err != nil:
	case o.Self < 0 || o.Self >= len(o.Members):
		err = fmt.Errorf("netplay: Options.Self %d is outside 0..%d", o.Self, len(o.Members)-1)
	case o.Key.secret == nil:
		err = errors.New("netplay: Options.Key is empty; make one with NewPrivateKey or KeyFrom")
	case o.Key.public != o.Members[o.Self].Key:
		err = fmt.Errorf("netplay: Options.Key is not that of member %d, which Self names", o.Self)
	case o.Delay < 0 || o.Delay > MaxDelay:
		err = fmt.Errorf("netplay: Options.Delay %d is outside 0..%d", o.Delay, MaxDelay)
	case o.Rate < 1 || o.Rate > MaxRate:
		err = fmt.Errorf("netplay: Options.Rate %d is outside 1..%d", o.Rate, MaxRate)
	case o.Timeout < 2*o.tick() || o.Timeout > 24*time.Hour:
		err = fmt.Errorf("netplay: Options.Timeout %v is outside %v..24h; it must cover two ticks", o.Timeout, 2*o.tick())
	case len(o.Played) > 0 && o.Self >= r.players:
		err = fmt.Errorf("netplay: Options.Played is only for a player, and member %d is a %v", o.Self, o.Members[o.Self].Role)
	case len(o.Played) > 0 && o.Epoch == 0:
		err = errors.New("netplay: Options.Played needs an Epoch higher than that of the session that played it")
	}
	return r, err
}

func (o *Options) roster() (roster, error) {
	r := roster{referee: -1}
	if len(o.Members) > MaxMembers {
		return r, fmt.Errorf("netplay: Options.Members has %d, and the limit is %d", len(o.Members), MaxMembers)
	}
	for i, m := range o.Members {
		if first := slices.IndexFunc(o.Members, func(other Member) bool { return other.Key == m.Key }); first < i {
			return r, fmt.Errorf("netplay: Options.Members[%d] has the key of member %d; each needs its own", i, first)
		}
		switch r.everyone = r.everyone.With(i); {
		case m.Role == Player && i > r.players:
			return r, fmt.Errorf("netplay: Options.Members[%d] is a player after one who is not; put the players first", i)
		case m.Role == Player:
			r.players, r.seats = i+1, r.seats.With(i)
		case m.Role == Referee && r.refereed():
			return r, fmt.Errorf("netplay: Options.Members[%d] is a second referee; a round has at most one", i)
		case m.Role == Referee:
			r.referee = i
		case m.Role != Spectator:
			return r, fmt.Errorf("netplay: Options.Members[%d] has %v; want Player, Referee or Spectator", i, m.Role)
		}
	}
	if r.players < 2 || r.players > MaxPlayers {
		return r, fmt.Errorf("netplay: Options.Members has %d players; a session is for 2 to %d", r.players, MaxPlayers)
	}
	return r, nil
}

func (o *Options) tick() time.Duration { return time.Second / time.Duration(o.Rate) }

func (o *Options) lookahead() int { return min(MaxLookahead, o.Rate) }
