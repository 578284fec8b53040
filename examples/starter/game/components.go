package game

// The board has Side by Side tiles, each at most MaxHeight high.
const (
	Side      = 4
	MaxHeight = 3
)

// The opcodes of a command. Its Entity is the number of one of the player's own units.
const (
	Wait  = iota
	Move  // step toward the target
	Raise // raise the tile that such a step would reach, or the unit's own if that is the target
)

// Owner says whose a unit is. Its fields have no range, so they are
// constants: start sets them, and no system may change them.
type Owner struct{ Seat, Number int32 }

// Order is what a unit does this turn. A world.On names it, which
// makes it an event: it is zero between turns, and needs no ranges.
type Order struct {
	Opcode uint8
	X, Y   int32 // the unit's tile, or one beside it
}

// Board is the height of each tile, by row and column. What changes in play needs a range.
type Board struct {
	Heights [Side][Side]int32 `range:"0..3"`
}

// Clock is the length of a round.
type Clock struct{ Turns int32 }
