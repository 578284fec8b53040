package history

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

// The reasons why a snapshot cannot be loaded, in the order in which they are checked.
var (
	ErrUnsafe      = errors.New("it is at or before a barrier")
	ErrOverwritten = errors.New("it is out of the window; use a larger ring, or predict less far")
	ErrMissing     = errors.New("it was not saved")
)

// SnapshotOptions say how a game's state, kept as an S, is saved and loaded.
type SnapshotOptions[S any] struct {
	Size int                 // at least 2; 0 means 32
	New  func() S            // makes each slot, once; if it is nil, slots start as zero
	Save func(slot *S) error // copies the game's state into a slot
	Load func(slot *S) error // copies a slot into the game's state
}

// Snapshots is a ring of a game's recent states. A frame's snapshot is the state before that frame is simulated.
type Snapshots[S any] struct {
	options SnapshotOptions[S]
	states  []S
	frames  []int // what each slot holds

	barrier   int
	reasons   []string
	postponed int
}

// noFrame is the tag of an empty slot, and the barrier when there is none.
const noFrame = -1

// NewSnapshots returns an empty ring, with all its slots made.
func NewSnapshots[S any](options SnapshotOptions[S]) (*Snapshots[S], error) {
	size := cmp.Or(options.Size, 32)
	if size < 2 || size > MaxCapacity {
		return nil, fmt.Errorf("history: SnapshotOptions.Size %d is outside 2..%d", size, MaxCapacity)
	}
	if options.Save == nil || options.Load == nil {
		return nil, errors.New("history: SnapshotOptions lacks Save or Load; give both")
	}
	s := &Snapshots[S]{options: options, states: make([]S, size), frames: make([]int, size)}
	if options.New != nil {
		for i := range s.states {
			s.states[i] = options.New()
		}
	}
	s.Clear()
	return s, nil
}

// Save stores the game's state as a frame's. If the game cannot, the slot holds neither that frame nor its old one.
func (s *Snapshots[S]) Save(frame int) error {
	if err := checkFrame(frame); err != nil {
		return err
	}
	i := frame % len(s.frames)
	s.frames[i] = noFrame
	if err := s.options.Save(&s.states[i]); err != nil {
		return fmt.Errorf("history: saving frame %d: %w", frame, err)
	}
	s.frames[i] = frame
	return nil
}

// Load takes the game back to a frame. It refuses with [ErrUnsafe], [ErrOverwritten] or [ErrMissing].
func (s *Snapshots[S]) Load(frame int) error {
	err := checkFrame(frame)
	if err != nil {
		return err
	}
	switch state := s.Peek(frame); {
	case frame <= s.barrier:
		err = fmt.Errorf("%w, %q at frame %d", ErrUnsafe, s.reasons, s.barrier)
	case state != nil:
		err = s.options.Load(state)
	case slices.Max(s.frames)-frame >= len(s.frames):
		err = ErrOverwritten
	default:
		err = ErrMissing
	}
	if err != nil {
		return fmt.Errorf("history: loading frame %d: %w", frame, err)
	}
	return nil
}

// Peek returns a frame's slot, even behind the barrier, or nil if the frame is not stored.
func (s *Snapshots[S]) Peek(frame int) *S {
	if frame < 0 || s.frames[frame%len(s.frames)] != frame {
		return nil
	}
	return &s.states[frame%len(s.frames)]
}

// Bar forbids loading this frame or any before it, because something happened that a replay
// would not repeat, such as a change of players. The barrier only rises.
func (s *Snapshots[S]) Bar(frame int, reason string) {
	if frame > s.barrier {
		s.barrier, s.reasons = frame, nil
	}
	if frame >= 0 && frame == s.barrier && !slices.Contains(s.reasons, reason) {
		s.reasons = append(s.reasons, reason)
	}
}

// Barrier returns the barrier's frame and the distinct reasons given for it, if there is one.
func (s *Snapshots[S]) Barrier() (frame int, reasons []string, ok bool) {
	return s.barrier, slices.Clone(s.reasons), s.barrier != noFrame
}

// Postpone remembers a correction that cannot be rolled back to just now. Of several, the earliest is kept.
func (s *Snapshots[S]) Postpone(frame int) { s.postponed = min(s.postponed, frame) }

// TakePostponed returns the postponed correction, if there is one, and forgets it.
func (s *Snapshots[S]) TakePostponed() (frame int, ok bool) {
	frame, s.postponed = s.postponed, Never
	return frame, frame != Never
}

// Clear forgets every snapshot, the barrier and the postponed correction. The slots are kept.
func (s *Snapshots[S]) Clear() {
	for i := range s.frames {
		s.frames[i] = noFrame
	}
	s.barrier, s.reasons, s.postponed = noFrame, nil, Never
}
