package udp

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/pion/ice/v4"
)

const (
	// minPause is the least time between the starts of two attempts, however
	// many signals a member sends. Failures double it, up to maxPause.
	minPause = 2 * time.Second
	maxPause = 30 * time.Second
)

// A link keeps trying for a direct route to one member.
type link struct {
	mesh    *Mesh
	member  int
	wanted  atomic.Bool
	signals chan signal
	path    atomic.Pointer[path] // nil while packets are relayed

	// The rest belongs to run.
	request *signal // the member's newest call for another attempt
	taken   string  // the User of the last offer taken up
}

// A path is a route that has passed ICE's handshake.
type path struct {
	conn  *ice.Conn
	route Route
}

// send reports whether the packet left on a direct route. ICE refuses the rare
// packet that looks like STUN, which then takes the relay.
func (l *link) send(packet []byte) bool {
	path := l.path.Load()
	if path == nil {
		return false
	}
	n, err := path.conn.Write(packet)
	return err == nil && n > 0
}

// calls reports whether this side makes the offers.
func (l *link) calls() bool { return l.mesh.self < l.member }

func (l *link) tell(s signal) { l.mesh.signal(l.member, s.encode()) }

func (l *link) run(ctx context.Context) {
	var earliest, retry time.Time
	pause, lost := minPause, true
	for {
		if lost && !l.calls() && l.request == nil {
			l.tell(signal{Kind: ready})
		}
		if !l.wait(ctx, earliest, retry) {
			return
		}
		earliest = time.Now().Add(minPause)
		if lost = l.attempt(ctx); lost {
			pause, retry = minPause, earliest
		} else {
			pause, retry = min(2*pause, maxPause), time.Now().Add(pause)
		}
	}
}

// wait returns when an attempt is due, or with false when the mesh stops. One
// is due at the earliest time if the member asked for it, and else at the
// caller's time to retry.
func (l *link) wait(ctx context.Context, earliest, retry time.Time) bool {
	for ctx.Err() == nil {
		var due <-chan time.Time
		if l.request != nil {
			due = time.After(time.Until(earliest))
		} else if l.calls() {
			due = time.After(max(time.Until(earliest), time.Until(retry)))
		}
		select {
		case <-due:
			return true
		case s := <-l.signals:
			l.note(s)
		case <-ctx.Done():
		}
	}
	return false
}

// note keeps a signal that calls for another attempt, and reports whether it does.
func (l *link) note(s signal) bool {
	asks := s.Kind == ready
	if !l.calls() {
		asks = s.Kind == offer && s.User != l.taken
	}
	if asks {
		l.request = &s
	}
	return asks
}
