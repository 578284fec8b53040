package netplay

import (
	"encoding/binary"

	"github.com/tickproof/tickproof/netplay/history"
	"github.com/tickproof/tickproof/netplay/internal/wire"
)

// takeCheck compares a member's check now, or keeps it until its frame is sealed here too.
func (s *Session[S]) takeCheck(member int, check *wire.Check) {
	if p := &s.peers[member]; check.Frame <= s.timeline.sealed() || s.timeline.over {
		s.compare(member, check)
	} else if p.pending.Frame == 0 {
		p.pending = *check
		p.pending.Trail = nil
	}
}

// compareChecks compares those that were kept, and moves up the state that a replay would start from.
func (s *Session[S]) compareChecks() {
	agreed := history.Never
	for m := range s.contacts.All() {
		p := &s.peers[m]
		if p.pending.Frame != 0 && (p.pending.Frame <= s.timeline.sealed() || s.timeline.over) {
			s.compare(m, &p.pending)
			p.pending.Frame = 0
		}
		if s.judges.Has(m) || s.isReferee() && m < s.players && s.record.live(m) {
			agreed = min(agreed, p.agreed)
		}
	}
	if agreed != history.Never {
		s.timeline.agree(agreed)
	}
}

// compare compares a check of a frame that is sealed, or is past the end. On a mismatch this member replays, and
// if that changes nothing it answers with an audit. An audit that still differs shows that both have replayed.
func (s *Session[S]) compare(member int, check *wire.Check) {
	t, p := s.timeline, &s.peers[member]
	if min(check.Frame, t.sealed()) < p.agreed {
		return
	}
	if check.Frame <= t.sealed() && check.Digest != t.digests[check.Frame] {
		p.disputed = check.Frame + 1
		p.agreed = min(p.agreed, check.Frame)
		s.differ(member, check)
		return
	}
	matches := func() bool { return check.Frame <= t.sealed() && check.Sum == t.sums[check.Frame] }
	if !matches() && min(check.Frame, t.sealed()) >= t.audited {
		s.replay()
	}
	switch {
	case matches():
		p.agreed = check.Frame + 1
	case check.Frame > t.sealed() && !t.over: // the replay took back the end
	case check.Frame > t.sealed() || len(check.Trail) == 0:
		if p.disputed <= p.agreed {
			p.disputed = min(check.Frame, t.sealed()) + 1
		}
	default:
		frame := check.Frame + 1 - len(check.Trail)/8
		for trail := check.Trail; frame < check.Frame && binary.LittleEndian.Uint64(trail) == t.sums[frame]; trail = trail[8:] {
			frame++
		}
		p.agreed, p.disputed = frame, frame+1
		s.desynced(member, frame)
	}
}

// replay simulates again whatever has not been, back to where the state was.
func (s *Session[S]) replay() {
	t := s.timeline
	if t.audited == len(t.sums) || s.finished {
		return
	}
	was := t.frame
	if frame, differs := t.replay(); differs {
		s.report(Repaired, s.options.Self, frame)
		for m := range s.peers { // what they agreed with is gone
			s.peers[m].agreed = min(s.peers[m].agreed, frame)
		}
	}
	if err := t.advance(was); err != nil {
		s.stop(err)
	}
}

// differ notes that a member has other rows.
func (s *Session[S]) differ(member int, check *wire.Check) {
	if !s.judges.Has(member) {
		s.report(Disagreed, member, check.Frame)
		return
	}
	err, own := &EquivocationError{Seat: -1, Witness: member, Frame: max(check.Frame-1, 0)}, s.check(check.Frame)
	for seat := s.players - 1; seat >= 0 && check.HasPrints && own.HasPrints; seat-- {
		if check.Prints[seat] != own.Prints[seat] {
			err.Seat = seat
		}
	}
	s.stop(err)
}

// desynced notes that a member has another state at a frame for good.
func (s *Session[S]) desynced(member, frame int) {
	if !s.judges.Has(member) {
		s.report(Disagreed, member, frame)
		return
	}
	state := s.timeline.stateAt(frame)
	s.stop(&DesyncError{Frame: frame, Member: member, Hash: s.game.Hash(state), State: state, Rows: s.record.unpackRows(0, frame)})
}
