package world

// An ID names an entity of an array. They count from 1 in the order of the state,
// so players come first. An entity of a pool has the ID None.
type ID int32

// None is no entity.
const None ID = 0

// Seat returns the ID of player i, counted from 0.
func Seat(i int) ID { return ID(i + 1) }

// Other marks a struct as a view of a second entity. The struct's further fields
// are components, pointers where the system writes. A system that takes a view runs
// once for every other entity of an array that has them all, in order of ID.
type Other struct{ ID ID }

// Bundle marks a struct as a set of fields that others may embed. Embedded in a kind, its fields
// are that kind's components; embedded in a state, they are that state's kinds and resources.
// A struct that embeds a bundle is one too. This is how one game extends another.
type Bundle struct{}

// Fate is what a system over a pool may return.
type Fate bool

// The fates.
const (
	Keep   Fate = false
	Remove Fate = true // at once: no further system sees the entity
)

// An Entity is one entity of a round in play.
type Entity struct {
	ID     ID     // None in a pool
	Kind   string // the state's field that holds it
	Index  int    // its place there; for a player, the seat
	Player bool   // if not, only systems move it: it is an NPC or a thing
}
