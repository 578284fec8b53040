package netplay

import (
	"fmt"
	"slices"
	"time"

	"github.com/tickproof/tickproof/netplay/history"
)

// A Status says where a session stands. Each frame in it is a count of ticks.
type Status struct {
	Started   bool
	Frame     int // of the state
	Confirmed int // simulated on final input
	Horizon   int // confirmed, and with this player's input acknowledged by all who need it
	Waiting   Set // who holds up the round, once that is noticeable

	Rollbacks int // how many there have been
	Replayed  int // how many ticks they took back
	Refused   int // packets that were forged, malformed, or seen before

	Members [MaxMembers]MemberStatus
}

// A MemberStatus is what a session knows of a member. With a referee, a spectator hears only the referee.
type MemberStatus struct {
	Heard     bool
	Silence   time.Duration // since it was last heard
	RoundTrip time.Duration
	Dropped   bool
	Missing   int // the frame from which a dropped player's input is missing
}

// An EventKind is something that a session has got over.
type EventKind uint8

// The kinds of event.
const (
	Dropped     EventKind = iota // the referee declared the member's input missing from the frame on
	Equivocated                  // the member's input for the frame came in two forms; the referee's record stands
	Repaired                     // this member's own state was wrong from the frame on, and a replay put it right
	Disagreed                    // the member, whose word does not bind this one, has another state or input by the frame
)

// An Event is worth a line in a log. Each kind is told once for a member, and Repaired up to 16 times.
type Event struct {
	Kind   EventKind
	Member int
	Frame  int
}

func (e Event) String() string {
	what := "disagrees on the state or the input"
	switch e.Kind {
	case Dropped:
		what = "is dropped"
	case Equivocated:
		what = "gave two different inputs"
	case Repaired:
		what = "repaired its state"
	}
	return fmt.Sprintf("frame %d: member %d %s", e.Frame, e.Member, what)
}

const maxRepairEvents = 16

// Events returns the events so far, oldest first. The caller must not change them.
func (s *Session[S]) Events() []Event { return slices.Clip(s.events) }

func (s *Session[S]) report(kind EventKind, member, frame int) {
	told := 0
	for _, e := range s.events {
		if e.Kind == kind && e.Member == member {
			told++
		}
	}
	if told == 0 || kind == Repaired && told < maxRepairEvents {
		s.events = append(s.events, Event{kind, member, frame})
	}
}

// Status returns where the session stands. It allocates nothing.
func (s *Session[S]) Status() Status {
	t := s.timeline
	status := Status{
		Started: s.started, Frame: t.frame, Confirmed: t.sealed(), Horizon: min(s.horizon, t.sealed()),
		Rollbacks: t.rollbacks, Replayed: t.replayed, Refused: s.refused,
	}
	if !s.started || s.clock.awake-s.progressed > pause+s.options.tick() {
		status.Waiting = s.waiting()
	}
	for m := range s.everyone.All() {
		if p := &s.peers[m]; p.met {
			status.Members[m] = MemberStatus{Heard: true, Silence: s.clock.awake - p.heard, RoundTrip: p.roundTrip}
		}
		if m < s.players && s.record.missing[m] != history.Never {
			status.Members[m].Dropped, status.Members[m].Missing = true, s.record.missing[m]
		}
	}
	status.Members[s.options.Self].Heard = true
	return status
}

// waiting returns the members from whom the session needs something.
func (s *Session[S]) waiting() (members Set) {
	if s.finished {
		return 0
	}
	if s.judges.Has(s.referee) && (!s.present(s.referee) || s.timeline.over) {
		return s.judges
	}
	final := s.record.rows.len()
	for seat := range s.seats.Without(s.options.Self).All() {
		p, late := &s.peers[seat], false
		switch {
		case !s.record.live(seat):
		case !s.started:
			late = !p.met
		case s.judges.Has(s.referee):
			late = s.refereeHas[seat] <= final
		case s.timeline.over:
			late = p.agreed <= s.timeline.sealed()
		default:
			late = s.record.given[seat].len() <= final || s.seated() && p.Acked() <= s.horizon
		}
		if late {
			members = members.With(seat)
		}
	}
	return members
}
