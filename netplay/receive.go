package netplay

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/tickproof/tickproof/netplay/history"
	"github.com/tickproof/tickproof/netplay/internal/auth"
	"github.com/tickproof/tickproof/netplay/internal/wire"
)

const (
	maxReceives = 1024 // packets in one Update, so that a flood cannot keep it from returning
	maxAhead    = 4096 // frames of a player's input that are kept past the final rows
)

func (s *Session[S]) receive() {
	for range maxReceives {
		n := s.transport.Receive(s.buffer[:])
		if n <= 0 {
			return
		}
		if age := s.admit(s.buffer[:min(n, MaxPacket)]); age == auth.Replayed {
			s.refused++
		} else {
			s.take(&s.packet, age)
		}
	}
}

// admit decodes a packet, and returns Replayed for any that is not to be taken.
func (s *Session[S]) admit(data []byte) auth.Age {
	from, to, err := wire.Address(data)
	if !s.contacts.Has(from) {
		return auth.Replayed
	}
	if errors.Is(err, wire.ErrVersion) {
		s.peers[from].version = data[0]
	}
	body, ok := s.keys.Open(data, from, to)
	if !ok || s.record.Decode(&s.packet, body) != nil {
		return auth.Replayed
	}
	if columns := s.packet.Rows.Columns; columns != 0 && columns != s.columns(from) {
		return auth.Replayed
	}
	return s.peers[from].window.Take(s.packet.Epoch, uint64(s.packet.Sequence))
}

// columns returns for how many players a member speaks.
func (s *Session[S]) columns(member int) int {
	switch {
	case member == s.referee:
		return s.players
	case member < s.players:
		return 1
	}
	return 0
}

func (s *Session[S]) take(packet *wire.Packet, age auth.Age) {
	from, p, note := packet.From, &s.peers[packet.From], packet.Notes[s.options.Self]
	if age == auth.Resumed {
		p.Reset(0)
		p.pending.Frame = 0
	}
	// A packet counts only if its sender knew this epoch. It then cannot be a replay from before
	// a reload, and it acknowledges all that its sender will ever take from the session before.
	current := note.Heard && note.Epoch == s.options.Epoch
	if age != auth.Late {
		if current {
			s.measure(p, packet.Frame, note.Echo)
		}
		p.stamp, p.echoed = packet.Stamp, s.clock.real
	}
	if !current {
		return
	}
	p.met, p.heard = true, s.clock.awake
	s.takeAck(packet)
	if s.err == nil && !s.finished {
		if from == s.referee {
			s.takeRuling(packet)
		} else if from < s.players {
			s.takeInput(from, packet.Rows)
		}
	}
	if s.err == nil && (s.isReferee() || !s.refereed() || from == s.referee) {
		s.takeCheck(from, &packet.Check)
	}
}

func (s *Session[S]) takeAck(packet *wire.Packet) {
	p, self := &s.peers[packet.From], s.options.Self
	switch {
	case s.isReferee():
		if p.Acknowledge(packet.Final, s.record.rows.len()) == history.AckAdvanced || packet.Final >= s.timeline.sealed() {
			p.followed = s.clock.awake
		}
	case self < s.players:
		ack := p.Acknowledge(packet.Acks[self], s.own().len())
		if ack == history.AckImpossible && s.options.Epoch > 0 && !s.started && s.judges.Has(packet.From) {
			s.stop(fmt.Errorf("member %d has %d inputs and Played has %d: %w", packet.From, packet.Acks[self], s.own().len(), ErrForgotten))
		}
	}
}

// takeInput takes a player's own word for its input. What it gave first for a frame stays.
func (s *Session[S]) takeInput(seat int, rows wire.Rows) {
	r, input := s.record, s.row[:s.record.Width]
	had := r.given[seat].len()
	end := min(rows.First+rows.Count, r.rows.len()+maxAhead, s.game.Limit, r.missing[seat])
	for frame := rows.First; frame < end; frame++ {
		if rows.Next(input); !r.give(seat, frame, input) {
			s.equivocated(seat, seat, frame)
		}
	}
	if s.isReferee() {
		s.credit(seat, r.given[seat].len()-had)
	}
}

// equivocated notes that a witness's account of a player's input is not the one that this member had.
func (s *Session[S]) equivocated(seat, witness, frame int) {
	if !s.refereed() {
		s.stop(&EquivocationError{Seat: seat, Witness: witness, Frame: frame})
		return
	}
	s.report(Equivocated, seat, frame)
	if r := s.record; !s.isReferee() && !r.doubted.Has(seat) {
		r.doubted = r.doubted.With(seat)
		s.timeline.retract(seat, r.rows.len())
	}
}

// takeRuling takes the referee's drops and rows. They overrule what another player said,
// but not this player's own input, the rule for missing input, or the referee's own earlier word.
func (s *Session[S]) takeRuling(packet *wire.Packet) {
	r := s.record
	s.started = s.started || packet.Started
	for seat := range s.players {
		s.refereeHas[seat] = max(s.refereeHas[seat], packet.Acks[seat])
		switch frame := packet.Missing[seat]; {
		case !Set(packet.Dropped).Has(seat) || frame == r.missing[seat]:
		case !r.live(seat) || frame < r.rows.len():
			s.stop(&EquivocationError{Seat: seat, Witness: s.referee, Frame: min(frame, r.missing[seat])})
		default:
			s.drop(seat, frame)
		}
	}
	rows, row := packet.Rows, s.row[:r.rows.size]
	end := min(rows.First+rows.Count, s.game.Limit)
	for frame := rows.First; frame < end && frame <= r.rows.len() && s.err == nil; frame++ {
		if rows.Next(row); frame == r.rows.len() {
			s.takeRow(frame, row)
		} else if !bytes.Equal(row, r.rows.at(frame)) {
			s.stop(&EquivocationError{Seat: -1, Witness: s.referee, Frame: frame})
		}
	}
}

func (s *Session[S]) takeRow(frame int, row []byte) {
	r := s.record
	for seat := range s.players {
		input, known := r.column(row, seat), r.next(seat)
		switch {
		case bytes.Equal(input, known):
		case seat == s.options.Self || frame >= r.missing[seat]:
			s.stop(&EquivocationError{Seat: seat, Witness: s.referee, Frame: frame})
			return
		case known == nil:
			r.given[seat].add(input)
		default:
			s.equivocated(seat, s.referee, frame)
		}
	}
	r.rows.add(row)
}

// drop has a player's input missing from a frame on.
func (s *Session[S]) drop(seat, frame int) {
	s.record.missing[seat] = frame
	s.timeline.retract(seat, frame)
	s.report(Dropped, seat, frame)
}
