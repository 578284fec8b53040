package groth

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/consensys/gnark-crypto/ecc/bn254"
	"github.com/consensys/gnark-crypto/ecc/bn254/fr"
	"github.com/consensys/gnark-crypto/ecc/bn254/mpcsetup"

	"github.com/tickproof/tickproof/circuits/internal/msm"
)

var _, _, generator1, generator2 = bn254.Generators()

// Powers are what a ceremony's first phase makes, for any system of at most n constraints.
// They are the points of SrsCommons in gnark's mpcsetup.
type Powers struct {
	Tau         []bn254.G1Affine // τⁱ, for i below 2n − 1
	Alpha, Beta []bn254.G1Affine // ατⁱ and βτⁱ, for i below n
	Tau2        []bn254.G2Affine // τⁱ, for i below n
	Beta2       bn254.G2Affine
}

// NewPowers returns those for n = 2^bits whose secrets are all 1.
func NewPowers(bits int) *Powers {
	n, one := 1<<bits, []bn254.G1Affine{generator1}
	return &Powers{slices.Repeat(one, 2*n-1), slices.Repeat(one, n), slices.Repeat(one, n), slices.Repeat([]bn254.G2Affine{generator2}, n), generator2}
}

// Cut returns the first of the powers, for n = 2^bits. They share their memory.
func (p *Powers) Cut(bits int) *Powers {
	n := 1 << bits
	return &Powers{p.Tau[:2*n-1], p.Alpha[:n], p.Beta[:n], p.Tau2[:n], p.Beta2}
}

// Multiply multiplies τ, α and β by the secrets.
func (p *Powers) Multiply(ctx context.Context, tau, alpha, beta *fr.Element, progress func(done, total int)) error {
	const g2Cost = 2
	one, advance := fr.One(), meter(progress, len(p.Tau)+(2+g2Cost)*len(p.Tau2))
	advance(0)
	for i, points := range [][]bn254.G1Affine{p.Tau, p.Alpha, p.Beta} {
		if err := msm.G1.Scale(ctx, points, []*fr.Element{&one, alpha, beta}[i], tau, advance); err != nil {
			return err
		}
	}
	if err := msm.G2.Scale(ctx, p.Tau2, &one, tau, func(n int) { advance(g2Cost * n) }); err != nil {
		return err
	}
	return scaleG2(ctx, &p.Beta2, beta)
}

func scaleG2(ctx context.Context, point *bn254.G2Affine, by *fr.Element) error {
	alone := []bn254.G2Affine{*point}
	err := msm.G2.Scale(ctx, alone, by, by, func(int) {})
	*point = alone[0]
	return err
}

// Check returns nil only if these are the powers of the secrets that give τ, α and β in G1. The points may come from anyone.
func (p *Powers) Check(ctx context.Context, tau, alpha, beta bn254.G1Affine, progress func(done, total int)) error {
	switch {
	case tau.IsInfinity() || alpha.IsInfinity() || beta.IsInfinity():
		return errors.New("a secret is zero")
	case p.Tau[0] != generator1 || p.Tau2[0] != generator2:
		return errors.New("the powers do not start at the generators")
	case p.Tau[1] != tau || p.Alpha[0] != alpha || p.Beta[0] != beta:
		return errors.New("the powers are not those that the contributions lead to")
	}
	advance := meter(progress, 3*len(p.Tau2)/2) // the last third is gnark's, which is silent
	advance(0)
	if err := allInG1(ctx, p.Tau, p.Alpha, p.Beta); err != nil {
		return err
	}
	if err := allInG2(ctx, advance, []bn254.G2Affine{p.Beta2}, p.Tau2); err != nil {
		return err
	}
	if !samePairing(beta, generator2, generator1, p.Beta2) {
		return errors.New("beta differs between the two groups")
	}
	done := make(chan error, 1) // it cannot be interrupted, and only reads
	go func() { done <- mpcsetup.SameRatioMany(p.Tau, p.Tau2, p.Alpha, p.Beta) }()
	select {
	case <-ctx.Done():
		return ctx.Err()
	case err := <-done:
		if err != nil {
			return fmt.Errorf("the points are not powers of one secret: %w", err)
		}
		return nil
	}
}

// samePairing reports whether e(a, b) = e(c, d).
func samePairing(a bn254.G1Affine, b bn254.G2Affine, c bn254.G1Affine, d bn254.G2Affine) bool {
	same, err := bn254.PairingCheck([]bn254.G1Affine{a, *c.Neg(&c)}, []bn254.G2Affine{b, d})
	return same && err == nil
}

// PowersSize returns the number of bytes that [Powers.Write] writes for n = 2^bits.
func PowersSize(bits int) int64 { return g1Size*(4<<bits-1) + g2Size*(1<<bits+1) }

// Write writes the points as [ProvingKey.Write] does.
func (p *Powers) Write(w io.Writer) error {
	for _, points := range [][]bn254.G1Affine{p.Tau, p.Alpha, p.Beta} {
		if err := writePoints(w, points, appendG1); err != nil {
			return err
		}
	}
	if err := writePoints(w, p.Tau2, appendG2); err != nil {
		return err
	}
	return writePoints(w, []bn254.G2Affine{p.Beta2}, appendG2)
}

// ReadPowers reads what [Powers.Write] wrote. It does not check the points: [Powers.Check] does.
func ReadPowers(r io.Reader, bits int) (*Powers, error) {
	n := 1 << bits
	g1, err := readPoints(r, 4*n-1, g1Size, setG1)
	if err != nil {
		return nil, err
	}
	g2, err := readPoints(r, n+1, g2Size, setG2)
	if err != nil {
		return nil, err
	}
	return &Powers{g1[:2*n-1], g1[2*n-1 : 3*n-1], g1[3*n-1:], g2[:n], g2[n]}, nil
}
