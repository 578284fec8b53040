package history

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
)

// Never is the frame that does not come: the end of a player who has not left.
const Never = math.MaxInt

// MaxCapacity is the most frames that a track or a ring of snapshots can store.
const MaxCapacity = 1 << 24

// Options are common to all the players of a [History].
type Options[T any] struct {
	Capacity int               // frames stored for each player; 0 means 1024
	Equal    func(a, b T) bool // required

	// New and Copy are for an input that refers to memory, such as a slice. New makes each
	// slot's value once, and Copy fills it. If they are nil, values are zero and are assigned.
	New  func() T
	Copy func(dst *T, src T)

	// Predict guesses a player's input for a frame, or refuses. Last is the input of the frame before,
	// which it must not change, or nil if there is none. If Predict is nil, nothing is predicted.
	Predict func(player, frame int, last *T) (T, bool)

	// Lead is how many frames may be predicted past a player's confirmed ones; 0 means as many as fit.
	Lead int
}

// A History has a [Track] of input for each player.
type History[T any] struct {
	options Options[T]
	tracks  []*Track[T] // in the order of joining
	byID    map[int]*Track[T]

	dirty    int // of players who were removed
	hold     int
	read     int // one past the newest frame read since the last rollback
	received int // the frontier that Receive last reported
}

// New returns a history with no players.
func New[T any](options Options[T]) (*History[T], error) {
	switch {
	case options.Equal == nil:
		return nil, errors.New("history: Options.Equal is nil; give the function that compares two inputs")
	case options.Capacity < 0 || options.Capacity > MaxCapacity:
		return nil, fmt.Errorf("history: Options.Capacity %d is outside 0..%d", options.Capacity, MaxCapacity)
	case options.Lead < 0:
		return nil, fmt.Errorf("history: Options.Lead %d is negative; use 0 for no limit", options.Lead)
	}
	options.Capacity, options.Lead = cmp.Or(options.Capacity, 1024), cmp.Or(options.Lead, Never)
	if options.Copy == nil {
		options.Copy = func(dst *T, src T) { *dst = src }
	}
	return &History[T]{options: options, byID: map[int]*Track[T]{}, dirty: Never, hold: Never}, nil
}

// Add lets a player take part from a frame on. Any number will do as its name.
func (h *History[T]) Add(player, start int) (*Track[T], error) {
	if h.byID[player] != nil {
		return nil, fmt.Errorf("history: player %d is already there; remove it first, or reset its track", player)
	}
	if err := checkFrame(start); err != nil {
		return nil, err
	}
	t := newTrack(h, player, start)
	h.tracks, h.byID[player] = append(h.tracks, t), t
	return t, nil
}

// Track returns a player's track, or nil.
func (h *History[T]) Track(player int) *Track[T] { return h.byID[player] }

// Remove forgets a player, but not the correction that it may have left. Earlier frames
// can then no longer be read as they were, which is a reason for [Snapshots.Bar].
func (h *History[T]) Remove(player int) {
	if t := h.byID[player]; t != nil {
		h.dirty = min(h.dirty, t.dirty)
		h.tracks = slices.DeleteFunc(h.tracks, func(other *Track[T]) bool { return other == t })
		delete(h.byID, player)
	}
}

// Predict is [Track.Predict] for every player. It reports whether all of them reached the limit, or their end.
func (h *History[T]) Predict(limit int) bool {
	all := true
	for _, t := range h.tracks {
		all = t.Predict(limit) >= min(limit, t.end) && all
	}
	return all
}

// Dirty returns the earliest frame whose input has changed, if any has. It may be one
// that is not simulated yet, and then there is nothing to roll back.
func (h *History[T]) Dirty() (frame int, ok bool) {
	frame = h.dirty
	for _, t := range h.tracks {
		frame = min(frame, t.dirty)
	}
	return frame, frame != Never
}

// TakeDirty is like [History.Dirty], and clears the mark.
func (h *History[T]) TakeDirty() (frame int, ok bool) {
	frame, ok = h.Dirty()
	h.dirty, h.read = Never, min(h.read, frame)
	for _, t := range h.tracks {
		t.dirty = Never
	}
	return frame, ok
}

// Discard drops every player's predictions from a frame on. Real input stays.
func (h *History[T]) Discard(from int) {
	for _, t := range h.tracks {
		t.drop(from, Predicted)
	}
}

// Hold keeps the frames from this one on, which are still to be simulated or sent: a write that
// would evict one is refused as [Future]. It replaces the last hold, and [Never] lifts it.
func (h *History[T]) Hold(frame int) { h.hold = frame }

// Trim evicts the frames below this one, as far as they are confirmed, clean and not held.
func (h *History[T]) Trim(frame int) {
	for _, t := range h.tracks {
		t.base = max(t.base, min(frame, t.spare()))
	}
}

// Reset is [Track.Reset] for every player. It lifts the hold, and leaves nothing dirty.
func (h *History[T]) Reset(frame int) error {
	if err := checkFrame(frame); err != nil {
		return err
	}
	for _, t := range h.tracks {
		t.reset(frame)
	}
	h.dirty, h.hold, h.read, h.received = Never, Never, frame, frame
	return nil
}

// maxFrame leaves room to add a capacity to any frame.
const maxFrame = Never - 2*MaxCapacity

func checkFrame(frame int) error {
	if frame < 0 || frame > maxFrame {
		return fmt.Errorf("history: there is no frame %d; frames count from 0 to %d", frame, maxFrame)
	}
	return nil
}
