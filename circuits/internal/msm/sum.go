package msm

import (
	"context"
	"math/bits"
	"sync"

	"github.com/consensys/gnark-crypto/ecc/bn254/fr"

	"github.com/tickproof/tickproof/circuits/internal/huge"
	"github.com/tickproof/tickproof/circuits/internal/parallel"
	"github.com/tickproof/tickproof/circuits/internal/quad"
)

// Sum returns Σ scalars[i]·points[i], by Pippenger's method: in each window of the scalars, it adds up
// the points that share a digit. Zeros cost nothing, and short scalars and their opposites cost less.
func (g *Group[P]) Sum(ctx context.Context, points []P, scalars []fr.Element) (sum P, err error) {
	width := sumWidth(scalars)
	digits, err := g.recode(ctx, points, scalars, width)
	if err != nil {
		return sum, err
	}
	byBit, share := make([]P, len(digits)*width), parallel.WithLimit(ctx, max(parallel.Cores(ctx)/len(digits), 1))
	spare := sync.Pool{New: func() any { return new([]quad.Pick) }}
	if err := parallel.Blocks(ctx, len(digits), 1, func(window, _ int) {
		picks := spare.Get().(*[]quad.Pick)
		defer spare.Put(picks)
		var ends []int32
		if *picks, ends = sortPicks(*picks, digits[window], 1<<(width-1)); int(ends[0]) < len(*picks) {
			g.sumByBit(share, byBit[window*width:][:width], g.merge(share, points, *picks, ends))
		}
	}); err != nil {
		return sum, err
	}
	for bit := len(byBit) - 1; bit >= 0; bit-- {
		g.add(&sum, &sum, &sum)
		g.add(&sum, &sum, &byBit[bit])
	}
	return sum, nil
}

// The widths of a digit that Sum may use.
const narrowest, widest = 4, 16

// sumWidth returns the width of a digit that takes the least work, going by a sample of the scalars.
func sumWidth(scalars []fr.Element) int {
	const bucketCost = 3 // in additions
	step, total, longest := len(scalars)/256+1, 0, 0
	for i := 0; i < len(scalars); i += step {
		length := signed(&scalars[i]).length
		total, longest = total+step*length, max(longest, length)
	}
	cost := func(width int) int { return total/width + (longest/width+1)*bucketCost<<(width-1) }
	best := narrowest
	for width := best; width <= widest; width++ {
		if cost(width) < cost(best) {
			best = width
		}
	}
	return best
}

// recode returns the scalars' digits by window, from −2^(width−1) up to but not including 2^(width−1).
// A point at infinity gets zeros.
func (g *Group[P]) recode(ctx context.Context, points []P, scalars []fr.Element, width int) ([][]int16, error) {
	digits, all := make([][]int16, windows(width)), huge.Make[int16](windows(width)*len(scalars))
	for window := range digits {
		digits[window] = all[window*len(scalars):][:len(scalars)]
	}
	var infinity P
	return digits, parallel.Blocks(ctx, len(scalars), batch, func(from, to int) {
		var sizes [fr.Limbs + 1][batch]uint64
		var signs, carries [batch]int // a sign is 0 or −1
		for i := range to - from {
			if points[from+i] != infinity {
				h := signed(&scalars[from+i])
				sizes[0][i], sizes[1][i], sizes[2][i], sizes[3][i] = h.size[0], h.size[1], h.size[2], h.size[3]
				sign := 0
				if h.negative {
					sign = -1
				}
				signs[i] = sign
			}
		}
		for window, row := range digits {
			low, high, shift := &sizes[window*width/64], &sizes[window*width/64+1], window*width&63
			base, row := 1<<width, row[from:to]
			for i := range row {
				d := int(low[i]>>shift|high[i]<<1<<(63-shift))&(base-1) + carries[i]
				over := (base>>1 - signs[i] - 1 - d) >> 63 // −1 if the digit must borrow from the next
				row[i], carries[i] = int16((d-base&over)^signs[i]-signs[i]), -over
			}
		}
	})
}

// sumByBit sets each sum to that of the buckets whose index has that bit, for two additions a bucket: it lays them
// out in a grid, and adds up each row and each column. The last bucket's index is a power of two.
func (g *Group[P]) sumByBit(ctx context.Context, sums, buckets []P) {
	top := bits.Len(uint(len(buckets))) - 1
	sums[top], buckets = buckets[1<<top], buckets[:1<<top]
	var points []P
	var bitOf []int32
	keys := make([]int32, len(buckets))
	for _, span := range [][2]int{{0, top / 2}, {top / 2, top}} {
		mask := 1<<(span[1]-span[0]) - 1
		for i := range keys {
			keys[i] = int32(i >> span[0] & mask)
		}
		for index, line := range g.collect(ctx, buckets, keys, mask) {
			for rest := uint(index << span[0]); rest != 0; rest &= rest - 1 {
				points, bitOf = append(points, line), append(bitOf, int32(1+bits.TrailingZeros(rest)))
			}
		}
	}
	copy(sums, g.collect(ctx, points, bitOf, top)[1:])
}
