// Package groth is Groth16 on BN254 with gnark's commitment extension, for an [r1cs.System].
// Its verifying keys and proofs are gnark's own types, and gnark's own verifier judges them.
//
//   - Make keys: [Setup].
//   - Make keys among many parties: [NewPowers], then [NewPair], each with Multiply and Check.
//   - Prove and verify: [Prove], [Verify].
//   - Store: [ProvingKey.Write] and [ReadProvingKey], [EncodeKey] and [DecodeKey], [EncodeProof]
//     and [DecodeProof].
//   - Hash as the verifier on Starknet does: [Hasher], [KeyHash].
//
// Proofs are not zero-knowledge: a round's inputs are no secret, so nothing is blinded.
package groth

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/consensys/gnark-crypto/ecc/bn254"
	"github.com/consensys/gnark-crypto/ecc/bn254/fr"
	"github.com/consensys/gnark-crypto/ecc/bn254/fr/fft"
	groth16 "github.com/consensys/gnark/backend/groth16/bn254"

	"github.com/tickproof/tickproof/circuits/internal/msm"
	"github.com/tickproof/tickproof/circuits/internal/r1cs"
)

// A ProvingKey proves one system. Any number of proofs may use it at once.
//
// It holds what gnark's proving key does, less the points for blinding, and with the quotient's
// points in another basis: see [quotient].
type ProvingKey struct {
	layout
	domain *fft.Domain

	alpha bn254.G1Affine
	beta  bn254.G2Affine

	a          []bn254.G1Affine // one for each of inA
	b          []bn254.G2Affine // one for each of inB
	k          []bn254.G1Affine // one for each of inK
	z          []bn254.G1Affine // one for each constraint
	basis      []bn254.G1Affine // one for each committed wire
	basisSigma []bn254.G1Affine // the same times σ, for the commitment's proof of knowledge
}

// layout lists the wires that have a point in each sum. It follows from the system alone.
type layout struct {
	inA, inB, inK []uint32
	private       []bool // by wire: neither public, committed nor the challenge
}

func newLayout(s *r1cs.System) layout {
	const inA, inB, inC = 1, 2, 4
	sides := make([]uint8, s.Wires)
	for i := range s.Len() {
		a, b, c := s.Constraint(i)
		for side, terms := range [...][]r1cs.Term{a, b, c} {
			for _, t := range terms {
				sides[t.Wire] |= 1 << side
			}
		}
	}
	l := layout{private: slices.Repeat([]bool{true}, s.Wires)}
	for _, w := range slices.Concat(verifierWires(s), s.Committed) {
		l.private[w] = false
	}
	for w, in := range sides {
		if in&inA != 0 {
			l.inA = append(l.inA, uint32(w))
		}
		if in&inB != 0 {
			l.inB = append(l.inB, uint32(w))
		}
		if in&inC != 0 || in != 0 && l.private[w] {
			l.inK = append(l.inK, uint32(w))
		}
	}
	return l
}

// verifierWires returns the wires whose values the verifier supplies, in the order of its key.
func verifierWires(s *r1cs.System) (wires []uint32) {
	for w := range uint32(1 + s.Public) {
		wires = append(wires, w)
	}
	return append(wires, s.Challenge)
}

// newDomain leaves out gnark-crypto's tables, which would take 128 bytes a constraint.
func newDomain(s *r1cs.System) *fft.Domain {
	return fft.NewDomain(uint64(s.Len()), fft.WithoutPrecompute())
}

// ErrOtherSetup is returned for a proving key and a verifying key that were not made together.
var ErrOtherSetup = errors.New("the proving key and the verifying key come from different setups")

// Matches checks, at no cost, that the keys share their first secrets.
func (pk *ProvingKey) Matches(vk *groth16.VerifyingKey) error {
	if pk.alpha != vk.G1.Alpha || pk.beta != vk.G2.Beta {
		return ErrOtherSetup
	}
	return nil
}

// Check checks what can be checked without a witness: that the key [ProvingKey.Matches], that
// every point is on its curve, and that a random commitment's proof of knowledge verifies.
func (pk *ProvingKey) Check(ctx context.Context, vk *groth16.VerifyingKey) error {
	if err := pk.Matches(vk); err != nil {
		return err
	}
	if err := allInG1(ctx, pk.a, pk.k, pk.z, pk.basis, pk.basisSigma); err != nil {
		return err
	}
	if err := all(ctx, [][]bn254.G2Affine{pk.b}, onTwist, errOffCurve, func(int) {}); err != nil {
		return err
	}

	values := make(fr.Vector, len(pk.basis))
	if err := values.SetRandom(); err != nil {
		return err
	}
	commitment, err := msm.G1.Sum(ctx, pk.basis, values)
	if err != nil {
		return err
	}
	knowledge, err := msm.G1.Sum(ctx, pk.basisSigma, values)
	if err != nil {
		return err
	}
	if vk.CommitmentKeys[0].Verify(commitment, knowledge) != nil {
		return fmt.Errorf("%w: their commitment keys differ", ErrOtherSetup)
	}
	return nil
}

func (pk *ProvingKey) inG1() []*[]bn254.G1Affine {
	return []*[]bn254.G1Affine{&pk.a, &pk.k, &pk.z, &pk.basis, &pk.basisSigma}
}

// block is how many rows or points a core takes at a time, between looks at the context.
const block = 1 << 14
