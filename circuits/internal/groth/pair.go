package groth

import (
	"context"
	"io"
	"slices"

	"github.com/consensys/gnark-crypto/ecc/bn254"
	"github.com/consensys/gnark-crypto/ecc/bn254/fr"
	groth16 "github.com/consensys/gnark/backend/groth16/bn254"

	"github.com/tickproof/tickproof/circuits/internal/msm"
	"github.com/tickproof/tickproof/circuits/internal/r1cs"
)

// A Pair is what a ceremony's second phase works on: a proving key, and the verifying key's points that depend
// on the system. As in gnark's mpcsetup, γ and the commitment's G are 1, and δ and σ are the phase's secrets.
type Pair struct {
	Proving *ProvingKey
	inputs  []bn254.G1Affine // one for each of verifierWires
}

// VerifyingKey returns the verifying key, given δ and σ in G2.
func (k *Pair) VerifyingKey(delta, sigma bn254.G2Affine) (*groth16.VerifyingKey, error) {
	return newVerifyingKey(slices.Concat([]bn254.G1Affine{k.Proving.alpha}, k.inputs),
		[]bn254.G2Affine{k.Proving.beta, generator2, delta, generator2, *sigma.Neg(&sigma)})
}

// Multiply multiplies δ and σ by the secrets.
func (k *Pair) Multiply(ctx context.Context, delta, sigma *fr.Element, progress func(done, total int)) error {
	pk, one := k.Proving, fr.One()
	overDelta := new(fr.Element).Inverse(delta)
	defer overDelta.SetZero()
	advance := meter(progress, len(pk.k)+len(pk.z)+len(pk.basisSigma))
	advance(0)
	for i, points := range [][]bn254.G1Affine{pk.k, pk.z, pk.basisSigma} {
		if err := msm.G1.Scale(ctx, points, []*fr.Element{overDelta, overDelta, sigma}[i], &one, advance); err != nil {
			return err
		}
	}
	return nil
}

// PairSize returns the number of bytes that [Pair.Write] writes for a system.
func PairSize(s *r1cs.System) int64 {
	l := newLayout(s)
	return int64(g1Size*(len(verifierWires(s))+1+len(l.inA)+len(l.inK)+s.Len()+2*len(s.Committed)) + g2Size*(1+len(l.inB)))
}

// Size returns the number of bytes that [Pair.Write] writes.
func (k *Pair) Size() int64 { return int64(g1Size*len(k.inputs)) + k.Proving.Size() }

// Write writes the verifying key's points, and then the proving key.
func (k *Pair) Write(w io.Writer) error {
	if err := writePoints(w, k.inputs, appendG1); err != nil {
		return err
	}
	return k.Proving.Write(w)
}

// ReadPair reads what [Pair.Write] wrote for the same system. It does not check the points: [Pair.Check] does.
func ReadPair(r io.Reader, s *r1cs.System) (*Pair, error) {
	inputs, err := readPoints(r, len(verifierWires(s)), g1Size, setG1)
	if err != nil {
		return nil, err
	}
	pk, err := ReadProvingKey(r, s)
	if err != nil {
		return nil, err
	}
	return &Pair{pk, inputs}, nil
}

// KnownPair returns what [NewPair] does for the powers of these secrets, in a hundredth of the time.
// It is for tests and benchmarks.
func KnownPair(ctx context.Context, s *r1cs.System, tau, alpha, beta fr.Element) (*Pair, error) {
	one := fr.One()
	waste := toxicWaste{tau: tau, alpha: alpha, beta: beta, gamma: one, delta: one, sigma: one, g: one}
	pk, vk, err := waste.setup(ctx, s, nil)
	if err != nil {
		return nil, err
	}
	return &Pair{pk, vk.G1.K}, nil
}
