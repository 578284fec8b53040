package history

// An Input is what one player does in a frame.
type Input[T any] struct {
	Player int
	Value  T // as [Track.At] returns it
	Kind   Kind
}

// Known returns how well the least known input of a frame is known. A player who has
// not started makes it [Empty], and one who has ended does not count.
func (h *History[T]) Known(frame int) Kind {
	kind := Confirmed
	for _, t := range h.tracks {
		if frame < t.end {
			kind = min(kind, t.kind(frame))
		}
	}
	return kind
}

// Read appends a frame's inputs in the order of joining, leaving out players who have ended.
// Lockstep needs them [Confirmed], and rollback [Predicted]. If any is known less well
// than needed, Read appends nothing and returns false.
func (h *History[T]) Read(dst []Input[T], frame int, need Kind) ([]Input[T], bool) {
	if frame < 0 || frame > maxFrame || h.Known(frame) < max(need, Predicted) {
		return dst, false
	}
	for _, t := range h.tracks {
		if frame < t.end {
			value, kind := t.At(frame)
			dst = append(dst, Input[T]{t.player, value, kind})
		}
	}
	h.read = max(h.read, frame+1)
	return dst, true
}

// Blockers appends the players who keep [History.Read] from a frame, in the order of joining.
func (h *History[T]) Blockers(dst []int, frame int, need Kind) []int {
	for _, t := range h.tracks {
		if frame < t.end && t.kind(frame) < max(need, Predicted) {
			dst = append(dst, t.player)
		}
	}
	return dst
}

// Frontier returns the frame below which all input is real: the lowest confirmed frame
// of the players who still owe some, or else the highest end. With no players it is 0.
func (h *History[T]) Frontier() int {
	owing, ended := Never, 0
	for _, t := range h.tracks {
		if t.confirmed < t.end {
			owing = min(owing, t.confirmed)
		} else {
			ended = max(ended, t.end)
		}
	}
	if owing == Never {
		return ended
	}
	return owing
}
