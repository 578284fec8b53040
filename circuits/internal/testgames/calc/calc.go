// Package calc is ordinary Go of every sort that the compiler takes, for its tests.
// Each exported function is a system that computes an Out from an In.
package calc

import "github.com/tickproof/tickproof/world"

// In has a number of every width, and two with narrow ranges.
type In struct {
	I8    int8
	U8    uint8
	I16   int16
	U16   uint16
	I32   int32
	U32   uint32
	I64   int64
	P, Q  bool
	Small int32 `range:"-5..20"`
	Tiny  uint8 `range:"0..2"`
}

// Out lasts from tick to tick, and takes any value.
type Out struct {
	V [6]int64 `range:"-9223372036854775808..9223372036854775807"`
}

// State has one player, who computes.
type State struct {
	Players [1]struct {
		In
		Out
	}
	Round world.Round
	Fixed Fixed
}

// Fixed is a constant.
type Fixed struct{ Limit int32 }

// Game returns the game whose tick is the given steps.
func Game(steps ...world.Step) *world.Game[State, struct{}, In] {
	return &world.Game[State, struct{}, In]{Name: "calc", Tick: steps}
}
