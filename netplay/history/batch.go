package history

import (
	"errors"
	"fmt"
)

// ErrEvicted is returned for a batch that would begin with input that is no longer stored.
var ErrEvicted = errors.New("it is no longer stored; hold frames until every peer has them")

// An Entry is one real input in a batch.
type Entry[T any] struct {
	Player int
	Offset int // frames after the batch's origin
	Value  T
}

// A Request says what a batch is to hold.
type Request struct {
	Origin, Limit int // the frames wanted
	Budget        int // the most entries
	Span          int // the most frames of one player; 0 means no limit but the budget
}

// Batch appends real input, player by player. All who take part in the wanted frames get an equal share of
// the budget, and each stops at its first gap. Through is how far the batch covers every one of them.
func (h *History[T]) Batch(dst []Entry[T], r Request) (entries []Entry[T], through int, err error) {
	if r.Origin < 0 || r.Limit < r.Origin || r.Budget < 0 || r.Span < 0 {
		return dst, r.Origin, fmt.Errorf("history: batch %+v: nothing may be negative, nor the limit below the origin", r)
	}
	players := 0
	for _, t := range h.tracks {
		if from, to := t.within(r.Origin, r.Limit); from < to {
			if from < t.base {
				return dst, r.Origin, fmt.Errorf("history: player %d, frame %d: %w", t.player, from, ErrEvicted)
			}
			players++
		}
	}
	if r.Budget < players {
		return dst, r.Origin, fmt.Errorf("history: a budget of %d entries cannot serve %d players; raise it", r.Budget, players)
	}
	share := r.Limit - r.Origin
	if players > 0 {
		share = min(share, r.Budget/players)
	}
	if r.Span > 0 {
		share = min(share, r.Span)
	}
	through = r.Origin + share
	for _, t := range h.tracks {
		frame, to := t.within(r.Origin, r.Origin+share)
		for ; frame < to && t.kind(frame) == Confirmed; frame++ {
			dst = append(dst, Entry[T]{t.player, frame - r.Origin, t.slot(frame).value})
		}
		if frame < to {
			through = min(through, frame)
		}
	}
	return dst, through, nil
}

// within narrows some frames to those in which the player takes part.
func (t *Track[T]) within(from, to int) (int, int) { return max(from, t.start), min(to, t.end) }

// A Receipt counts what became of a batch's entries. Each is in the first class that fits.
type Receipt struct {
	Invalid   int // its offset is negative, or makes no frame
	Unknown   int // there is no such player
	Stale     int // before the player's start, no longer stored, or from its end on
	Future    int // too far ahead; it must be sent again
	Accepted  int // new, a correction, or the same as before
	Conflicts int // other real input was there

	// Frontier is [History.Frontier], to be acknowledged. It falls only when input is taken back.
	Frontier int
}

// Receive puts a batch's entries, each by itself: a bad one does not stop the rest. It takes none more than lead
// frames past the frontier as the batch found it. The error is a [*ConflictError] for the first conflict,
// which is a breach of protocol.
//
// The window slides for a sender only over frames that are behind the frontier and have been read,
// so the caller need not trim, and cannot be made to miss a frame.
func (h *History[T]) Receive(origin int, entries []Entry[T], lead int) (r Receipt, err error) {
	frontier := h.Frontier()
	h.received = max(h.received, frontier)
	for _, e := range entries {
		t, frame := h.byID[e.Player], origin+e.Offset
		switch {
		case origin < 0 || e.Offset < 0 || e.Offset > maxFrame-origin:
			r.Invalid++
		case t == nil:
			r.Unknown++
		case frame < t.base || frame >= t.end:
			r.Stale++
		case frame-h.received > lead && t.kind(frame) != Confirmed:
			r.Future++
		default:
			switch t.write(frame, e.Value, Confirmed, min(frontier, h.read)) {
			case Future:
				r.Future++
			case Conflict:
				if r.Conflicts++; err == nil {
					err = &ConflictError{e.Player, frame}
				}
			default:
				r.Accepted++
			}
		}
	}
	h.received = max(h.received, h.Frontier())
	r.Frontier = h.received
	return r, err
}
