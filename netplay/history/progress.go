package history

import "fmt"

// Progress is how far the exchange with one peer has come, in both directions. Each of its cursors
// is one past the last frame that it covers. The zero Progress starts at frame 0. It keeps no time:
// the caller decides when to [Progress.Rewind].
type Progress struct {
	origin   int
	sent     int
	acked    int
	received int
	answered int // the last acknowledgement that was sent
	revision int
}

// Origin returns the first frame that is to be sent.
func (p *Progress) Origin() int { return p.origin }

// Sent returns how far the transport has taken our input.
func (p *Progress) Sent() int { return p.sent }

// Acked returns how far the peer says that it has our input.
func (p *Progress) Acked() int { return p.acked }

// Received returns how far we have the peer's input.
func (p *Progress) Received() int { return p.received }

// Answered returns how far we have told the peer so.
func (p *Progress) Answered() int { return p.answered }

// Next returns where the next batch begins, if it repeats some frames against loss.
func (p *Progress) Next(overlap int) int { return p.before(p.sent, overlap) }

// OwesFrames reports whether some frame below the limit is still to be sent.
func (p *Progress) OwesFrames(limit int) bool { return limit > p.sent }

// OwesAck reports whether more has been received than the peer was told.
func (p *Progress) OwesAck() bool { return p.received > p.answered }

// Receive notes that we have the peer's input up to a frontier. An older frontier changes nothing.
func (p *Progress) Receive(frontier int) { p.received = max(p.received, frontier) }

// An Ack says what a peer's acknowledgement was worth.
type Ack uint8

// The worth of an acknowledgement.
const (
	AckAdvanced   Ack = iota // it is news
	AckDuplicate             // it is no newer than the last
	AckImpossible            // it claims frames that the peer cannot have
)

func (a Ack) String() string { return name(a, "advanced", "duplicate", "impossible") }

// Acknowledge takes the peer's word that it has our input up to a frame, which can be at most the given one.
func (p *Progress) Acknowledge(frame, most int) Ack {
	switch {
	case frame > most:
		return AckImpossible
	case frame <= p.acked:
		return AckDuplicate
	}
	p.acked, p.sent = frame, max(p.sent, frame)
	return AckAdvanced
}

// Rewind has everything sent again that the peer has not acknowledged, and some frames before it.
func (p *Progress) Rewind(overlap int) { p.sent = p.before(p.acked, overlap) }

func (p *Progress) before(frame, overlap int) int { return max(p.origin, frame-max(overlap, 0)) }

// A Send is a packet that the transport has yet to take.
type Send struct{ through, ack, revision int }

// Begin describes a packet with our input up to one frame, which acknowledges the peer's up to another.
// Nothing moves until [Progress.Done]. It is an error to acknowledge what was not received.
func (p *Progress) Begin(through, ack int) (Send, error) {
	if ack > p.received {
		return Send{}, fmt.Errorf("history: cannot acknowledge up to frame %d, having received up to %d", ack, p.received)
	}
	return Send{through, ack, p.revision}, nil
}

// Done notes that the transport took a packet. It ignores one begun before a reset or a rebase, and then returns false.
func (p *Progress) Done(s Send) bool {
	if s.revision != p.revision {
		return false
	}
	p.sent, p.answered = max(p.sent, s.through), max(p.answered, s.ack)
	return true
}

// Rebase gives up sending the frames below a later origin. It claims nothing of what either side has received.
func (p *Progress) Rebase(origin int) {
	p.origin = max(p.origin, origin)
	p.sent = max(p.sent, p.origin)
	p.revision++
}

// Reset starts the exchange afresh, with every cursor on a frame.
func (p *Progress) Reset(origin int) {
	origin = max(origin, 0)
	*p = Progress{origin, origin, origin, origin, origin, p.revision + 1}
}
