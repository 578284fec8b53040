package msm

import (
	"context"
	"slices"

	"github.com/consensys/gnark-crypto/ecc/bn254/fr"

	"github.com/tickproof/tickproof/circuits/internal/huge"
	"github.com/tickproof/tickproof/circuits/internal/parallel"
	"github.com/tickproof/tickproof/circuits/internal/quad"
)

// batch is how many additions share an inversion. Their points fit a core's own cache.
const batch = 1024

// A Table holds the generator times every digit in every window, so that any multiple of the
// generator is one addition a window and no doubling.
type Table[P comparable] struct {
	group  *Group[P]
	width  int
	points []P // a row for each window w, of the generator times d·2^(w·width) for d from 0
}

func (t *Table[P]) rowLength() int { return 1<<(t.width-1) + 1 }

// Table returns the table that is quickest for about count multiples in all.
func (g *Group[P]) Table(ctx context.Context, count int) (*Table[P], error) {
	t := &Table[P]{group: g, width: bestWidth(count)}
	t.points = huge.Make[P](windows(t.width) * t.rowLength())
	unit := g.generator
	for row := range slices.Chunk(t.points, t.rowLength()) {
		row[1] = unit
		for range t.width {
			g.add(&unit, &unit, &unit)
		}
	}
	return t, parallel.Blocks(ctx, len(t.points), t.rowLength(), func(from, to int) { t.fill(t.points[from:to]) })
}

// fill completes a row from its entry for 1, by adding the last known entry to earlier ones.
func (t *Table[P]) fill(row []P) {
	terms := make([]P, batch)
	for known := 1; known < len(row)-1; {
		n := min(known, batch)
		next := row[known+1:][:n]
		for i := range next {
			next[i], terms[i] = row[known], row[1+i]
		}
		t.group.addAll(next, terms)
		known += n
	}
}

// Multiples returns the generator times each scalar, and wipes its own copies of the scalars.
// It tells advance, from any goroutine, how many more it has done.
func (t *Table[P]) Multiples(ctx context.Context, scalars []fr.Element, advance func(int)) ([]P, error) {
	points := huge.Make[P](len(scalars))
	alone, count, rowLength := parallel.WithLimit(ctx, 1), windows(t.width), t.rowLength()
	err := parallel.Blocks(ctx, len(scalars), batch, func(from, to int) {
		picks, ends := make([]quad.Pick, 0, count*(to-from)), make([]int32, 1, 1+to-from)
		defer clear(picks[:cap(picks)])
		for i := from; i < to; i++ {
			n := scalars[i].Bits()
			for w := range count {
				if d := digit(&n, w, t.width); d != 0 {
					sign := d >> 63
					picks = append(picks, quad.Pick(2*(w*rowLength+(d^sign)-sign)-sign))
				}
			}
			ends = append(ends, int32(len(picks)))
		}
		copy(points[from:], t.group.merge(alone, t.points, picks, ends)[1:])
		advance(to - from)
	})
	return points, err
}
