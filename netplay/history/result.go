package history

import "fmt"

// A Kind says how well an input is known. The later kinds are the better.
type Kind uint8

// The kinds.
const (
	Empty     Kind = iota // not at all
	Predicted             // by a guess
	Confirmed             // it is the real one
)

func (k Kind) String() string { return name(k, "empty", "predicted", "confirmed") }

// A Result says what became of a write.
type Result uint8

// The results. Only the first three are [Result.Accepted]; the rest change nothing.
const (
	Added     Result = iota // the slot was empty
	Duplicate               // the same value was there, or a guess met real input
	Corrected               // it replaced another prediction, and the frame is dirty
	Conflict                // other real input was there, and stays
	Stale                   // before the player's start
	Inactive                // at or after the player's end
	Evicted                 // no longer stored, so it cannot be compared
	Future                  // too far ahead for now
)

// Accepted reports whether the history now has the value, or real input in place of a guess.
func (r Result) Accepted() bool { return r <= Corrected }

func (r Result) String() string {
	return name(r, "added", "duplicate", "corrected", "conflict", "stale", "inactive", "evicted", "future")
}

// A ConflictError says that a player gave two different inputs for one frame.
type ConflictError struct{ Player, Frame int }

func (e *ConflictError) Error() string {
	return fmt.Sprintf("player %d gave two different inputs for frame %d", e.Player, e.Frame)
}

func name[N ~uint8](n N, names ...string) string {
	if int(n) < len(names) {
		return names[n]
	}
	return fmt.Sprint(uint8(n))
}
