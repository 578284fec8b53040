package world

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"reflect"
	"unsafe"

	"github.com/tickproof/tickproof/internal/plan"
	"github.com/tickproof/tickproof/sim"
)

// RandomSetup returns a legal setup: one of the game's own, with some values changed.
// It favours the ends of their ranges. The same seed gives the same setup.
func (g *Game[S, U, I]) RandomSetup(seed uint64) (json.RawMessage, error) {
	r, err := g.check()
	if err != nil {
		return nil, err
	}
	random := rand.New(rand.NewPCG(seed, 0))
	setup, leaves := r.setupOf(random.IntN(math.MaxInt32)), setupLeaves[U]()
	share := random.Float64()
	for _, i := range random.Perm(len(leaves))[:int(math.Ceil(share*share*float64(len(leaves))))] {
		l, changed := &leaves[i], *setup
		l.Set(unsafe.Pointer(&changed), vary(random, l, l.Get(unsafe.Pointer(setup))))
		if r.setups.Check(&changed) == nil { // one value at a time, so that a strict Validate still lets some through
			*setup = changed
		}
	}
	return r.setups.Encode(setup), nil
}

func vary(random *rand.Rand, l *plan.Leaf, old int64) int64 {
	switch random.IntN(4) {
	case 0:
		return l.Min
	case 1:
		return l.Max
	case 2:
		return min(max(old+random.Int64N(5)-2, l.Min), l.Max)
	}
	return l.Min + int64(random.Uint64N(max(uint64(l.Max-l.Min), 1)))
}

func setupLeaves[U any]() []plan.Leaf {
	leaves, _ := plan.Flatten(reflect.TypeFor[U]()) // the safety check has done the same
	return leaves
}

func (m *machine[S, U, I]) SetupHash() sim.Hash {
	var values []int64
	for _, l := range setupLeaves[U]() {
		values = append(values, l.Get(unsafe.Pointer(m.setup)))
	}
	return sim.HashValues(values)
}
