package history

// Put records a frame's real input. Frames may come in any order, and any number of times.
//
//	the frame has          result
//	nothing                Added
//	an equal prediction    Duplicate, and it is now confirmed
//	another prediction     Corrected, and the frame is dirty
//	equal real input       Duplicate
//	other real input       Conflict, and the first stays
func (t *Track[T]) Put(frame int, value T) Result { return t.write(frame, value, Confirmed, Never) }

// Guess records a prediction. It corrects another prediction as [Track.Put] does, and is a
// [Duplicate] of any real input. Past [Options.Lead] it is refused as [Future].
func (t *Track[T]) Guess(frame int, value T) Result { return t.write(frame, value, Predicted, Never) }

// Predict guesses the empty frames below a limit, each from the one before, and returns how far
// the track now has values without a gap, up to that limit. It stops at the player's end,
// at a full window, where the predictor refuses, and at [Options.Lead] even if real input lies beyond.
// So a caller who simulates no further never rolls back more frames than that lead.
func (t *Track[T]) Predict(limit int) int {
	frame := t.confirmed
	for ; frame < min(limit, t.end) && frame-t.confirmed < t.history.options.Lead; frame++ {
		if t.kind(frame) == Empty && !t.predict(frame) {
			break
		}
	}
	return min(frame, limit)
}

func (t *Track[T]) predict(frame int) bool {
	predict := t.history.options.Predict
	if predict == nil || t.refusal(frame, Predicted, Never) != Added {
		return false
	}
	var last *T
	if frame > t.start {
		last = &t.slot(frame - 1).value
	}
	value, ok := predict(t.player, frame, last)
	return ok && t.Guess(frame, value) == Added
}

// refusal returns why a frame cannot be written, or Added if it can. Frames from keep on must not be evicted for it.
func (t *Track[T]) refusal(frame int, kind Kind, keep int) Result {
	switch options := &t.history.options; {
	case frame < t.start:
		return Stale
	case frame >= t.end:
		return Inactive
	case frame < t.base:
		return Evicted
	case kind == Predicted && frame-t.confirmed >= options.Lead:
		return Future
	case frame-t.base >= options.Capacity && frame-options.Capacity >= min(t.spare(), keep):
		return Future
	}
	return Added
}

func (t *Track[T]) write(frame int, value T, kind Kind, keep int) Result {
	result := t.refusal(frame, kind, keep)
	if result != Added {
		return result
	}
	options, s, had := &t.history.options, t.slot(frame), t.kind(frame)
	switch {
	case had == Empty:
	case had > kind || options.Equal(s.value, value):
		result = Duplicate
	case had == Confirmed:
		return Conflict
	default:
		result, t.dirty = Corrected, min(t.dirty, frame)
	}
	if result != Duplicate || had < kind { // Equal may overlook a difference, and the record must be the real input
		options.Copy(&s.value, value)
	}
	s.frame, s.kind = frame, max(had, kind)
	t.base, t.written = max(t.base, frame-options.Capacity+1), max(t.written, frame+1)
	for t.kind(t.confirmed) == Confirmed {
		t.confirmed++
	}
	return result
}
