package fold

import (
	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

// AllGames stands for a game's ID in a sum over every game.
const AllGames int64 = 0

// Intervals are the lengths of a bucket of activity, in seconds.
var Intervals = map[string]int64{"minute": 60, "hour": 60 * 60, "day": 24 * 60 * 60}

// A Tally is a change to the sums over matches. A match counts for what it now is, so any change to
// one, forwards or backwards, is tallied by taking away what it was and adding what it has become.
type Tally struct {
	Totals   map[int64]*Totals // by game
	Activity map[Bucket]*Activity
	Players  map[Player]*Record
}

// Totals are a game's. Rounds and Ticks are those that are proved.
type Totals struct {
	Games, Players, Rounds, Ticks, Turns, Gas int64
	Matches                                   map[deploy.Status]int64
}

// A Bucket is an interval of a game's.
type Bucket struct{ Game, Seconds, Time int64 }

// Activity is what happened in a bucket. A proved round counts when it settles, and a turn when its round does.
type Activity struct{ Matches, Rounds, SettleSeconds, Gas, Turns, TurnGas int64 }

// A Player is a key in a game.
type Player struct {
	Game int64
	Key  terms.Felt
}

// A Record is a player's.
type Record struct {
	Joins, Matches, Won, Lost, Drawn, Abandoned, RoundsWon int64

	// These are no sums, and only [Tally.Join] sets them.
	LastEvent, LastSeen int64
	Account             terms.Felt
}

// NewTally returns one of no change.
func NewTally() *Tally {
	return &Tally{map[int64]*Totals{}, map[Bucket]*Activity{}, map[Player]*Record{}}
}

func entry[K comparable, V any](m map[K]*V, key K) *V {
	if m[key] == nil {
		m[key] = new(V)
	}
	return m[key]
}

// Of returns one game's totals, or those of [AllGames].
func (t *Tally) Of(game int64) *Totals {
	totals := entry(t.Totals, game)
	if totals.Matches == nil {
		totals.Matches = map[deploy.Status]int64{}
	}
	return totals
}

// AddGame counts a game, or with the sign -1 takes it away.
func (t *Tally) AddGame(game, sign int64) {
	t.Of(game).Games += sign
	t.Of(AllGames).Games += sign
}

// AddGas charges a game.
func (t *Tally) AddGas(game, gas int64) {
	t.Of(game).Gas += gas
	t.Of(AllGames).Gas += gas
}

// Join notes that a seat has just been taken.
func (t *Tally) Join(m *Match, seat Seat) {
	for _, game := range []int64{m.GameID, AllGames} {
		record := entry(t.Players, Player{game, seat.Key.Felt})
		record.LastEvent, record.LastSeen = seat.JoinedEvent, seat.Joined
		if !seat.Account.IsZero() {
			record.Account = seat.Account
		}
	}
}

// Replace tallies a change to a match. Either may be nil, for a match that is not there.
func (t *Tally) Replace(before, after *Match) {
	t.add(before, -1)
	t.add(after, 1)
}

func (t *Tally) add(m *Match, sign int64) {
	if m == nil {
		return
	}
	for _, game := range []int64{m.GameID, AllGames} {
		totals := t.Of(game)
		totals.Matches[m.Status] += sign
		for i := range m.Rounds {
			if round := &m.Rounds[i]; m.OnChain {
				totals.Turns += sign * int64(round.Turns)
			} else if round.Result != nil {
				totals.Rounds += sign
				totals.Ticks += sign * int64(round.Result.Ticks)
			}
		}
		for _, seconds := range Intervals {
			t.addActivity(m, game, seconds, sign)
		}
		for i, seat := range m.Seats {
			if seat.JoinedEvent != 0 {
				entry(t.Players, Player{game, seat.Key.Felt}).add(m, i, sign)
			}
		}
	}
}

func (t *Tally) addActivity(m *Match, game, seconds, sign int64) {
	at := func(time int64) *Activity { return entry(t.Activity, Bucket{game, seconds, time - time%seconds}) }
	at(m.Opened).Matches += sign
	for i := range m.Settled {
		round := &m.Rounds[i]
		activity := at(round.Result.Time)
		if m.OnChain {
			activity.Turns += sign * int64(round.Turns)
			activity.TurnGas += sign * round.TurnGas.Total
			continue
		}
		activity.Rounds += sign
		activity.SettleSeconds += sign * round.Seconds()
		activity.Gas += sign * round.Gas.Total
	}
}

func (r *Record) add(m *Match, seat int, sign int64) {
	r.Joins += sign
	if len(m.Rounds) == 0 {
		return
	}
	r.Matches += sign
	r.RoundsWon += sign * int64(m.Seats[seat].Wins)
	switch {
	case !m.Over():
	case m.Status == deploy.Abandoned:
		r.Abandoned += sign
	case m.Winner == world.Winner(seat):
		r.Won += sign
	case m.Winner == world.Nobody && !m.Seats[seat].Forfeited:
		r.Drawn += sign
	default:
		r.Lost += sign
	}
}
