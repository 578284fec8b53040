package netplay

import (
	"time"

	"github.com/tickproof/tickproof/netplay/history"
	"github.com/tickproof/tickproof/netplay/internal/auth"
	"github.com/tickproof/tickproof/netplay/internal/wire"
)

// A peer is what a session knows of another member.
type peer struct {
	history.Progress // of the rows that this member sends it

	window  auth.Window
	met     bool          // each has heard the other
	heard   time.Duration // when it last was, in waking time
	version byte          // of a packet in its name that could not be read, as a hint

	stamp     uint16        // of its newest packet,
	echoed    time.Duration // and when that came, in real time
	roundTrip time.Duration
	frame     int           // that its clock has granted
	lead      time.Duration // of this member over it

	agreed   int        // it has the same rows and states before this frame
	disputed int        // one past a frame where it has not; this is settled once agreed is as high
	pending  wire.Check // of a frame that is not sealed here yet, if Frame is not 0

	// Only a referee keeps these.
	debt     time.Duration // for how long it was waited for, beyond what its input has earned
	followed time.Duration // when it last had all the rows, or more than before
}

// present reports whether a member was heard lately.
func (s *Session[S]) present(member int) bool {
	return s.peers[member].met && s.lately(s.peers[member].heard)
}

func (s *Session[S]) lately(when time.Duration) bool {
	return s.clock.awake-when < min(absence, s.options.Timeout/2)
}
