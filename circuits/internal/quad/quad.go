// Package quad is arithmetic in BN254's two fields on four elements at once, in the floating-point unit of a
// processor with AVX2 and FMA. It multiplies about twice as fast as 64-bit integers do. Check [Available] first.
//
//   - Convert from and to gnark-crypto's elements: [Field.Load], [Field.Store].
//   - Compute on arrays: [Field.Add], [Field.Sub], [Field.Mul], [Field.Square], [Field.Reduce].
//   - The butterflies of an FFT: [Field.Fork], [Field.Join].
//
// Every result is exact, as long as the caller keeps two sizes within the bounds that each function states:
// a number's *width*, which is its largest limb over 2⁴³, and its *height*, which is its magnitude over the modulus.
// Both add up in a sum.
package quad

//go:generate go run ./gen

const (
	limbs    = 6
	limbBits = 44
)

// A Quad is four elements, by limb and then by lane. An element x is held as any integer that is x·2²⁶⁴ modulo
// the modulus, in signed limbs that weigh 2⁴⁴ⁱ.
type Quad [limbs][4]float64

// Add sets z to x + y. Here and below the arrays are as long as z, which is not empty and may be one of them.
func (f *Field) Add(z, x, y []Quad) { add(f, len(z), &z[0], like(z, x), like(z, y)) }

// Sub sets z to x − y.
func (f *Field) Sub(z, x, y []Quad) { sub(f, len(z), &z[0], like(z, x), like(z, y)) }

// Mul sets z to xy. The product w of their widths is at most 44.
// z has width 1, and its height is at most 5 + 1.25w + the product of their heights over 1,350.
func (f *Field) Mul(z, x, y []Quad) { mul(f, len(z), &z[0], like(z, x), like(z, y)) }

// Square is Mul(z, x, x).
func (f *Field) Square(z, x []Quad) { square(f, len(z), &z[0], like(z, x)) }

// Reduce sets z to x, with width 1 and height ½. The width and height of x add up to at most 1,000.
func (f *Field) Reduce(z, x []Quad) { reduce(f, len(z), &z[0], like(z, x)) }

// Fork sets x and y to x + ty and x − ty, where t is the i'th element of the twiddles. The product is as in Mul.
func (f *Field) Fork(x, y, twiddles []Quad, i int) {
	fork(f, len(x), &x[0], like(x, y), &twiddles[i/4][0][i%4])
}

// Join sets x and y to x + y, reduced, and t(y − x). It undoes a Fork by −1/t, but for a factor of 2.
func (f *Field) Join(x, y, twiddles []Quad, i int) {
	join(f, len(x), &x[0], like(x, y), &twiddles[i/4][0][i%4])
}

// like returns the start of x, once it is known to be as long as z.
func like(z, x []Quad) *Quad {
	_ = x[len(z)-1]
	return &x[0]
}

// SetFraction sets each lane to n/2ᵏ, for k up to 44. Its height is 1,352 times that, and its width twice that.
func (q *Quad) SetFraction(n, k int) {
	*q = Quad{limbs - 1: inAll(float64(int64(n) << (limbBits - k)))}
}
