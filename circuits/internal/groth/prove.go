package groth

import (
	"context"
	"errors"
	"fmt"

	"github.com/consensys/gnark-crypto/ecc/bn254"
	"github.com/consensys/gnark-crypto/ecc/bn254/fr"
	groth16 "github.com/consensys/gnark/backend/groth16/bn254"
	"golang.org/x/sync/errgroup"

	"github.com/tickproof/tickproof/circuits/internal/msm"
	"github.com/tickproof/tickproof/circuits/internal/parallel"
	"github.com/tickproof/tickproof/circuits/internal/r1cs"
	"github.com/tickproof/tickproof/internal/felts"
)

// ErrUnsatisfied is returned by [Prove] for wires that break a constraint.
var ErrUnsatisfied = errors.New("the witness does not fit the circuit")

// Prove proves that the wires satisfy the system. The caller has filled its own wires and called
// [r1cs.System.Solve]; Prove fills the mask, the challenge and all that follows them.
func Prove(ctx context.Context, s *r1cs.System, pk *ProvingKey, wires []fr.Element) (*groth16.Proof, error) {
	if len(wires) != s.Wires {
		return nil, fmt.Errorf("the witness has %d wires, but the circuit has %d", len(wires), s.Wires)
	}
	if len(pk.private) != s.Wires || len(pk.z) != s.Len() || len(pk.basis) != len(s.Committed) {
		return nil, errors.New("the proving key was made for another circuit")
	}
	if _, err := wires[s.Mask].SetRandom(); err != nil {
		return nil, err
	}

	proof := &groth16.Proof{Commitments: make([]bn254.G1Affine, 1)}
	var z bn254.G1Affine
	tasks, ctx := errgroup.WithContext(ctx)
	sum := func(into *bn254.G1Affine, points []bn254.G1Affine, of []uint32) {
		parallel.Go(ctx, tasks, func() (err error) { *into, err = msm.G1.SumOf(ctx, points, of, wires); return err })
	}
	sum(&proof.CommitmentPok, pk.basisSigma, s.Committed)
	parallel.Go(ctx, tasks, func() (err error) {
		if proof.Commitments[0], err = msm.G1.SumOf(ctx, pk.basis, s.Committed, wires); err != nil {
			return err
		}
		s.Answer(wires, felts.Challenge(&proof.Commitments[0], wires[1:1+s.Public]))
		a, b, err := evaluate(ctx, s, wires)
		if err != nil {
			return err
		}

		sum(&proof.Ar, pk.a, pk.inA)
		sum(&proof.Krs, pk.k, pk.inK)
		parallel.Go(ctx, tasks, func() (err error) { proof.Bs, err = msm.G2.SumOf(ctx, pk.b, pk.inB, wires); return err })
		scalars, err := quotient(ctx, pk.domain, a, b)
		if err != nil {
			return err
		}
		z, err = msm.G1.Sum(ctx, pk.z, scalars)
		return err
	})
	if err := tasks.Wait(); err != nil {
		return nil, err
	}
	proof.Ar.Add(&proof.Ar, &pk.alpha)
	proof.Bs.Add(&proof.Bs, &pk.beta)
	proof.Krs.Add(&proof.Krs, &z)
	return proof, nil
}
