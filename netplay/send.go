package netplay

import (
	"encoding/binary"
	"fmt"
	"time"

	"github.com/tickproof/tickproof/netplay/internal/auth"
	"github.com/tickproof/tickproof/netplay/internal/wire"
)

// maxHistory is how many ticks the packet for everyone reaches back.
const maxHistory = 120

// The least time between packets.
const (
	freshBeat   = 8 * time.Millisecond   // with input that was never sent
	resendBeat  = 25 * time.Millisecond  // with input that someone lacks
	refereeBeat = 45 * time.Millisecond  // with rows that the players have predicted or had from each other
	idleBeat    = 100 * time.Millisecond // with no input
)

const (
	playerCatchUp  = 2 // packets in a resendBeat for all who are behind, however many they are
	refereeCatchUp = 8
	catchUpWindow  = 8 // packets sent past a member's acknowledgement before going back to it
)

// A sender is what a session remembers of its sending.
type sender struct {
	sequence uint32
	last     time.Duration // when it last sent,
	rows     int           // how many rows it had to send then,
	final    int           // and how many final ones
	served   time.Duration // when it last sent to those who are behind
	audited  time.Duration // when it last sent audits
	stopped  bool          // it has sent since the session stopped

	turn   int             // which member that is behind comes next
	flight [MaxMembers]int // packets sent to each since going back

	prints  [MaxPlayers]uint32
	printed int // how many rows they cover
	trail   [8 * wire.MaxTrail]byte
}

// stream returns the rows that this member sends, and how many there are.
func (s *Session[S]) stream() (*tape, int) {
	switch {
	case s.isReferee():
		return &s.record.rows, s.timeline.sealed()
	case s.seated():
		return s.own(), s.own().len()
	}
	return nil, 0
}

// send sends one packet for everyone, with the rows from the oldest acknowledgement that is
// within reach. So no member can hold that packet back: those who are further behind get their own.
func (s *Session[S]) send() error {
	_, end := s.stream()
	reach := min(maxHistory, s.record.Reach(s.columns(s.options.Self)))
	first, behind := end, Set(0)
	for m := range s.contacts.All() {
		switch acked := s.peers[m].Acked(); {
		case acked >= end-reach:
			first = min(first, acked)
		case !s.present(m):
		case !s.judges.Has(s.referee) || m == s.referee || acked >= end-maxHistory: // the referee serves the rest
			behind = behind.With(m)
		}
	}
	w := &s.sender
	if s.err != nil && !w.stopped { // its caller may never call again, and the others should learn why
		w.stopped, w.audited = true, s.clock.real-idleBeat
	} else if w.sequence > 0 && s.clock.real-w.last < s.beat(first, end, behind) {
		return nil
	}
	w.last, w.rows, w.final = s.clock.real, end, s.record.rows.len()
	check := s.check(s.timeline.sealed())
	if _, err := s.post(s.contacts, check, first, end); err != nil {
		return err
	}
	if err := s.sendCatchUp(behind, check, end); err != nil {
		return err
	}
	return s.sendAudits()
}

func (s *Session[S]) beat(first, end int, behind Set) time.Duration {
	w := &s.sender
	switch patient := s.isReferee() && !s.options.Lockstep; {
	case end > w.rows && !patient:
		return freshBeat
	case behind != 0 || !s.started:
		return resendBeat
	case first < end && patient:
		return refereeBeat
	case first < end || s.record.rows.len() > w.final+maxHistory/4:
		return resendBeat
	}
	return min(idleBeat, s.options.Timeout/8)
}

// sendCatchUp serves the members who are behind in turn, each from where it was left.
func (s *Session[S]) sendCatchUp(behind Set, check wire.Check, end int) error {
	w, budget := &s.sender, playerCatchUp
	if behind == 0 || s.clock.real-w.served < resendBeat {
		return nil
	}
	if w.served = s.clock.real; s.isReferee() {
		budget = refereeCatchUp
	}
	for ; budget > 0 && behind != 0; w.turn = (w.turn + 1) % MaxMembers {
		if !behind.Has(w.turn) {
			continue
		}
		p := &s.peers[w.turn]
		if !p.OwesFrames(end) || w.flight[w.turn] >= catchUpWindow {
			p.Rewind(0)
			w.flight[w.turn] = 0
		}
		through, err := s.post(only(w.turn), check, p.Next(0), end)
		if err != nil {
			return err
		}
		sent, _ := p.Begin(through, 0) // acknowledging nothing is always allowed
		p.Done(sent)
		if w.flight[w.turn]++; through == end || w.flight[w.turn] == catchUpWindow {
			behind = behind.Without(w.turn)
		}
		budget--
	}
	return nil
}

// sendAudits sends each member who is in dispute the sums from the last frame that they agree on.
func (s *Session[S]) sendAudits() error {
	w, t := &s.sender, s.timeline
	if s.clock.real-w.audited < idleBeat {
		return nil
	}
	for m := range s.contacts.All() {
		p := &s.peers[m]
		end := min(p.disputed, p.agreed+wire.MaxTrail, len(t.sums))
		if end <= p.agreed || !s.present(m) {
			continue
		}
		check := s.check(end - 1)
		check.Trail = w.trail[:0]
		for _, sum := range t.sums[p.agreed:end] {
			check.Trail = binary.LittleEndian.AppendUint64(check.Trail, sum)
		}
		if _, err := s.post(only(m), check, 0, 0); err != nil {
			return err
		}
		w.audited = s.clock.real
	}
	return nil
}

// check returns this member's check of a sealed frame.
func (s *Session[S]) check(frame int) wire.Check {
	check := wire.Check{Frame: frame, Digest: s.timeline.digests[frame], Sum: s.timeline.sums[frame], HasPrints: !s.refereed()}
	if w := &s.sender; check.HasPrints {
		if frame < w.printed {
			w.prints, w.printed = [MaxPlayers]uint32{}, 0
		}
		s.record.extendPrints(&w.prints, w.printed, frame)
		check.Prints, w.printed = w.prints, frame
	}
	return check
}

// post sends one packet with as many of some rows as fit, and returns where they end.
func (s *Session[S]) post(to Set, check wire.Check, first, end int) (through int, err error) {
	s.sender.sequence++
	r, packet := s.record, &s.packet
	*packet = wire.Packet{
		From: s.options.Self, To: uint16(to), Epoch: s.options.Epoch, Sequence: s.sender.sequence, Stamp: stamp(s.clock.real),
		Started: s.started, Frame: s.target, Final: r.rows.len(), Check: check,
	}
	for seat := range s.players {
		if packet.Acks[seat] = r.given[seat].len(); s.isReferee() && !r.live(seat) {
			packet.Dropped |= 1 << seat
			packet.Missing[seat] = r.missing[seat]
		}
	}
	for m := range to.All() {
		p := &s.peers[m]
		epoch, heard := p.window.Epoch()
		packet.Notes[m] = wire.Note{Heard: heard, Epoch: epoch, Echo: p.stamp + stamp(s.clock.real-p.echoed)}
	}
	body, count := r.Append(s.buffer[:0], packet), 0
	if rows, _ := s.stream(); first < end {
		body, count = r.AppendRows(body, MaxPacket-auth.Overhead(packet.To), first, s.columns(packet.From), rows.span(first, end))
	}
	if err := s.transport.Send(to, s.keys.Seal(body, packet.To)); err != nil {
		return first, fmt.Errorf("netplay: sending: %w", err)
	}
	return first + count, nil
}
