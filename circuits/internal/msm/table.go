package msm

import (
	"context"

	"github.com/consensys/gnark-crypto/ecc/bn254/fr"

	"github.com/tickproof/tickproof/circuits/internal/parallel"
)

// batch is how many additions share an inversion. Their points fit a core's own cache.
const batch = 1024

// A Table holds the generator times every digit in every window, so that any multiple of the
// generator is one addition a window and no doubling.
type Table[P comparable] struct {
	group *Group[P]
	width int
	rows  [][]P // rows[w][d] is the generator times d·2^(w·width)
}

// Table returns the table that is quickest for about count multiples in all.
func (g *Group[P]) Table(ctx context.Context, count int) (*Table[P], error) {
	t := &Table[P]{group: g, width: bestWidth(count, fr.Bits, 2)}
	unit := g.generator
	for range windows(fr.Bits, t.width) {
		row := make([]P, 1<<(t.width-1)+1)
		row[1] = unit
		t.rows = append(t.rows, row)
		for range t.width {
			g.add(&unit, &unit, &unit)
		}
	}
	return t, parallel.Blocks(ctx, len(t.rows), 1, func(w, _ int) { t.fill(t.rows[w]) })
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
	points := make([]P, len(scalars))
	err := parallel.Blocks(ctx, len(scalars), 8*batch, func(from, to int) {
		size := min(batch, to-from)
		numbers, terms := make([]number, size), make([]P, size)
		defer clear(numbers)
		for at := from; at < to; at += size {
			sums := points[at:min(at+size, to)]
			for i := range sums {
				numbers[i] = scalars[at+i].Bits()
			}
			for w, row := range t.rows {
				// Fetching in a loop of its own lets the cache misses overlap.
				for i := range sums {
					d := digit(&numbers[i], w, t.width)
					terms[i] = row[max(d, -d)]
				}
				for i := range sums {
					if digit(&numbers[i], w, t.width) < 0 {
						t.group.negate(&terms[i], &terms[i])
					}
				}
				t.group.addAll(sums, terms)
			}
		}
		advance(to - from)
	})
	return points, err
}
