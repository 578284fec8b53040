package history

import "fmt"

// A Track is one player's input, in a window of frames that slides up as later ones are written.
// The window passes only frames that are confirmed, and neither dirty nor held.
type Track[T any] struct {
	history *History[T]
	player  int
	slots   []slot[T] // one more than the window, so that the frame before it can still anchor a prediction

	start, end int
	base       int
	confirmed  int
	written    int
	dirty      int
}

// A slot is tagged with its frame, so sliding the window clears nothing.
type slot[T any] struct {
	frame int
	kind  Kind
	value T
}

func newTrack[T any](h *History[T], player, start int) *Track[T] {
	t := &Track[T]{history: h, player: player, slots: make([]slot[T], h.options.Capacity+1)}
	if h.options.New != nil {
		for i := range t.slots {
			t.slots[i].value = h.options.New()
		}
	}
	t.reset(start)
	return t
}

// Cursors say where a track stands. Start <= Base <= Confirmed <= Written <= End.
type Cursors struct {
	Start, End int // the player takes part in these frames; End is [Never] until it leaves
	Base       int // the lowest frame still stored
	Confirmed  int // where the unbroken run of real input stops
	Written    int // one past the highest frame that has a value
}

// Cursors returns where the track stands.
func (t *Track[T]) Cursors() Cursors {
	return Cursors{Start: t.start, End: t.end, Base: t.base, Confirmed: t.confirmed, Written: t.written}
}

// Confirmed returns where the unbroken run of real input stops.
func (t *Track[T]) Confirmed() int { return t.confirmed }

// At returns a frame's input. If T refers to memory, that is the track's own, and good until the next write.
func (t *Track[T]) At(frame int) (value T, kind Kind) {
	if kind = t.kind(frame); kind != Empty {
		value = t.slot(frame).value
	}
	return value, kind
}

// End lets the player leave: it takes no part from this frame on. If it has input
// there already, that is dropped and the frame is dirty. An end can only be lowered,
// and not below what is stored.
func (t *Track[T]) End(frame int) error {
	if frame > t.end {
		return fmt.Errorf("history: player %d ended at frame %d, so it cannot end at %d; reset its track to let it in again", t.player, t.end, frame)
	}
	if err := t.Retract(frame); err != nil {
		return err
	}
	t.end = frame
	return nil
}

// Retract takes back the player's input from a frame on, real input too, and marks the frame dirty
// if there was any. It is for when an authority's record differs, and the caller answers for it that
// nothing from that frame on was final.
func (t *Track[T]) Retract(frame int) error {
	if frame < t.base {
		return fmt.Errorf("history: player %d's input is stored from frame %d, so frame %d can no longer change", t.player, t.base, frame)
	}
	if frame < t.written {
		t.drop(frame, Confirmed)
		t.confirmed, t.dirty = min(t.confirmed, frame), min(t.dirty, frame)
		t.history.received = min(t.history.received, frame)
	}
	return nil
}

// Reset empties the track and has the player start afresh at a frame, with no end and nothing dirty.
func (t *Track[T]) Reset(frame int) error {
	if err := checkFrame(frame); err != nil {
		return err
	}
	t.reset(frame)
	t.history.received = min(t.history.received, frame)
	return nil
}

func (t *Track[T]) reset(frame int) {
	for i := range t.slots {
		t.slots[i].kind = Empty
	}
	t.start, t.base, t.confirmed, t.written = frame, frame, frame, frame
	t.end, t.dirty = Never, Never
}

func (t *Track[T]) slot(frame int) *slot[T] { return &t.slots[frame%len(t.slots)] }

func (t *Track[T]) kind(frame int) Kind {
	if frame < t.base || frame >= t.written || t.slot(frame).frame != frame {
		return Empty
	}
	return t.slot(frame).kind
}

// drop empties the slots from a frame on that are known no better than most.
func (t *Track[T]) drop(from int, most Kind) {
	for frame := max(from, t.base); frame < t.written; frame++ {
		if t.kind(frame) <= most {
			t.slot(frame).kind = Empty
		}
	}
	for t.written > t.base && t.kind(t.written-1) == Empty {
		t.written--
	}
}

// spare returns the frame below which all may be evicted.
func (t *Track[T]) spare() int {
	dirty, _ := t.history.Dirty()
	return min(t.confirmed, dirty, t.history.hold)
}
