package groth

import (
	"context"
	"slices"

	"github.com/consensys/gnark-crypto/ecc/bn254"
	"github.com/consensys/gnark-crypto/ecc/bn254/fr"
	"github.com/consensys/gnark-crypto/ecc/bn254/fr/fft"

	"github.com/tickproof/tickproof/circuits/internal/msm"
	"github.com/tickproof/tickproof/circuits/internal/r1cs"
)

// NewPair returns a system's keys for checked powers that are enough for it, with δ and σ still 1.
// It is [toxicWaste.logarithms] done on points, which takes six FFTs of them.
func NewPair(ctx context.Context, s *r1cs.System, p *Powers, progress func(done, total int)) (*Pair, error) {
	pk := &ProvingKey{layout: newLayout(s), domain: newDomain(s), alpha: p.Alpha[0], beta: p.Beta2}
	const g2Cost = 2
	n := int(pk.domain.Cardinality)
	advance := meter(progress, (5+g2Cost)*msm.Butterflies(n))
	advance(0)
	g1 := &spreader[bn254.G1Affine]{group: msm.G1, system: s, domain: pk.domain, advance: advance}
	g2 := &spreader[bn254.G2Affine]{group: msm.G2, system: s, domain: pk.domain, advance: func(n int) { advance(g2Cost * n) }}
	inA, inB, inC := entries(s, 0), entries(s, 1), entries(s, 2)

	pk.b = pick(g2.add(ctx, nil, inB, g2.lagrange(ctx, p.Tau2[:n])), pk.inB)
	if g2.err != nil {
		return nil, g2.err
	}
	lagrange := g1.lagrange(ctx, p.Tau[:n])
	pk.a = pick(g1.add(ctx, nil, inA, lagrange), pk.inA)
	mixed := g1.add(ctx, nil, inC, lagrange) // βA + αB + C
	g1.add(ctx, mixed, inA, g1.lagrange(ctx, p.Beta[:n]))
	g1.add(ctx, mixed, inB, g1.lagrange(ctx, p.Alpha[:n]))
	inputs := pick(mixed, verifierWires(s))
	pk.basis, pk.basisSigma = pick(mixed, s.Committed), pick(mixed, s.Committed)
	for w, private := range pk.private {
		if !private {
			mixed[w].SetInfinity()
		}
	}

	z, thetaZ := quotientPowers(ctx, g1, p)
	pk.z = g1.lagrange(ctx, z)
	pk.z, pk.k = slices.Clip(pk.z[:s.Len()]), pick(g1.add(ctx, mixed, inC, g1.lagrange(ctx, thetaZ)), pk.inK)
	if g1.err != nil {
		return nil, g1.err
	}
	return &Pair{pk, inputs}, nil
}

// quotientPowers returns τʲ(τⁿ − 1)/n, and the same times −j. The last of each is what [quotient]'s T drops.
func quotientPowers(ctx context.Context, g1 *spreader[bn254.G1Affine], p *Powers) (z, thetaZ []bn254.G1Affine) {
	n := int(g1.domain.Cardinality)
	z, thetaZ = make([]bn254.G1Affine, n), make([]bn254.G1Affine, n)
	copy(z, p.Tau[n:2*n-1])
	diagonal, minus := make([]msm.Entry, n-1), make([]fr.Element, n)
	for j := range diagonal {
		diagonal[j] = msm.Entry{Sum: uint32(j), Point: uint32(j), Coeff: 1}
		minus[j].SetInt64(int64(-j))
	}
	one := fr.One()
	g1.do(func() error { return msm.G1.Combine(ctx, z, p.Tau, diagonal, minus) })
	g1.do(func() error { return msm.G1.Scale(ctx, z, &g1.domain.CardinalityInv, &one, func(int) {}) })
	for j := range diagonal {
		diagonal[j].Coeff = uint32(j)
	}
	g1.do(func() error { return msm.G1.Combine(ctx, thetaZ, z, diagonal, minus) })
	return z, thetaZ
}

// A spreader takes points from powers to constraints, and from those to wires. After its first error it does no work.
type spreader[P comparable] struct {
	group   *msm.Group[P]
	system  *r1cs.System
	domain  *fft.Domain
	advance func(int)
	err     error
}

func (s *spreader[P]) do(work func() error) {
	if s.err == nil {
		s.err = work()
	}
}

// lagrange returns each constraint's Lagrange polynomial at τ, given the powers of τ.
func (s *spreader[P]) lagrange(ctx context.Context, powers []P) []P {
	rows := slices.Clone(powers)
	s.do(func() error {
		return s.group.Transform(ctx, rows, s.domain.GeneratorInv, s.domain.CardinalityInv, s.advance)
	})
	return rows
}

// add is [spread] for a whole side. It returns wires, which it makes if they are nil.
func (s *spreader[P]) add(ctx context.Context, wires []P, side []msm.Entry, rows []P) []P {
	if wires == nil {
		wires = make([]P, s.system.Wires)
	}
	s.do(func() error { return s.group.Combine(ctx, wires, rows, side, s.system.Coeffs) })
	return wires
}

// entries returns the terms on side 0, 1 or 2 of every constraint, in order of wire.
func entries(s *r1cs.System, side int) (all []msm.Entry) {
	for i := range s.Len() {
		a, b, c := s.Constraint(i)
		for _, t := range [...][]r1cs.Term{a, b, c}[side] {
			all = append(all, msm.Entry{Sum: t.Wire, Point: uint32(i), Coeff: t.Coeff})
		}
	}
	slices.SortFunc(all, func(a, b msm.Entry) int { return int(a.Sum) - int(b.Sum) })
	return all
}

func pick[T any](byWire []T, wires []uint32) []T {
	picked := make([]T, len(wires))
	for i, w := range wires {
		picked[i] = byWire[w]
	}
	return picked
}
