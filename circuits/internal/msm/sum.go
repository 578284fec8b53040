package msm

import (
	"context"
	"math"
	"math/bits"

	"github.com/consensys/gnark-crypto/ecc"
	"github.com/consensys/gnark-crypto/ecc/bn254/fr"

	"github.com/tickproof/tickproof/circuits/internal/parallel"
)

// maxTasks is the most that gnark-crypto takes.
const maxTasks = 1024

// Sum returns Σ scalars[i]·points[i]. It is for scalars that are full-size or zero.
//
// gnark-crypto cannot be interrupted. So when ctx is done Sum returns at once, and leaves it to
// finish alone, still reading the points and scalars.
func (g *Group[P]) Sum(ctx context.Context, points []P, scalars []fr.Element) (none P, err error) {
	if ctx.Err() != nil || len(points)+len(scalars) == 0 {
		return none, ctx.Err()
	}
	sum, done := new(P), make(chan error, 1)
	go func() {
		_, err := g.multiExp(sum, points, scalars, ecc.MultiExpConfig{NbTasks: min(parallel.Limit(ctx), maxTasks)})
		done <- err
	}()
	select {
	case err := <-done:
		return *sum, err
	case <-ctx.Done():
		return none, ctx.Err()
	}
}

// SumOf returns Σ values[picks[i]]·points[i]. It is for a witness, whose values are mostly zero,
// tiny or repeated. Zeros cost nothing. Points that share a value are added up first, for one
// addition each, so that only distinct values are multiplied. Those that are short, or the
// opposite of short, are multiplied apart from the others, in windows that suit their number.
func (g *Group[P]) SumOf(ctx context.Context, points []P, picks []uint32, values []fr.Element) (sum P, err error) {
	distinct, members := classify(picks, values)
	merged, err := g.merge(ctx, points, members, len(distinct))
	if err != nil {
		return sum, err
	}

	short := 0 // those come first
	for i := range distinct {
		var opposite fr.Element
		if isShort(opposite.Neg(&distinct[i])) {
			distinct[i] = opposite
			g.negate(&merged[i], &merged[i])
		} else if !isShort(&distinct[i]) {
			continue
		}
		distinct[i], distinct[short] = distinct[short], distinct[i]
		merged[i], merged[short] = merged[short], merged[i]
		short++
	}
	if sum, err = g.Sum(ctx, merged[:short], distinct[:short]); err != nil {
		return sum, err
	}
	long, err := g.Sum(ctx, merged[short:], distinct[short:])
	return *g.add(&sum, &sum, &long), err
}

func isShort(e *fr.Element) bool {
	n := e.Bits()
	return n[2]|n[3] == 0
}

// A member is a point, and which of the distinct values it is multiplied by.
type member struct{ class, point int32 }

// classify returns the distinct values other than zero, and their members in order of class.
func classify(picks []uint32, values []fr.Element) (distinct []fr.Element, members []member) {
	// An open-addressed set of classes, counted from 1. Values are in Montgomery form, which
	// scatters even small ones, so a limb is hash enough.
	slots := make([]int32, 2<<bits.Len(uint(len(picks))))
	mask := uint64(len(slots) - 1)
	found := make([]member, 0, len(picks))
	var counts []int32
	for i, at := range picks {
		value := &values[at]
		if value.IsZero() {
			continue
		}
		slot := value[1] & mask
		for slots[slot] != 0 && !distinct[slots[slot]-1].Equal(value) {
			slot = (slot + 1) & mask
		}
		if slots[slot] == 0 {
			distinct, counts = append(distinct, *value), append(counts, 0)
			slots[slot] = int32(len(distinct))
		}
		class := slots[slot] - 1
		found = append(found, member{class, int32(i)})
		counts[class]++
	}

	next, start := counts, int32(0)
	for class, count := range counts {
		next[class], start = start, start+count
	}
	members = make([]member, len(found))
	for _, m := range found {
		members[next[m.class]] = m
		next[m.class]++
	}
	return distinct, members
}

// merge returns the sum of each class's points.
//
// It cuts the members into lanes of equal length, and walks all lanes in step with a running sum
// in each. So every step is a full batch of additions, however unequal the classes are.
func (g *Group[P]) merge(ctx context.Context, points []P, members []member, classes int) ([]P, error) {
	// A step costs an inversion and so does a lane, which makes a square the best shape.
	steps := max(int(math.Sqrt(float64(len(members))))+1, len(members)/batch+1)
	lanes := (len(members) + steps - 1) / steps
	merged := make([]P, classes)
	sums, terms, class := make([]P, lanes), make([]P, lanes), make([]int32, lanes)
	for lane := range class {
		class[lane] = members[lane*steps].class
	}
	var infinity P
	for step := range steps {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		live := (len(members) - step + steps - 1) / steps // the last lane may be short
		for lane := range live {
			terms[lane] = points[members[lane*steps+step].point]
		}
		for lane := range live {
			// A class ends inside at most one lane, so this overwrites nothing.
			if c := members[lane*steps+step].class; c != class[lane] {
				merged[class[lane]], sums[lane], class[lane] = sums[lane], infinity, c
			}
		}
		g.addAll(sums[:live], terms)
	}
	for lane, c := range class {
		g.add(&merged[c], &merged[c], &sums[lane])
	}
	return merged, nil
}
