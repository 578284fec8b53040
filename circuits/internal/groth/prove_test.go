package groth

import (
	"bytes"
	"context"
	"io"
	"math/big"
	"slices"
	"testing"

	"github.com/consensys/gnark-crypto/ecc/bn254"
	"github.com/consensys/gnark-crypto/ecc/bn254/fr"
	"github.com/consensys/gnark/backend"
	groth16 "github.com/consensys/gnark/backend/groth16/bn254"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/tickproof/tickproof/circuits/internal/r1cs"
)

// gnarkVerify calls gnark with nothing of ours but the hash.
func gnarkVerify(vk *groth16.VerifyingKey, proof *groth16.Proof, public []fr.Element) error {
	return groth16.Verify(proof, vk, slices.Clone(public), backend.WithVerifierHashToFieldFunction(new(Hasher)))
}

func TestGnarkAcceptsProofs(t *testing.T) {
	for _, bits := range []int{9, 10, 12} {
		f := newFixture(t, bits)
		require.NoError(t, gnarkVerify(f.vk, f.proof, f.public), "2^%d", bits)
		require.NoError(t, CheckKey(f.vk))
	}
}

func TestEveryAmountOfPadding(t *testing.T) {
	for _, constraints := range []int{255, 256, 257} {
		build := func(extra int) (*r1cs.System, uint32) {
			b := r1cs.NewBuilder(PublicInputs, 2)
			x := b.Wires(2) // the second is in no constraint
			for i := range PublicInputs {
				b.Publish(i, r1cs.Wire(x).Plus(r1cs.Int(i-3)))
			}
			b.InTable(r1cs.Wire(x))
			for range extra {
				// A wire that cancels out of a side has the point at infinity there.
				b.Constrain(append(r1cs.Wire(x), r1cs.Int(0).Minus(r1cs.Wire(x))...), r1cs.Wire(x), nil)
			}
			return b.Finish(), x
		}
		bare, _ := build(0)
		s, x := build(constraints - bare.Len())
		wires := make([]fr.Element, s.Wires)
		wires[x].SetUint64(3)
		s.Solve(wires)
		pk, vk, err := Setup(t.Context(), s, nil)
		require.NoError(t, err)
		proof, err := Prove(t.Context(), s, pk, wires)
		require.NoError(t, err)
		require.NoError(t, gnarkVerify(vk, proof, wires[1:5]), "%d constraints", constraints)
	}
}

func TestTamperingIsRefused(t *testing.T) {
	f := newFixture(t, 10)
	before := slices.Clone(f.wires)
	require.NoError(t, Verify(f.vk, f.proof, f.public))
	require.Equal(t, before, f.wires, "Verify wrote past its inputs")

	other, err := Prove(t.Context(), f.system, f.pk, slices.Clone(f.wires))
	require.NoError(t, err)
	require.NotEqual(t, f.proof.Commitments, other.Commitments, "the mask is not random")
	for name, swap := range map[string]func(*groth16.Proof){
		"A":                  func(p *groth16.Proof) { p.Ar = other.Ar },
		"B":                  func(p *groth16.Proof) { p.Bs = other.Bs },
		"C":                  func(p *groth16.Proof) { p.Krs = other.Krs },
		"commitment":         func(p *groth16.Proof) { p.Commitments = other.Commitments },
		"proof of knowledge": func(p *groth16.Proof) { p.CommitmentPok = other.CommitmentPok },
		"both of those":      func(p *groth16.Proof) { p.Commitments, p.CommitmentPok = other.Commitments, other.CommitmentPok },
	} {
		forged := *f.proof
		swap(&forged)
		require.Error(t, Verify(f.vk, &forged, f.public), name)
	}
	for i := range f.public {
		public := slices.Clone(f.public)
		public[i].Double(&public[i])
		require.Error(t, Verify(f.vk, f.proof, public), "public input %d", i)
	}
	require.Error(t, Verify(newFixture(t, 10).vk, f.proof, f.public), "another setup's key")
	require.Error(t, groth16.Verify(f.proof, f.vk, slices.Clone(f.public)), "gnark's default hash")
}

func TestBadWitnessesAreRefused(t *testing.T) {
	f := newFixture(t, 10)
	for _, wire := range []uint32{1, f.system.Committed[0], f.system.Mask - 1} {
		wires := slices.Clone(f.wires)
		wires[wire].SetUint64(1 << 40)
		_, err := Prove(t.Context(), f.system, f.pk, wires)
		require.ErrorIs(t, err, ErrUnsatisfied)
		require.ErrorContains(t, err, f.system.Check(wires).Error())
	}
	_, err := Prove(t.Context(), f.system, f.pk, f.wires[1:])
	require.ErrorContains(t, err, "wires")
	system, wires := sample(9)
	_, err = Prove(t.Context(), system, f.pk, wires)
	require.ErrorContains(t, err, "another circuit")
}

func TestOneKeyProvesManyAtOnce(t *testing.T) {
	f := newFixture(t, 10)
	var provers errgroup.Group
	for range 3 {
		provers.Go(func() error {
			proof, err := Prove(t.Context(), f.system, f.pk, slices.Clone(f.wires))
			if err != nil {
				return err
			}
			return Verify(f.vk, proof, f.public)
		})
	}
	require.NoError(t, provers.Wait())
}

func TestProgressAndCancelling(t *testing.T) {
	system, wires := sample(10)
	var steps []int
	var total int
	pk, _, err := Setup(t.Context(), system, func(done, of int) { steps, total = append(steps, done), of })
	require.NoError(t, err)
	require.True(t, slices.IsSorted(steps))
	require.Equal(t, []int{0, total}, []int{steps[0], steps[len(steps)-1]})

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var reached int
	_, _, err = Setup(ctx, system, func(done, _ int) {
		if reached = done; done > 0 {
			cancel()
		}
	})
	require.ErrorIs(t, err, context.Canceled)
	require.Less(t, reached, total/2)
	_, err = Prove(ctx, system, pk, wires)
	require.ErrorIs(t, err, context.Canceled)
}

func TestWipeLeavesNoSecret(t *testing.T) {
	system, _ := sample(9)
	var waste toxicWaste
	require.NoError(t, waste.draw())
	logs, err := waste.logarithms(t.Context(), system, &ProvingKey{layout: newLayout(system), domain: newDomain(system)})
	require.NoError(t, err)
	vectors := [][]fr.Element{logs.a, logs.b, logs.k, logs.z, logs.basis, logs.basisSigma, logs.verifierG1, logs.verifierG2}
	for _, v := range vectors {
		require.NotEqual(t, make([]fr.Element, len(v)), v)
	}
	waste.discard(logs.a, nil)
	require.Equal(t, make([]fr.Element, len(logs.a)), logs.a)
	waste.wipe()
	require.Zero(t, waste)
	for _, v := range vectors {
		require.Equal(t, make([]fr.Element, len(v)), v)
	}
}

func TestProvingKeyRoundTrip(t *testing.T) {
	f := newFixture(t, 13) // more points than are read at once
	var file bytes.Buffer
	require.NoError(t, f.pk.Write(&file))
	require.EqualValues(t, file.Len(), f.pk.Size())
	pk, err := ReadProvingKey(bytes.NewReader(file.Bytes()), f.system)
	require.NoError(t, err)
	require.Equal(t, f.pk, pk)
	_, err = ReadProvingKey(bytes.NewReader(file.Bytes()[:file.Len()-1]), f.system)
	require.ErrorIs(t, err, io.ErrUnexpectedEOF)
}

func TestCheckFindsBadPoints(t *testing.T) {
	f := newFixture(t, 9)
	require.NoError(t, f.pk.Check(t.Context(), f.vk))
	require.ErrorIs(t, f.pk.Check(t.Context(), newFixture(t, 9).vk), ErrOtherSetup)

	limbs := []*uint64{&f.pk.b[1].Y.A1[0]}
	for _, points := range f.pk.inG1() {
		limbs = append(limbs, &(*points)[len(*points)-1].X[2])
	}
	for _, limb := range limbs {
		*limb ^= 1
		require.ErrorContains(t, f.pk.Check(t.Context(), f.vk), "not on the curve")
		*limb ^= 1
	}
	f.pk.basisSigma[0] = *new(bn254.G1Affine).ScalarMultiplicationBase(big.NewInt(7))
	require.ErrorIs(t, f.pk.Check(t.Context(), f.vk), ErrOtherSetup)
}
