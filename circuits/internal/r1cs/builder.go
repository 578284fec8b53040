package r1cs

import "github.com/consensys/gnark-crypto/ecc/bn254/fr"

// A Builder makes a System.
type Builder struct {
	system  *System
	coeffs  map[fr.Element]uint32
	limb    int
	ranged  [][]Term
	lookups [][]lookup   // by table
	keyed   int          // the constraints that the lookups will take
	longest int          // the most words in a key
	offered map[int]*set // by table
}

// NewBuilder starts a system with so many public inputs and a range table of 2^limb rows.
func NewBuilder(public, limb int) *Builder {
	b := &Builder{
		system:  &System{Wires: 1 + public, Public: public, ends: []uint32{0}},
		coeffs:  map[fr.Element]uint32{},
		limb:    limb,
		offered: map[int]*set{},
	}
	b.side(Expr{{0, fr.One()}, {0, minusOne}}) // takes CoeffOne and CoeffMinusOne
	return b
}

// Len returns the number of constraints so far, without those that Finish adds.
func (b *Builder) Len() int { return b.system.Len() }

// Size returns the most constraints that the system would have if it were finished now.
func (b *Builder) Size() int {
	const fixed = CompressCost + 3 // β, the mask, and the range table's sum
	return b.Len() + len(b.ranged) + 1<<b.limb + b.keyed + len(b.lookups) + b.longest + fixed
}

// Wires makes n wires that the caller will fill, and returns the first.
func (b *Builder) Wires(n int) uint32 {
	b.system.Wires += n
	return uint32(b.system.Wires - n)
}

// Constrain adds left·right = out.
func (b *Builder) Constrain(left, right, out Expr) {
	s := b.system
	for _, e := range [...]Expr{left, right, out} {
		s.terms = b.appendSide(s.terms, e)
		s.ends = append(s.ends, uint32(len(s.terms)))
	}
}

// Product returns left·right + plus, as a wire that the system solves for itself.
// It costs one constraint, or none if a factor is constant.
func (b *Builder) Product(left, right, plus Expr) Expr {
	if k, ok := left.Constant(); ok {
		return right.Times(k).Plus(plus)
	}
	if k, ok := right.Constant(); ok {
		return left.Times(k).Plus(plus)
	}
	return b.define(b.Wires(1), left, right, plus)
}

// Shorten returns e as a single wire, for one constraint. It keeps sums from growing.
func (b *Builder) Shorten(e Expr) Expr { return b.define(b.Wires(1), nil, nil, e) }

// Publish makes e the i'th public input, counted from 0.
func (b *Builder) Publish(i int, e Expr) { b.define(uint32(1+i), nil, nil, e) }

func (b *Builder) define(wire uint32, left, right, plus Expr) Expr {
	b.system.solution.products = append(b.system.solution.products, uint32(b.Len()))
	b.Constrain(left, right, append(Wire(wire), plus.Times(minusOne)...))
	return Wire(wire)
}

func (b *Builder) side(e Expr) []Term { return b.appendSide(make([]Term, 0, len(e)), e) }

func (b *Builder) appendSide(side []Term, e Expr) []Term {
	for i := range e {
		id, ok := b.coeffs[e[i].By]
		if !ok {
			id = uint32(len(b.system.Coeffs))
			b.coeffs[e[i].By] = id
			b.system.Coeffs = append(b.system.Coeffs, e[i].By)
		}
		side = append(side, Term{e[i].Wire, id})
	}
	return side
}
