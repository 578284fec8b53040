// Package checksum sums a state quickly, for peers to compare. It is no defence against
// someone who looks for a collision; the state hash is.
package checksum

import (
	"reflect"
	"unsafe"

	"github.com/tickproof/tickproof/internal/plan"
)

// A Summer sums the states of one game. It reads values and not bytes, so neither padding
// nor the architecture shows, and it leaves out what the state hash does: inputs and a pool's empty slots.
type Summer struct {
	words []uintptr    // where the 32-bit leaves are, which are most, and are taken eight at a time
	fixed []*plan.Leaf // the rest outside pools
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
			if kind := l.Type.Kind(); kind == reflect.Int32 || kind == reflect.Uint32 {
				s.words = append(s.words, l.Offset)
			} else {
				s.fixed = append(s.fixed, l)
			}
		case l.Entity < 0: // a pool's length comes before its slots
			s.fixed, s.pools = append(s.fixed, l), append(s.pools, pool{length: l})
		default:
			last := &s.pools[len(s.pools)-1]
			if last.slots = append(last.slots, l); l.Entity == 0 {
				last.width++
			}
		}
	}
	for len(s.words)%8 != 0 {
		s.words = append(s.words, s.words[0])
	}
	return s
}

// Sum returns a state's checksum.
func (s *Summer) Sum(state unsafe.Pointer) uint64 {
	pair := func(low, high uintptr) uint64 {
		return uint64(*(*uint32)(unsafe.Add(state, high)))<<32 | uint64(*(*uint32)(unsafe.Add(state, low)))
	}
	var a, b, c, d uint64 // four sums, which a processor works on side by side
	for w := s.words; len(w) >= 8; w = w[8:] {
		a, b, c, d = mix(a, pair(w[0], w[1])), mix(b, pair(w[2], w[3])), mix(c, pair(w[4], w[5])), mix(d, pair(w[6], w[7]))
	}
	sum := mix(mix(mix(mix(multiplier, a), b), c), d)
	sum = mixLeaves(sum, s.fixed, state)
	for _, p := range s.pools {
		sum = mixLeaves(sum, p.slots[:int(p.length.Get(state))*p.width], state)
	}
	return sum
}

func mixLeaves(sum uint64, leaves []*plan.Leaf, state unsafe.Pointer) uint64 {
	for _, l := range leaves {
		sum = mix(sum, uint64(l.Get(state)))
	}
	return sum
}

// multiplier is odd, and is 2^64 over the golden ratio.
const multiplier = 0x9e3779b97f4a7c15

// mix takes in a value by steps that can be undone, so a difference that has come in does not fade.
func mix(sum, value uint64) uint64 {
	sum = (sum ^ value) * multiplier
	return sum ^ sum>>32
}
