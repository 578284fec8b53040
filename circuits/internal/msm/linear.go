package msm

import (
	"context"
	"math/bits"
	"sync"

	"github.com/consensys/gnark-crypto/ecc/bn254/fr"
	"github.com/consensys/gnark-crypto/utils"

	"github.com/tickproof/tickproof/circuits/internal/parallel"
)

// Butterflies returns how many of them [Group.Transform] reports for so many points.
func Butterflies(points int) int { return points / 2 * bits.TrailingZeros(uint(points)) }

// Transform is the FFT of points: it makes the i'th factor·Σ rootⁱʲ·points[j]. Their number is a power of two,
// and is root's order. It tells advance, from any goroutine, how many more butterflies it has done.
func (g *Group[P]) Transform(ctx context.Context, points []P, root, factor fr.Element, advance func(int)) error {
	pairs := len(points) / 2
	powers := make([]fr.Element, pairs)
	for i, power := 0, fr.One(); i < pairs; i++ {
		powers[i] = power
		power.Mul(&power, &root)
	}
	for gap := pairs; gap > 0; gap /= 2 {
		if err := parallel.Blocks(ctx, pairs, 4*lanes, func(from, to int) {
			upper := func(pair int) int { return pair/gap*2*gap + pair%gap }
			sums, terms := make([]P, 2*(to-from)), make([]P, 2*(to-from))
			for i := range to - from {
				a, b := &points[upper(from+i)], &points[upper(from+i)+gap]
				sums[2*i], sums[2*i+1], terms[2*i] = *a, *a, *b
				g.negate(&terms[2*i+1], b)
			}
			g.addAll(sums, terms)
			m := g.multiplier()
			for i := range to - from {
				at, twiddle := upper(from+i), powers[(from+i)%gap*(pairs/gap)]
				if at < gap { // the factor rides on the first twiddle that a point meets
					twiddle.Mul(&twiddle, &factor)
				}
				points[at], points[at+gap] = sums[2*i], sums[2*i+1]
				m.multiply(&points[at+gap], &twiddle)
			}
			m.finish()
			advance(to - from)
		}); err != nil {
			return err
		}
	}
	m := g.multiplier()
	m.multiply(&points[0], &factor) // which met none
	m.finish()
	utils.BitReverse(points)
	return nil
}

// An Entry of a sparse matrix adds a point, times one of the coefficients, to a sum.
type Entry struct{ Sum, Point, Coeff uint32 }

// Combine adds a matrix times the points to the sums. The entries are in order of Sum.
func (g *Group[P]) Combine(ctx context.Context, sums, points []P, entries []Entry, coeffs []fr.Element) error {
	var lock sync.Mutex // a sum's entries may lie in several blocks
	return parallel.Blocks(ctx, len(entries), 32*lanes, func(from, to int) {
		m, products, keys := g.multiplier(), make([]P, to-from), make([]int32, to-from)
		var targets []uint32
		for i, e := range entries[from:to] {
			if i == 0 || e.Sum != targets[len(targets)-1] {
				targets = append(targets, e.Sum)
			}
			products[i], keys[i] = points[e.Point], int32(len(targets))
			m.multiply(&products[i], &coeffs[e.Coeff])
		}
		m.finish()
		merged := g.collect(parallel.WithLimit(ctx, 1), products, keys, len(targets))[1:]
		lock.Lock()
		defer lock.Unlock()
		for i, target := range targets {
			products[i] = sums[target]
		}
		g.addAll(merged, products)
		for i, target := range targets {
			sums[target] = merged[i]
		}
	})
}
