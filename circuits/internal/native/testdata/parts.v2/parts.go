// Package parts is a library whose folder is not its name.
package parts

import "github.com/tickproof/tickproof/world"

// Tally is a generic component.
type Tally[T any] struct {
	N int32 `range:"0..1000000"`
}

// Mark is a type argument.
type Mark struct{}

// Bell is an event whose field no other package can name.
type Bell struct{ rung bool }

// Ring raises the bell on every third tick.
func Ring(b *Bell, r world.Round) { b.rung = r.Tick%3 == 0 }

// Count adds one.
func Count(t *Tally[Mark]) { t.N++ }

type secret struct{ On bool }

func hidden(r *world.Round) { r.Over = true }

// What a generated tick in another package cannot name.
var (
	HiddenSystem world.Step = hidden
	HiddenEvent             = world.On[secret]()
)

// Secret lets another package hold the unexported type.
type Secret = secret

// Sealed is a kind with an unexported component.
type Sealed struct{ tally Tally[Mark] }
