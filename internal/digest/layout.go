// Package digest is the shape of the hashes that a proof speaks of. It is written for any
// kind of word, so that the ledger and the circuit follow the same code.
package digest

import (
	"math/bits"

	"github.com/tickproof/tickproof/world"
)

// WordBits is how much is packed into a word. It leaves headroom in BN254's field and in a felt.
const WordBits = 248

// A Digit is a field's place in a word, where it stands as its value less its minimum.
type Digit struct {
	Field       int // an index into the fields that were laid out
	Shift, Bits int
}

// A Layout lists the digits of each word.
type Layout [][]Digit

// Bits returns the width of a field's digit.
func Bits(f world.Field) int { return bits.Len64(uint64(f.Max) - uint64(f.Min)) }

// Lay packs the chosen fields into words, in order and from the low end. No digit spans two words.
func Lay(fields []world.Field, chosen func(world.Field) bool) (layout Layout) {
	shift := 0
	for i, f := range fields {
		width := Bits(f)
		if !chosen(f) || width == 0 {
			continue
		}
		if layout == nil || shift+width > WordBits {
			layout, shift = append(layout, nil), 0
		}
		layout[len(layout)-1] = append(layout[len(layout)-1], Digit{i, shift, width})
		shift += width
	}
	return layout
}

// Constants lays out the part of a state that never changes.
func Constants(game *world.Description) Layout {
	return Lay(game.Fields, func(f world.Field) bool { return f.Role == world.RoleConstant })
}

// Variables lays out the part of a state that changes, without the random stream.
func Variables(game *world.Description) Layout {
	return Lay(game.Fields, func(f world.Field) bool { return f.Role == world.RoleVariable })
}

// Posted lays out the part of a state that a ledger stores.
func Posted(game *world.Description) Layout {
	return Lay(game.Fields, func(f world.Field) bool { return f.Posted })
}

// PostedValues picks the posted fields' values out of a state's.
func PostedValues(game *world.Description, values []int64) []int64 {
	posted := []int64{}
	for i, value := range values {
		if game.Fields[i].Posted {
			posted = append(posted, value)
		}
	}
	return posted
}

// Inputs is how a round's inputs are packed. A tick is one word or more; if it is
// one, a whole number of ticks share a word, the earliest at the high end.
type Inputs struct {
	Fields       []world.Field // of one tick: each seat's input in turn
	Tick         Layout
	TickBits     int // the width of a tick in a shared word
	TicksPerWord int
}

// LayInputs lays out a game's inputs.
func LayInputs(game *world.Description) Inputs {
	in := Inputs{TicksPerWord: 1}
	for range game.Seats {
		in.Fields = append(in.Fields, game.Input...)
	}
	in.Tick = Lay(in.Fields, func(world.Field) bool { return true })
	if len(in.Tick) == 1 {
		last := in.Tick[0][len(in.Tick[0])-1]
		in.TickBits = last.Shift + last.Bits
		in.TicksPerWord = WordBits / in.TickBits
	}
	return in
}
