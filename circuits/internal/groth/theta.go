package groth

import (
	"context"
	"math/bits"

	"github.com/consensys/gnark-crypto/ecc/bn254/fr"
	"github.com/consensys/gnark-crypto/ecc/bn254/fr/fft"

	"github.com/tickproof/tickproof/circuits/internal/huge"
	"github.com/tickproof/tickproof/circuits/internal/parallel"
	"github.com/tickproof/tickproof/circuits/internal/quad"
)

const (
	partSize = 1 << 11 // quads that fit a core's own cache
	tileSize = 32      // quads that are taken from each part at a time
)

// A tree applies θ to A and B at once. Each of its m quads is two rows: A, A, B, B.
//
// Take a side's values as the coefficients of a polynomial V. At gᵏ, where g is 1 over the domain's generator,
// V is n times the side's k'th coefficient; so θ multiplies V(gᵏ) by k. In the FFT that gets there,
// node j holds V modulo Xˡ − Wⱼ², and forks into nodes 2j and 2j + 1, which hold it modulo X^(l/2) ∓ Wⱼ.
//
// On the way down, width grows by 1 at each of at most 21 levels, and height from 256 to under 700.
type tree struct {
	quads    []quad.Quad
	twiddles []quad.Quad // Wⱼ is g to the power of j's bits reversed; then comes −1
}

// quotientInQuads is [quotient] in package quad's arithmetic. The domain has at least 8 points, as every system hashes its challenge.
func quotientInQuads(ctx context.Context, domain *fft.Domain, sides []fr.Element) error {
	m := len(sides) / 4
	t := tree{huge.Make[quad.Quad](m), newTwiddles(domain)}
	parts := max(m/partSize, 1)
	size := m / parts
	tile := min(tileSize, size)
	picks := make([]quad.Pick, 4*tile)
	for i := range picks {
		picks[i] = quad.Pick(2 * (i/4*2 + i%2 + i/2%2*2*m))
	}

	// The levels above the parts would each be a pass through memory, so they go a tile at a time.
	if err := parallel.Blocks(ctx, size, tile, func(from, _ int) {
		for at := from; at < m; at += size {
			quad.Fr.Load(t.quads[at:][:tile], quad.Elements(sides[2*at:]), 1, picks)
		}
		t.forkTile(t.quads[from:], 0, m, size, tile)
	}); err != nil {
		return err
	}
	if err := parallel.Blocks(ctx, parts, 1, func(j, _ int) { t.apply(t.quads[j*size:][:size], j) }); err != nil {
		return err
	}
	return parallel.Blocks(ctx, size, tile, func(from, _ int) {
		t.joinTile(t.quads[from:], 0, m, size, tile)
		for at := from; at < m; at += size {
			finish(sides[2*at:], t.quads[at:][:tile], picks)
		}
	})
}

func newTwiddles(domain *fft.Domain) []quad.Quad {
	m := int(domain.Cardinality / 2)
	roots := []fr.Element{domain.GeneratorInv} // W at each power of two, from the highest
	for 1<<len(roots) < m {
		roots = append(roots, *new(fr.Element).Square(&roots[len(roots)-1]))
	}
	w1, w2, minusOne := roots[len(roots)-1], roots[len(roots)-2], *new(fr.Element).SetInt64(-1)
	twiddles := huge.Make[quad.Quad](m/4 + 1)
	twiddles[0] = quad.Fr.Of([4]quad.Element{fr.One(), w1, w2, *new(fr.Element).Mul(&w1, &w2)})
	twiddles[m/4] = quad.Fr.Of([4]quad.Element{minusOne})
	for known, level := 1, len(roots)-3; level >= 0; known, level = 2*known, level-1 {
		root := []quad.Quad{quad.Fr.Of([4]quad.Element{roots[level], roots[level], roots[level], roots[level]})}
		for i := range known {
			quad.Fr.Mul(twiddles[known+i:][:1], twiddles[i:], root)
		}
	}
	quad.Fr.Reduce(twiddles, twiddles)
	return twiddles
}

// mirror returns where −1/Wⱼ is among the twiddles.
func (t *tree) mirror(j int) int {
	if j == 0 {
		return len(t.quads)
	}
	return 3<<(bits.Len(uint(j))-1) - 1 - j
}

// forkTile takes the first tile of each part through the forks of node j, which is so long, and of those below it.
func (t *tree) forkTile(quads []quad.Quad, j, length, size, tile int) {
	if half := length / 2; half >= size {
		for at := 0; at < half; at += size {
			quad.Fr.Fork(quads[at:][:tile], quads[half+at:], t.twiddles, j)
		}
		t.forkTile(quads, 2*j, half, size, tile)
		t.forkTile(quads[half:], 2*j+1, half, size, tile)
	}
}

func (t *tree) joinTile(quads []quad.Quad, j, length, size, tile int) {
	if half := length / 2; half >= size {
		t.joinTile(quads, 2*j, half, size, tile)
		t.joinTile(quads[half:], 2*j+1, half, size, tile)
		for at := 0; at < half; at += size {
			quad.Fr.Join(quads[at:][:tile], quads[half+at:], t.twiddles, t.mirror(j))
		}
	}
}

// twig is the length of a node that goes a level at a time, as the nearest cache holds it.
const twig = 32

// apply goes from node j down to its leaves and back.
func (t *tree) apply(quads []quad.Quad, j int) {
	if half := len(quads) / 2; half >= twig {
		quad.Fr.Fork(quads[:half], quads[half:], t.twiddles, j)
		t.apply(quads[:half], 2*j)
		t.apply(quads[half:], 2*j+1)
		quad.Fr.Join(quads[:half], quads[half:], t.twiddles, t.mirror(j))
		return
	}
	for half := len(quads) / 2; half > 0; half, j = half/2, 2*j {
		for at, node := 0, j; at < len(quads); at, node = at+2*half, node+1 {
			quad.Fr.Fork(quads[at:][:half], quads[at+half:], t.twiddles, node)
		}
	}
	t.leaves(quads, j)
	for half := 1; half < len(quads); half *= 2 {
		j /= 2
		for at, node := 0, j; at < len(quads); at, node = at+2*half, node+1 {
			quad.Fr.Join(quads[at:][:half], quads[at+half:], t.twiddles, t.mirror(node))
		}
	}
}

// leaves takes nodes from j on. Each is u + vX, modulo X² − W² with W = gᵏ. To multiply it by k at W and by k + m
// at −W is to multiply it by k + m/2 − mX/2W. Times 2/m, that gives (1 + 2k/m)(u + vX) − Wv − uX/W.
func (t *tree) leaves(quads []quad.Quad, j int) {
	var swapped, across, along [twig]quad.Quad
	m, n := len(t.quads), len(quads)
	depth := bits.TrailingZeros(uint(m))
	quad.Fr.Reduce(quads, quads)
	for i := range quads {
		node, mirror := j+i, t.mirror(j+i)
		w, inverse := &t.twiddles[node/4], &t.twiddles[mirror/4]
		for limb := range quads[i] {
			q, s, a := &quads[i][limb], &swapped[i][limb], &across[i][limb]
			s[0], s[1], s[2], s[3] = q[1], q[0], q[3], q[2]
			x, y := -w[limb][node&3], inverse[limb][mirror&3]
			a[0], a[1], a[2], a[3] = x, y, x, y
		}
		along[i].SetFraction(m+2*int(bits.Reverse64(uint64(node))>>(64-depth)), depth)
	}
	quad.Fr.Mul(swapped[:n], swapped[:], across[:])
	quad.Fr.Mul(quads, quads, along[:])
	quad.Fr.Add(quads, quads, swapped[:])
}

// finish replaces some rows' A with θA·B + A·θB, given twice their θA and θB.
func finish(sides []fr.Element, thetas []quad.Quad, picks []quad.Pick) {
	var crossed [4 * tileSize]quad.Pick
	for i := range picks {
		crossed[i] = picks[i^2]
	}
	var others [tileSize]quad.Quad
	quad.Fr.Load(others[:len(thetas)], quad.Elements(sides), 1, crossed[:])
	quad.Fr.Mul(thetas, thetas, others[:])
	sums := others[:len(thetas)/2]
	for i := range sums {
		for limb := range sums[i] {
			s, x, y := &sums[i][limb], &thetas[2*i][limb], &thetas[2*i+1][limb]
			s[0], s[1], s[2], s[3] = x[0]+x[2], x[1]+x[3], y[0]+y[2], y[1]+y[3]
		}
	}
	quad.Fr.Store(quad.Elements(sides), 1, sums)
	for i := range 2 * len(thetas) {
		sides[i].Halve()
	}
}
