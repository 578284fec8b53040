// Package calc is ordinary Go of every sort that the compiler takes, for its tests.
// Each exported function is a system that computes an Out from an In.
package calc

import (
	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/world"
)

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

// Fixed is constants: a literal, and some that a circuit learns from the setup.
type Fixed struct {
	Limit int32
	Place uint8
	List  [3]int16
	Walls sim.Boxes
}

// A Setup is what the constants are made of.
type Setup struct {
	Place uint8 `range:"0..2"`
	Shift int16 `range:"-9..9"`
}

// Usual is the setup of every round.
var Usual = Setup{Place: 1, Shift: -2}

// Start sets the constants. The walls overlap, so that a loop on them can take every turn.
func Start(s *State, setup *Setup) {
	s.Fixed.Place, s.Fixed.List = setup.Place, [3]int16{setup.Shift, 300, 5 * setup.Shift}
	for i := range int32(3) {
		s.Fixed.Walls.Add(sim.Box{X: int32(setup.Shift) + 4*i, Y: i - 1, W: 12, H: 2})
	}
}

// Game returns the game whose tick is the given steps.
func Game(steps ...world.Step) *world.Game[State, Setup, In] {
	return &world.Game[State, Setup, In]{Name: "calc", Setups: []Setup{Usual}, Start: Start, Tick: steps}
}
