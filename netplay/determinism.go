package netplay

import (
	"fmt"
	"slices"
)

// checkDepth is how many ticks [CheckDeterminism] rolls back.
const checkDepth = 8

// A DeterminismError says that a game did not reach the same state when it was rolled back and given the same input.
type DeterminismError struct {
	Frame     int // the first whose state differs, after that many rows
	From      int // the frame of the snapshot
	Want, Got uint64
}

func (e *DeterminismError) Error() string {
	if e.Frame == e.From {
		return fmt.Sprintf("frame %d: a copy of the state has the hash %016x, not %016x; have Clone and Restore copy all of it", e.Frame, e.Got, e.Want)
	}
	return fmt.Sprintf("frame %d: replayed from frame %d, the state has the hash %016x, not %016x; "+
		"have Clone and Restore copy all that Step uses, and keep clocks, map order and globals out of Step", e.Frame, e.From, e.Got, e.Want)
}

// CheckDeterminism plays some rows, or as many as the round takes. Then it plays them again, and on
// every frame runs ahead, both on the true input and on a wrong guess, and rolls back. It returns a
// [*DeterminismError] for the first state that differs. State that the snapshots and the hash
// both leave out is found too, once it affects anything that is hashed.
func CheckDeterminism[S any](game Game[S], rows [][]int64) error {
	if err := game.check(); err != nil {
		return err
	}
	state, hashes := game.Clone(game.Start), []uint64{game.Hash(game.Start)}
	for frame, row := range rows {
		if len(row) != len(rows[0]) || len(row) < len(game.Input)*max(game.Seats, 1) {
			return fmt.Errorf("netplay: row %d has %d values; want %d for each seat", frame, len(row), len(game.Input))
		}
		if game.Over(state) {
			rows = rows[:frame]
			break
		}
		game.Step(state, slices.Clone(row))
		hashes = append(hashes, game.Hash(state))
	}
	state = game.Clone(game.Start)
	snapshot := game.Clone(game.Start)
	// replay goes back to the snapshot, and on for some ticks.
	replay := func(from, ticks int) error {
		game.Restore(state, snapshot)
		for frame := from; ; frame++ {
			if got := game.Hash(state); got != hashes[frame] {
				return &DeterminismError{Frame: frame, From: from, Want: hashes[frame], Got: got}
			}
			if frame == min(from+ticks, len(rows)) {
				return nil
			}
			game.Step(state, slices.Clone(rows[frame]))
		}
	}
	for frame := range rows {
		game.Restore(snapshot, state)
		if err := replay(frame, checkDepth); err != nil {
			return err
		}
		game.Restore(state, snapshot)
		for i := 0; i < checkDepth && !game.Over(state); i++ {
			game.Step(state, slices.Clone(rows[(frame+len(rows)/2+i)%len(rows)]))
		}
		if err := replay(frame, 1); err != nil {
			return err
		}
	}
	return nil
}
