package netplay

import (
	"time"

	"github.com/tickproof/tickproof/netplay/history"
)

const (
	pause    = 250 * time.Millisecond // a longer gap between updates is the caller's, not the network's
	watchLag = 200 * time.Millisecond
	absence  = time.Second // a member who is silent for this long is away

	// slowPage is the longest gap between updates that a lookahead of input pays for with the referee.
	slowPage = slowest * time.Second
)

// A clock turns the caller's times into a session's.
type clock struct {
	last    time.Time
	running bool
	lapse                 // since the first update
	passed  lapse         // since the update before
	due     time.Duration // that is yet to be simulated
}

// A lapse is some time, with and without its pauses. Time-outs count the latter, so a paused member times nobody out.
type lapse struct{ real, awake time.Duration }

func (c *clock) set(now time.Time, timeout time.Duration) {
	if c.running {
		c.passed.real = min(max(0, now.Sub(c.last)), 24*time.Hour)
		c.passed.awake = min(c.passed.real, pause, timeout/4)
	}
	c.last, c.running, c.real, c.awake = now, true, c.real+c.passed.real, c.awake+c.passed.awake
}

func stamp(d time.Duration) uint16 { return uint16(d.Milliseconds()) }

// pace returns how much of the time that has passed is to be played. A player who is ahead of the slowest
// other gives up at most an eighth of it, and one who was paused makes up no more than it is behind.
// So whatever the others claim, the game runs neither faster than the clock nor much slower.
// A referee counts a slow page's gaps against it, so those are made up whatever the others claim too.
func (s *Session[S]) pace() time.Duration {
	tick, last := s.options.tick(), history.Never
	var lead time.Duration
	for m := range s.seats.Without(s.options.Self).All() {
		if p := &s.peers[m]; s.present(m) && s.record.live(m) {
			lead, last = max(lead, p.lead), min(last, p.frame)
		}
	}
	behind := 0
	if s.refereed() && s.clock.passed.real <= slowPage {
		behind = s.options.lookahead()
	} else if last != history.Never {
		behind = min(max(last-s.target, 0), s.options.lookahead())
	}
	passed := min(s.clock.passed.real, max(pause, tick)+tick*time.Duration(behind))
	const steps = 256 // the slowdown reaches its most at a lead of 5 ticks
	return passed - passed*min(max(lead-tick, 0)*(steps/32)/tick, steps/8)/steps
}

// measure updates the round trip to a member, and this one's lead over it, from its newest packet.
func (s *Session[S]) measure(p *peer, frame int, echo uint16) {
	trip := time.Duration(max(int16(stamp(s.clock.real)-echo), 0)) * time.Millisecond
	if p.met { // packets that waited out a pause of this member's say little
		trip = p.roundTrip + (min(trip, p.roundTrip+pause)-p.roundTrip)/8
	}
	p.roundTrip = trip
	tick := s.options.tick()
	lead := time.Duration(min(max(s.target-frame, -2*MaxLookahead), 2*MaxLookahead))*tick + s.clock.passed.awake - p.roundTrip/2
	p.frame, p.lead = frame, p.lead+(lead-p.lead)/8
}
