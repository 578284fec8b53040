package netplay

import (
	"errors"
	"fmt"
)

// These errors stop a session, as a [*DesyncError] and an [*EquivocationError] do.
var (
	ErrAbandoned = errors.New("the round is abandoned")
	ErrEndless   = errors.New("the round is not over at its tick limit")
	ErrForgotten = errors.New("this player sent input that it no longer knows; resume with all of it as Played")
)

// A DesyncError says that this member and another reach different states from the same
// input, though each has simulated it twice. The game is not deterministic, or one of them has other rules.
type DesyncError struct {
	Frame  int // the first whose state differs, after that many rows
	Member int // the other one
	Hash   uint64
	State  any       // this member's at that frame, an S, with that Hash
	Rows   [][]int64 // the input that leads to it
}

func (e *DesyncError) Error() string {
	return fmt.Sprintf("frame %d: member %d has another state from the same input, even after a replay; "+
		"check that both run the same build of the game, and that it is deterministic", e.Frame, e.Member)
}

// An EquivocationError says that two accounts of a player's input differ. Packets are not signed,
// so it cannot be shown whether the player gave both, or the witness lies.
type EquivocationError struct {
	Seat    int // whose input it is, or -1 if that cannot be told
	Witness int // who gave the second account: the player itself, another player or the referee
	Frame   int // they differ at this frame or before it
}

func (e *EquivocationError) Error() string {
	switch e.Seat {
	case e.Witness:
		return fmt.Sprintf("by frame %d, player %d has given two different inputs for one frame; do not sign this round", e.Frame, e.Seat)
	case -1:
		return fmt.Sprintf("by frame %d, member %d has other input than this member; do not sign this round", e.Frame, e.Witness)
	}
	return fmt.Sprintf("by frame %d, member %d has other input of player %d than this member; do not sign this round", e.Frame, e.Witness, e.Seat)
}
