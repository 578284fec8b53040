package groth

import (
	"context"
	"math/big"
	"slices"
	"sync"

	"github.com/consensys/gnark-crypto/ecc/bn254"
	"github.com/consensys/gnark-crypto/ecc/bn254/fr"
	"github.com/consensys/gnark-crypto/ecc/bn254/fr/pedersen"
	groth16 "github.com/consensys/gnark/backend/groth16/bn254"

	"github.com/tickproof/tickproof/circuits/internal/msm"
	"github.com/tickproof/tickproof/circuits/internal/r1cs"
)

// Setup makes a pair of keys from secrets that it draws and then wipes. Whoever learns them can
// forge proofs. progress, which may be nil, is never called from two goroutines at once.
func Setup(ctx context.Context, s *r1cs.System, progress func(done, total int)) (*ProvingKey, *groth16.VerifyingKey, error) {
	var waste toxicWaste
	defer waste.wipe()
	if err := waste.draw(); err != nil {
		return nil, nil, err
	}
	return waste.setup(ctx, s, progress)
}

func (t *toxicWaste) setup(ctx context.Context, s *r1cs.System, progress func(done, total int)) (*ProvingKey, *groth16.VerifyingKey, error) {
	pk := &ProvingKey{layout: newLayout(s), domain: newDomain(s)}
	inG1, inG2 := len(pk.inA)+len(pk.inK)+s.Len()+2*len(s.Committed)+s.Public+3, len(pk.inB)+5
	advance := meter(progress, inG1+g2Cost*inG2)
	advance(0)

	logs, err := t.logarithms(ctx, s, pk)
	if err != nil {
		return nil, nil, err
	}

	// G2 goes first, so that its table is gone before the key is large.
	var few1 []bn254.G1Affine
	var few2 []bn254.G2Affine
	if err := multiply(ctx, t, msm.G2, func(n int) { advance(g2Cost * n) },
		[]*[]bn254.G2Affine{&pk.b, &few2}, &logs.b, &logs.verifierG2); err != nil {
		return nil, nil, err
	}
	if err := multiply(ctx, t, msm.G1, advance,
		append(pk.inG1(), &few1), &logs.a, &logs.k, &logs.z, &logs.basis, &logs.basisSigma, &logs.verifierG1); err != nil {
		return nil, nil, err
	}
	vk, err := newVerifyingKey(few1, few2)
	if err != nil {
		return nil, nil, err
	}
	pk.alpha, pk.beta = vk.G1.Alpha, vk.G2.Beta
	return pk, vk, nil
}

// multiply sets each list of points to the generator times its logarithms, and discards those.
func multiply[P comparable](ctx context.Context, t *toxicWaste, group *msm.Group[P], advance func(int), points []*[]P, logs ...*[]fr.Element) error {
	count := 0
	for _, scalars := range logs {
		count += len(*scalars)
	}
	table, err := group.Table(ctx, count)
	for i := 0; i < len(logs) && err == nil; i++ {
		*points[i], err = table.Multiples(ctx, *logs[i], advance)
		t.discard(*logs[i])
		*logs[i] = nil
	}
	return err
}

// g2Cost is roughly how many points of G1 take as long to make as one of G2.
const g2Cost = 3

func meter(progress func(done, total int), total int) (advance func(int)) {
	var lock sync.Mutex
	done := 0
	return func(n int) {
		lock.Lock()
		defer lock.Unlock()
		if done += n; progress != nil {
			progress(done, total)
		}
	}
}

// newVerifyingKey takes α and the points of [verifierWires], then β, γ, δ, G and −σG.
func newVerifyingKey(g1 []bn254.G1Affine, g2 []bn254.G2Affine) (*groth16.VerifyingKey, error) {
	vk := new(groth16.VerifyingKey)
	vk.G1.Alpha, vk.G1.K = g1[0], g1[1:]
	vk.G2.Beta, vk.G2.Gamma, vk.G2.Delta = g2[0], g2[1], g2[2]
	vk.CommitmentKeys = []pedersen.VerifyingKey{{G: g2[3], GSigmaNeg: g2[4]}}
	var public []int
	for w := 1; w < len(vk.G1.K)-1; w++ {
		public = append(public, w)
	}
	vk.PublicAndCommitmentCommitted = [][]int{public}
	return vk, vk.Precompute()
}

// toxicWaste is a setup's secrets, and every vector that was computed from them.
type toxicWaste struct {
	tau, alpha, beta, gamma, delta, sigma, g fr.Element

	vectors [][]fr.Element
}

func (t *toxicWaste) draw() error {
	for _, secret := range []*fr.Element{&t.tau, &t.alpha, &t.beta, &t.gamma, &t.delta, &t.sigma, &t.g} {
		for secret.IsZero() {
			if _, err := secret.SetRandom(); err != nil { // from crypto/rand
				return err
			}
		}
	}
	return nil
}

// vector returns n zeros, which wipe will restore.
func (t *toxicWaste) vector(n int) []fr.Element {
	v := make([]fr.Element, n)
	t.vectors = append(t.vectors, v)
	return v
}

// discard wipes vectors early, and lets go of their memory.
func (t *toxicWaste) discard(vectors ...[]fr.Element) {
	for _, v := range vectors {
		clear(v)
		t.vectors = slices.DeleteFunc(t.vectors, func(held []fr.Element) bool { return len(held) == 0 || len(v) > 0 && &held[0] == &v[0] })
	}
}

func (t *toxicWaste) wipe() {
	for _, v := range t.vectors {
		clear(v)
	}
	*t = toxicWaste{}
}

// logarithms are the scalars that the generators are multiplied by to give the keys' points.
type logarithms struct {
	a, b, k, z, basis, basisSigma []fr.Element
	verifierG1, verifierG2        []fr.Element // as newVerifyingKey takes them
}

func (t *toxicWaste) logarithms(ctx context.Context, s *r1cs.System, pk *ProvingKey) (*logarithms, error) {
	lagrange, z, shift := t.rows(s.Len(), pk)

	// By wire: its three polynomials at τ, and its share of the quotient.
	a, b, c, k := t.vector(s.Wires), t.vector(s.Wires), t.vector(s.Wires), t.vector(s.Wires)
	for i := range s.Len() {
		if i%block == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		inA, inB, inC := s.Constraint(i)
		spread(s, a, inA, &lagrange[i])
		spread(s, b, inB, &lagrange[i])
		spread(s, c, inC, &lagrange[i])
		spread(s, k, inC, &shift[i])
	}

	t.discard(lagrange, shift)

	scratch := t.vector(3)
	overGamma, overDelta, term := scratch[0].Inverse(&t.gamma), scratch[1].Inverse(&t.delta), &scratch[2]
	mixed := c // βA + αB + C: over δ for a private wire, over γ for the others
	for w := range mixed {
		mixed[w].Add(&c[w], term.Mul(&a[w], &t.beta)).Add(&mixed[w], term.Mul(&b[w], &t.alpha))
		if pk.private[w] {
			k[w].Add(&k[w], term.Mul(&mixed[w], overDelta))
		} else {
			mixed[w].Mul(&mixed[w], overGamma)
		}
	}

	logs := &logarithms{
		a: t.pick(a, pk.inA), b: t.pick(b, pk.inB), k: t.pick(k, pk.inK), z: z,
		basis: t.pick(mixed, s.Committed), basisSigma: t.pick(mixed, s.Committed),
		verifierG1: t.vector(s.Public + 3), verifierG2: t.vector(5),
	}
	for i := range logs.basisSigma {
		logs.basisSigma[i].Mul(&logs.basisSigma[i], &t.sigma)
	}
	logs.verifierG1[0] = t.alpha
	copy(logs.verifierG1[1:], t.pick(mixed, verifierWires(s)))
	copy(logs.verifierG2, []fr.Element{t.beta, t.gamma, t.delta, t.g, *term.Mul(&t.g, &t.sigma).Neg(term)})
	t.discard(a, b, c, k)
	return logs, ctx.Err()
}

// rows returns three numbers for each constraint i. With Lᵢ its Lagrange polynomial, and with T
// and θ as in [quotient], they are Lᵢ(τ), then T(Lᵢ) and −T(θLᵢ), both times (τⁿ − 1)/nδ.
func (t *toxicWaste) rows(count int, pk *ProvingKey) (lagrange, z, shift []fr.Element) {
	lagrange, z, shift = t.vector(count), t.vector(count), t.vector(count)
	one, n, overN := fr.One(), fr.NewElement(pk.domain.Cardinality), pk.domain.CardinalityInv
	v := t.vector(8)
	top := v[0].Exp(t.tau, new(big.Int).SetUint64(pk.domain.Cardinality-1)) // τⁿ⁻¹
	vanishing := v[1].Mul(top, &t.tau).Sub(&v[1], &one)
	scale := v[2].Div(vanishing, &t.delta).Mul(&v[2], &overN)
	thetaVanishing := v[3].Mul(top, &t.tau).Mul(&v[3], &n)
	thetaTop := v[4].Sub(&n, &one).Mul(&v[4], top)

	// One inversion serves every 1/(τ − ωⁱ). The library's would leave its products unwiped.
	gaps, inverses, product := z, shift, v[5].SetOne()
	root := one
	for i := range count {
		inverses[i] = *product
		product.Mul(product, gaps[i].Sub(&t.tau, &root))
		root.Mul(&root, &pk.domain.Generator)
	}
	product.Inverse(product)
	root.Mul(&root, &overN)
	for i := count - 1; i >= 0; i-- {
		root.Mul(&root, &pk.domain.GeneratorInv) // ωⁱ/n, a factor of all three
		inverse := v[6].Mul(&inverses[i], product)
		product.Mul(product, &gaps[i])
		ratio := v[7].Mul(vanishing, inverse)
		lagrange[i].Mul(ratio, &root)
		z[i].Sub(ratio, top).Mul(&z[i], &root).Mul(&z[i], scale)
		shift[i].Mul(ratio, &t.tau).Sub(&shift[i], thetaVanishing).Mul(&shift[i], inverse).
			Add(&shift[i], thetaTop).Mul(&shift[i], &root).Mul(&shift[i], scale)
	}
	return lagrange, z, shift
}

// spread adds x, times each term's coefficient, to that term's wire.
func spread(s *r1cs.System, wires []fr.Element, side []r1cs.Term, x *fr.Element) {
	var product fr.Element
	for _, t := range side {
		switch w := &wires[t.Wire]; t.Coeff {
		case r1cs.CoeffOne:
			w.Add(w, x)
		case r1cs.CoeffMinusOne:
			w.Sub(w, x)
		default:
			w.Add(w, product.Mul(&s.Coeffs[t.Coeff], x))
		}
	}
}

func (t *toxicWaste) pick(values []fr.Element, wires []uint32) []fr.Element {
	picked := t.vector(len(wires))
	for i, w := range wires {
		picked[i] = values[w]
	}
	return picked
}
