// Package checksum sums a state quickly, for peers to compare. It is no defence against
// someone who looks for a collision; the state hash is.
package checksum

import (
	"unsafe"

	"github.com/tickproof/tickproof/internal/plan"
)

// A Summer sums the states of one game. It reads values and not bytes, so neither padding
// nor the architecture shows, and it leaves out what the state hash does: inputs and a pool's empty slots.
type Summer struct {
	fixed []*plan.Leaf
	pools []pool
}

type pool struct {
	length *plan.Leaf
	slots  []*plan.Leaf // of each slot in turn
	width  int          // leaves in a slot
}

// New returns the summer of a plan's states.
func New(p *plan.Plan) *Summer {
	s := &Summer{}
	for i := range p.Leaves {
		switch l := &p.Leaves[i]; {
		case l.Role == plan.Input:
		case l.Kind == nil || !l.Kind.Pool:
			s.fixed = append(s.fixed, l)
		case l.Entity < 0: // a pool's length comes before its slots
			s.fixed, s.pools = append(s.fixed, l), append(s.pools, pool{length: l})
		default:
			last := &s.pools[len(s.pools)-1]
			if last.slots = append(last.slots, l); l.Entity == 0 {
				last.width++
			}
		}
	}
	return s
}

// Sum returns a state's checksum.
func (s *Summer) Sum(state unsafe.Pointer) uint64 {
	sum := mix(multiplier, s.fixed, state)
	for _, p := range s.pools {
		sum = mix(sum, p.slots[:int(p.length.Get(state))*p.width], state)
	}
	return sum
}

// multiplier is odd, and is 2^64 over the golden ratio.
const multiplier = 0x9e3779b97f4a7c15

// mix takes in each value by a step that can be undone, so states that differ in one value never have one sum.
func mix(sum uint64, leaves []*plan.Leaf, state unsafe.Pointer) uint64 {
	for _, l := range leaves {
		sum = (sum ^ uint64(l.Get(state))) * multiplier
		sum ^= sum >> 32
	}
	return sum
}
