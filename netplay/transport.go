package netplay

import (
	"iter"
	"math/bits"
)

const (
	// MaxPacket is the size in bytes of the largest packet that a session sends.
	MaxPacket = 1200
	// MaxMembers is how many players, referees and spectators one session holds.
	MaxMembers = 16
)

// A Transport carries one member's packets. It may lose, repeat, reorder or
// forge them: a session authenticates what it receives and resends what is
// lost. Neither method blocks or keeps its slice.
type Transport interface {
	// Send hands a packet of at most MaxPacket bytes to each member of a set.
	// A lost packet is not an error; a transport that has stopped for good is.
	Send(to Set, packet []byte) error
	// Receive copies the next packet into a buffer of MaxPacket bytes and
	// returns its length, or 0 if none waits.
	Receive(buffer []byte) (n int)
}

// A Set is a set of members: member i is bit i.
type Set uint16

// Has reports whether the member is in the set.
func (s Set) Has(member int) bool { return s&only(member) != 0 }

// With returns the set with the member added.
func (s Set) With(member int) Set { return s | only(member) }

// Without returns the set with the member removed.
func (s Set) Without(member int) Set { return s &^ only(member) }

// All yields the members in rising order.
func (s Set) All() iter.Seq[int] {
	return func(yield func(int) bool) {
		for rest := uint16(s); rest != 0; rest &= rest - 1 {
			if !yield(bits.TrailingZeros16(rest)) {
				return
			}
		}
	}
}

// only is the set of one member, and is empty for a number that is none.
func only(member int) Set { return 1 << uint(member) }
