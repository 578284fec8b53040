package netplay

import (
	"fmt"
	"slices"
	"time"

	"github.com/tickproof/tickproof/netplay/internal/wire"
)

const (
	// slowest is how many ticks of the referee's patience an input earns. A player who keeps
	// the game below a quarter of its rate is dropped in the end, however often it sends.
	slowest = 4

	// patience is how many time-outs a member waits when others decide: it may itself be the one who is cut off.
	patience = 3
)

// grace is how long a player who is there may take over its next input: the tick in which it left, and the one after it came back.
func (o *Options) grace() time.Duration { return 2 * o.tick() }

// credit pays off a player's debt for some new input.
func (s *Session[S]) credit(seat, frames int) {
	// A player can be only so many frames ahead of the rows that it has, and a round trip may take a second.
	ahead := s.options.Delay + 1
	if !s.options.Lockstep {
		ahead += s.options.lookahead()
	}
	p := &s.peers[seat]
	p.debt = max(0, p.debt-time.Duration(frames)*max(slowest*s.options.tick(), time.Second/time.Duration(ahead)))
}

// keepTime is the referee's time-out. Time counts against a player who is silent, or whose input is needed for the next row.
// Such a player needs nothing but the referee's rows to go on, so nobody else can put it in debt.
func (s *Session[S]) keepTime() {
	if s.finished {
		return
	}
	var followed time.Duration
	for seat := range s.players {
		followed = max(followed, s.peers[seat].followed)
	}
	if followed == 0 || !s.lately(followed) { // it may be the referee who is cut off, in either direction
		if s.clock.awake-followed >= s.options.Timeout {
			s.abandon(s.seats, s.options.Timeout)
		}
		return
	}
	for seat := range s.players {
		p, given := &s.peers[seat], s.record.given[seat].len()
		needed := given <= s.record.rows.len() && (s.started || !p.met)
		if !s.record.live(seat) || !needed && s.present(seat) {
			continue
		}
		if p.debt += s.clock.passed.awake; needed && p.debt >= s.options.Timeout+s.options.grace() {
			s.drop(seat, given)
		}
	}
}

// wait is the time-out of every member but the referee.
func (s *Session[S]) wait() {
	since, limit := s.progressed, patience*s.options.Timeout
	switch {
	case s.refereed() && s.present(s.referee):
		limit += MaxPlayers * s.options.Timeout // it may have to drop one player after another
	case s.refereed():
		since = s.peers[s.referee].heard
	case s.seated():
		limit = s.options.Timeout
	}
	if s.finished || s.clock.awake-since < limit+s.options.grace() {
		return
	}
	for m := range s.judges.All() {
		if p := &s.peers[m]; p.disputed > p.agreed { // it stopped before its audit got through
			s.desynced(m, min(p.disputed-1, s.timeline.sealed()))
		}
	}
	s.abandon(s.waiting(), limit)
}

func (s *Session[S]) abandon(waiting Set, waited time.Duration) {
	hint := ""
	for m := range waiting.All() {
		if p := &s.peers[m]; !p.met && p.version != 0 {
			hint = fmt.Sprintf("; member %d seems to use version %d of the protocol, not %d, so give both the same build", m, p.version, wire.Version)
		}
	}
	s.stop(fmt.Errorf("%w at frame %d, after waiting %v for members %v%s", ErrAbandoned, s.timeline.sealed(), waited, slices.Collect(waiting.All()), hint))
}
