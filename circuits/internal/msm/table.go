package msm

import (
	"context"
	"runtime"

	"github.com/consensys/gnark-crypto/ecc/bn254/fr"

	"github.com/tickproof/tickproof/circuits/internal/huge"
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
	t := &Table[P]{group: g, width: bestWidth(count)}
	unit := g.generator
	for range windows(t.width) {
		row := huge.Make[P](1<<(t.width-1) + 1)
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
	points := huge.Make[P](len(scalars))
	// A core takes many scalars through one row before the next, so that the row stays in cache.
	share := min(32*batch, len(scalars)/runtime.GOMAXPROCS(0)+1)
	err := parallel.Blocks(ctx, len(scalars), share, func(from, to int) {
		numbers, terms := make([]number, to-from), make([]P, min(batch, share))
		defer clear(numbers)
		for i := range numbers {
			numbers[i] = scalars[from+i].Bits()
		}
		for w := 0; w < len(t.rows) && ctx.Err() == nil; w++ {
			for at := 0; at < len(numbers); at += batch {
				some := numbers[at:min(at+batch, len(numbers))]
				t.fetch(terms, some, w)
				t.group.addAll(points[from+at:][:len(some)], terms)
			}
		}
		advance(to - from)
	})
	return points, err
}

// fetch sets each term to the point for its number's digit in a window.
func (t *Table[P]) fetch(terms []P, numbers []number, window int) {
	// Signs are random, so they are noted without a branch, and cache misses overlap.
	var negative [batch]int16
	negatives := 0
	for i := range numbers {
		d := digit(&numbers[i], window, t.width)
		sign := d >> 63
		terms[i] = t.rows[window][(d^sign)-sign]
		negative[negatives] = int16(i)
		negatives -= sign
	}
	for _, i := range negative[:negatives] {
		t.group.negate(&terms[i], &terms[i])
	}
}
