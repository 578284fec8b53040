package groth

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/consensys/gnark-crypto/ecc"
	"github.com/consensys/gnark-crypto/ecc/bn254"
	"github.com/consensys/gnark-crypto/ecc/bn254/fr"
	"github.com/consensys/gnark-crypto/ecc/bn254/fr/fft"
	"github.com/consensys/gnark-crypto/utils"

	"github.com/tickproof/tickproof/circuits/internal/r1cs"
)

// Check returns nil only if the pair is what [NewPair] makes of the system and the powers, times the secrets
// that give δ and σ in G2. The powers have been checked. The pair's points may come from anyone.
//
// Every point of a key is a known sum of powers. So a random sum of the key's points is one too, whose
// weights come from FFTs of numbers, and those are a thousand times cheaper than NewPair's FFTs of points.
func (k *Pair) Check(ctx context.Context, s *r1cs.System, p *Powers, delta, sigma bn254.G2Affine, progress func(done, total int)) error {
	pk := k.Proving
	if delta.IsInfinity() || sigma.IsInfinity() {
		return errors.New("a secret is zero")
	}
	if pk.alpha != p.Alpha[0] || pk.beta != p.Beta2 {
		return errors.New("the key's alpha and beta are not the first phase's")
	}
	n := int(pk.domain.Cardinality)
	const g2Cost, subgroupCost = 3, 16
	advance := meter(progress, len(pk.a)+len(pk.k)+len(pk.z)+2*len(pk.basis)+(5+g2Cost)*n+(g2Cost+subgroupCost)*len(pk.b))
	advance(0)
	if err := allInG1(ctx, k.inputs, pk.a, pk.k, pk.z, pk.basis, pk.basisSigma); err != nil {
		return err
	}
	if err := allInG2(ctx, func(n int) { advance(subgroupCost * n) }, pk.b); err != nil {
		return err
	}
	w, err := drawWeights(s, pk)
	if err != nil {
		return err
	}

	// These sums are gnark-crypto's, not ours: no later check would catch a fault that chosen points set off.
	sum := func(points []bn254.G1Affine, weights []fr.Element) *bn254.G1Affine {
		var total bn254.G1Affine
		if err = cmp.Or(err, ctx.Err()); err == nil {
			_, err = total.MultiExp(points[:len(weights)], weights, ecc.MultiExpConfig{})
			advance(len(weights))
		}
		return &total
	}
	sum2 := func(points []bn254.G2Affine, weights []fr.Element) (total bn254.G2Affine) {
		if err = cmp.Or(err, ctx.Err()); err == nil {
			_, err = total.MultiExp(points[:len(weights)], weights, ecc.MultiExpConfig{})
			advance(g2Cost * len(weights))
		}
		return total
	}
	a, b := w.polynomial(0, w.wires), w.polynomial(1, w.wires)
	trueA := sum(pk.a, pick(w.wires, pk.inA)).Equal(sum(p.Tau, a))
	trueB := sum2(pk.b, pick(w.wires, pk.inB)) == sum2(p.Tau2, b)
	basis := sum(pk.basis, pick(w.wires, s.Committed))
	trueSigma := samePairing(*basis, sigma, *sum(pk.basisSigma, pick(w.wires, s.Committed)), generator2)

	// δ·(K + Z) + basis + inputs = βA + αB + C + the quotient.
	overDelta, rest := sum(pk.k, pick(w.k, pk.inK)), sum(p.Tau, w.outAndQuotient())
	overDelta.Add(overDelta, sum(pk.z, w.z))
	rest.Add(rest, sum(p.Beta, a)).Add(rest, sum(p.Alpha, b)).Sub(rest, basis).Sub(rest, sum(k.inputs, pick(w.wires, verifierWires(s))))
	switch {
	case err != nil:
		return err
	case !trueA:
		return errors.New("the key's A points are not the circuit's")
	case !trueB:
		return errors.New("the key's B points are not the circuit's")
	case !samePairing(*overDelta, delta, *rest, generator2):
		return errors.New("the key's K, Z, input or commitment points are not those that the circuit and the contributions lead to")
	case !trueSigma:
		return errors.New("the key's sigma points are not those that the contributions lead to")
	}
	return nil
}

// weights are random, and no two points in one equation share one.
type weights struct {
	system *r1cs.System
	domain *fft.Domain
	wires  fr.Vector // by wire, of its βA + αB + C
	k      fr.Vector // by wire, of its K point: the same if the wire is private, as that point then holds them
	z      fr.Vector // by constraint
}

func drawWeights(s *r1cs.System, pk *ProvingKey) (weights, error) {
	w := weights{s, pk.domain, make(fr.Vector, s.Wires), make(fr.Vector, s.Wires), make(fr.Vector, s.Len())}
	err := errors.Join(w.wires.SetRandom(), w.k.SetRandom(), w.z.SetRandom())
	for wire, private := range pk.private {
		if private {
			w.k[wire] = w.wires[wire]
		}
	}
	return w, err
}

// polynomial returns the coefficients of the one that has each constraint's side 0, 1 or 2 as its values.
func (w weights) polynomial(side int, wires []fr.Element) []fr.Element {
	values := make([]fr.Element, w.system.Len())
	for i := range values {
		a, b, c := w.system.Constraint(i)
		values[i] = w.system.Sum([...][]r1cs.Term{a, b, c}[side], wires)
	}
	return w.interpolate(values)
}

func (w weights) interpolate(values []fr.Element) []fr.Element {
	v := slices.Concat(values, make([]fr.Element, int(w.domain.Cardinality)-len(values)))
	w.domain.FFTInverse(v, fft.DIF)
	utils.BitReverse(v)
	return v
}

// outAndQuotient returns the coefficients of C + H·(Xⁿ − 1), for the H that the weights make of Z and of K's share.
func (w weights) outAndQuotient() []fr.Element {
	c, h, shift := w.polynomial(2, w.wires), w.interpolate(w.z), w.polynomial(2, w.k)
	h = h[:len(h)-1]
	var theta fr.Element
	for j := range h {
		theta.SetUint64(uint64(j)).Mul(&theta, &shift[j])
		h[j].Sub(&h[j], &theta).Mul(&h[j], &w.domain.CardinalityInv)
		c[j].Sub(&c[j], &h[j])
	}
	return slices.Concat(c, h)
}
