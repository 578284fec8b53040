package netplay

import (
	"github.com/tickproof/tickproof/netplay/history"
)

// window is how many frames past the sealed ones are simulated in one go. It covers the lookahead.
const window = MaxLookahead + 4

// A timeline simulates a record's rows, and predicts the rest. It seals a frame once it has
// simulated it on final input, and only sealed frames are ever compared with another member's.
type timeline[S any] struct {
	game   *Game[S]
	record *record
	inputs *history.History[packed]
	tracks []*history.Track[packed]
	ring   *history.Snapshots[S] // the state before each frame that was not final; nil if nothing is predicted
	row    []int64

	state S
	frame int
	over  bool // at the last sealed frame
	seals[S]

	rollbacks, replayed int
}

func newTimeline[S any](game *Game[S], r *record, id [32]byte, lookahead int) (t *timeline[S], err error) {
	t = &timeline[S]{game: game, record: r, row: r.newRow(), state: game.Clone(game.Start)}
	t.inputs, err = history.New(history.Options[packed]{
		Capacity: 2 * window,
		Equal:    func(a, b packed) bool { return a == b },
		Predict:  t.predict,
	})
	if err != nil {
		return nil, err
	}
	t.tracks = make([]*history.Track[packed], r.Players)
	for seat := range t.tracks {
		if t.tracks[seat], err = t.inputs.Add(seat, 0); err != nil {
			return nil, err
		}
	}
	t.startSeals(id)
	if lookahead > 0 {
		t.ring, err = history.NewSnapshots(history.SnapshotOptions[S]{
			Size: lookahead + 1,
			New:  func() S { return game.Clone(game.Start) },
			Save: func(slot *S) error { game.Restore(*slot, t.state); return nil },
			Load: func(slot *S) error { game.Restore(t.state, *slot); return nil },
		})
	}
	return t, err
}

// predict guesses that a player keeps to its last input, and follows the rule for one who is dropped.
func (t *timeline[S]) predict(seat, frame int, last *packed) (input packed, ok bool) {
	if input = t.record.idle; last != nil {
		input = *last
	}
	if frame >= t.record.missing[seat] {
		copy(input[:], t.record.fill(input[:t.record.Width]))
	}
	return input, true
}

// retract takes back a player's input from a frame on, which is not final yet.
func (t *timeline[S]) retract(seat, frame int) {
	_ = t.tracks[seat].Retract(frame) // the history holds every frame that is not sealed
}

// advance brings the state to a frame, or to the end of the round, with what the record now has.
// The frame may be at most the lookahead past the final rows.
func (t *timeline[S]) advance(target int) error {
	for again := true; again && !t.over; again = t.frame < target {
		stop := min(target, t.sealed()+window)
		t.feed(max(stop, t.frame))
		dirty, _ := t.inputs.TakeDirty()
		if err := t.rewind(min(dirty, stop)); err != nil {
			return err
		}
		if dirty != history.Never {
			t.inputs.Discard(dirty)
		}
		t.sealPredicted()
		t.inputs.Predict(stop)
		for final := t.record.rows.len(); t.frame < stop && !t.over; {
			if err := t.step(t.frame < final); err != nil {
				return err
			}
		}
	}
	return nil
}

// feed gives the history the record's known input below a frame.
func (t *timeline[S]) feed(limit int) {
	t.inputs.Hold(t.sealed())
	for seat, track := range t.tracks {
		for frame, known := track.Confirmed(), min(limit, t.record.known(seat)); frame < known; frame++ {
			var input packed
			copy(input[:], t.record.input(seat, frame))
			track.Put(frame, input)
		}
	}
}

// rewind rolls back to a frame, if the state is past it.
func (t *timeline[S]) rewind(frame int) error {
	if frame >= t.frame {
		return nil
	}
	t.rollbacks, t.replayed, t.frame = t.rollbacks+1, t.replayed+t.frame-frame, frame
	return t.ring.Load(frame)
}

// sealPredicted seals the frames whose predictions have come true.
func (t *timeline[S]) sealPredicted() {
	for final := min(t.frame, t.record.rows.len()); t.sealed() < final && !t.over; {
		state := t.state
		if t.sealed()+1 < t.frame {
			state = *t.ring.Peek(t.sealed() + 1)
		}
		if t.seal(state); t.over {
			t.frame = t.sealed() // the state is that of the end, as nothing steps one that is over
		}
	}
}

func (t *timeline[S]) step(final bool) error {
	if !final {
		if err := t.ring.Save(t.frame); err != nil {
			return err
		}
	}
	// Frames go on past an end that is only predicted, or a false hint of one would hold back this player's input.
	if !t.game.Over(t.state) {
		for seat, track := range t.tracks {
			input, _ := track.At(t.frame)
			t.record.Unpack(t.row[seat*len(t.game.Input):], input[:])
		}
		t.game.Step(t.state, t.row)
	}
	if t.frame++; final {
		t.seal(t.state)
	}
	return nil
}
