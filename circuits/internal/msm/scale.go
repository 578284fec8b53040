package msm

import (
	"context"
	"math/bits"

	"github.com/consensys/gnark-crypto/ecc/bn254/fr"

	"github.com/tickproof/tickproof/circuits/internal/parallel"
)

// Scale multiplies each points[i] by first·ratioⁱ, and wipes its own copies of those scalars.
// It tells advance, from any goroutine, how many more it has done.
func (g *Group[P]) Scale(ctx context.Context, points []P, first, ratio *fr.Element, advance func(int)) error {
	return parallel.Blocks(ctx, len(points), 4*lanes, func(from, to int) {
		m, scalar := g.multiplier(), *first
		defer scalar.SetZero()
		timesPower(&scalar, ratio, from)
		for i := from; i < to; i++ {
			m.multiply(&points[i], &scalar)
			scalar.Mul(&scalar, ratio)
		}
		m.finish()
		advance(to - from)
	})
}

// timesPower multiplies z by xⁿ.
func timesPower(z, x *fr.Element, n int) {
	square := *x
	defer square.SetZero()
	for ; n > 0; n >>= 1 {
		if n&1 == 1 {
			z.Mul(z, &square)
		}
		square.Square(&square)
	}
}

const (
	lanes      = 256 // how many points are multiplied in step; their tables fit a core's own cache
	scaleWidth = 4   // of a digit
	multiples  = 1 << (scaleWidth - 1)
)

// A multiplier multiplies points in place, each by its own scalar. It walks many in step, so that
// they share their inversions. A point must be left alone until finish returns.
type multiplier[P comparable] struct {
	group  *Group[P]
	queues [10][]product[P]  // by the logarithm of the scalar's length, as a batch goes at its longest's pace
	table  [2][multiples][]P // for each half of the scalars, the lanes' points times 1, 2, ...
	sums   []P
	terms  []P
}

type product[P any] struct {
	point  *P
	halves [2]half
}

func (g *Group[P]) multiplier() *multiplier[P] { return &multiplier[P]{group: g} }

func (m *multiplier[P]) multiply(point *P, scalar *fr.Element) {
	if scalar.IsOne() {
		return
	}
	if *scalar == minusOne {
		m.group.negate(point, point)
		return
	}
	p := product[P]{point, split(scalar)}
	queue := &m.queues[bits.Len(uint(p.halves[0].length+p.halves[1].length))]
	if *queue == nil {
		*queue = make([]product[P], 0, lanes)
	}
	if *queue = append(*queue, p); len(*queue) == lanes {
		m.run(queue)
	}
}

func (m *multiplier[P]) finish() {
	for i := range m.queues {
		m.run(&m.queues[i])
	}
}

// run empties and wipes a queue.
func (m *multiplier[P]) run(queue *[]product[P]) {
	products := *queue
	if len(products) == 0 {
		return
	}
	var count [2]int // of each half's windows
	for i := range products {
		for h, half := range products[i].halves {
			if half.length > 0 {
				count[h] = max(count[h], half.length/scaleWidth+1)
			}
		}
	}
	m.tabulate(products)
	sums := m.sums[:len(products)]
	clear(sums)
	for window := max(count[0], count[1]) - 1; window >= 0; window-- {
		for range scaleWidth {
			m.group.doubleAll(sums, m.terms)
		}
		for h := range count {
			if window < count[h] {
				m.fetch(products, h, window)
				m.group.addAll(sums, m.terms)
			}
		}
	}
	for i := range products {
		*products[i].point = sums[i]
	}
	clear(products)
	*queue = products[:0]
}

func (m *multiplier[P]) tabulate(products []product[P]) {
	if m.sums == nil {
		m.sums, m.terms = make([]P, lanes), make([]P, lanes)
		for d := range multiples {
			m.table[0][d], m.table[1][d] = make([]P, lanes), make([]P, lanes)
		}
	}
	rows, n := &m.table[0], len(products)
	for i := range products {
		rows[0][i] = *products[i].point
	}
	copy(rows[1], rows[0][:n])
	m.group.doubleAll(rows[1][:n], m.terms)
	for d := 2; d < multiples; d++ {
		copy(rows[d], rows[d-1][:n])
		copy(m.terms, rows[0][:n])
		m.group.addAll(rows[d][:n], m.terms)
	}
	for d := range multiples {
		for i := range n {
			m.group.timesLambda(&m.table[1][d][i], &rows[d][i])
		}
	}
}

// fetch sets each lane's term to its point times a digit of one half of its scalar.
func (m *multiplier[P]) fetch(products []product[P], h, window int) {
	var infinity P
	for i := range products {
		half := &products[i].halves[h]
		switch d := digit(&half.size, window, scaleWidth); {
		case d == 0:
			m.terms[i] = infinity
		case d < 0 == half.negative:
			m.terms[i] = m.table[h][max(d, -d)-1][i]
		default:
			m.group.negate(&m.terms[i], &m.table[h][max(d, -d)-1][i])
		}
	}
}
