package msm

import (
	"context"

	"github.com/consensys/gnark-crypto/ecc/bn254/fr"
)

// Values is a list of scalars that are mostly zero, tiny or repeated, as a witness is. It starts empty.
type Values struct {
	classes  []int32      // for each value, its place in distinct
	distinct []fr.Element // zero is the first
	slots    []int32      // an open-addressed set of the other places
}

// Append adds values to the end of the list.
func (v *Values) Append(values []fr.Element) {
	if v.distinct == nil {
		v.distinct, v.slots = make([]fr.Element, 1), make([]int32, 1<<10)
	}
	start := len(v.classes)
	v.classes = append(v.classes, make([]int32, len(values))...)
	for i := range values {
		if values[i].IsZero() {
			continue
		}
		slot := v.find(&values[i])
		if *slot == 0 {
			*slot, v.distinct = int32(len(v.distinct)), append(v.distinct, values[i])
		}
		if v.classes[start+i] = *slot; 2*len(v.distinct) > len(v.slots) {
			v.slots = make([]int32, 4*len(v.slots))
			for class := 1; class < len(v.distinct); class++ {
				*v.find(&v.distinct[class]) = int32(class)
			}
		}
	}
}

// find returns a value's slot, or the empty one for it. Montgomery form scatters even small values, so a limb is hash enough.
func (v *Values) find(value *fr.Element) *int32 {
	for at := value[1]; ; at++ {
		if slot := &v.slots[at&uint64(len(v.slots)-1)]; *slot == 0 || v.distinct[*slot].Equal(value) {
			return slot
		}
	}
}

// SumOf returns Σ values[picks[i]]·points[i]. Points that share a value are added up first, for one
// addition each, so that only distinct values are multiplied.
func (g *Group[P]) SumOf(ctx context.Context, points []P, picks []uint32, values *Values) (P, error) {
	keys, renamed := make([]int32, len(picks)), make([]int32, len(values.distinct))
	scalars := make([]fr.Element, 1, len(values.distinct)+1)
	for i, at := range picks {
		class := values.classes[at]
		if renamed[class] == 0 && class != 0 {
			renamed[class], scalars = int32(len(scalars)), append(scalars, values.distinct[class])
		}
		keys[i] = renamed[class]
	}
	return g.Sum(ctx, g.collect(ctx, points, keys, len(scalars)-1), scalars)
}
