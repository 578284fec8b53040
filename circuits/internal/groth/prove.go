package groth

import (
	"context"
	"errors"
	"fmt"
	"runtime"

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

	p := &prover{system: s, key: pk, wires: wires}
	for _, stage := range stages {
		if err := stage.run(p, ctx); err != nil {
			return nil, err
		}
		if s.Len() > large {
			runtime.GC()
		}
	}
	proof := p.proof // which frees the rest
	return &proof, nil
}

// large is the number of constraints above which a stage's arrays are collected before the next stage makes its own.
// That takes milliseconds, and left to itself the collector would let them pile up in proportion to the key.
const large = 1 << 18

// A prover is one proof under way.
type prover struct {
	system *r1cs.System
	key    *ProvingKey
	wires  []fr.Element
	values msm.Values   // the wires so far
	sides  []fr.Element // as [evaluate] and then [quotient] leave them
	proof  groth16.Proof
}

// The stages each use all cores. They go one at a time, so that each frees its memory for the next.
var stages = []struct {
	name string
	run  func(*prover, context.Context) error
}{
	{"commit", (*prover).commit},
	{"answer", (*prover).answer},
	{"wires", (*prover).sumWires},
	{"evaluate", (*prover).evaluate},
	{"fft", (*prover).quotient},
	{"quotient", (*prover).sumQuotient},
}

func (p *prover) commit(ctx context.Context) error {
	p.values.Append(p.wires[:p.system.Challenge])
	p.proof.Commitments = make([]bn254.G1Affine, 1)
	var sums errgroup.Group
	p.sum(ctx, &sums, &p.proof.Commitments[0], p.key.basis, p.system.Committed)
	p.sum(ctx, &sums, &p.proof.CommitmentPok, p.key.basisSigma, p.system.Committed)
	return sums.Wait()
}

func (p *prover) sum(ctx context.Context, sums *errgroup.Group, into *bn254.G1Affine, points []bn254.G1Affine, of []uint32) {
	parallel.Go(ctx, sums, func() (err error) { *into, err = msm.G1.SumOf(ctx, points, of, &p.values); return err })
}

func (p *prover) answer(ctx context.Context) error {
	return p.system.AnswerContext(ctx, p.wires, felts.Challenge(&p.proof.Commitments[0], p.wires[1:1+p.system.Public]))
}

func (p *prover) sumWires(ctx context.Context) error {
	p.values.Append(p.wires[p.system.Challenge:])
	pk, proof := p.key, &p.proof
	var sums errgroup.Group
	p.sum(ctx, &sums, &proof.Ar, pk.a, pk.inA)
	p.sum(ctx, &sums, &proof.Krs, pk.k, pk.inK)
	parallel.Go(ctx, &sums, func() (err error) { proof.Bs, err = msm.G2.SumOf(ctx, pk.b, pk.inB, &p.values); return err })
	if err := sums.Wait(); err != nil {
		return err
	}
	proof.Ar.Add(&proof.Ar, &pk.alpha)
	proof.Bs.Add(&proof.Bs, &pk.beta)
	p.values = msm.Values{}
	return nil
}

func (p *prover) evaluate(ctx context.Context) (err error) {
	p.sides, err = evaluate(ctx, p.system, int(p.key.domain.Cardinality), p.wires)
	p.wires = nil
	return err
}

func (p *prover) quotient(ctx context.Context) error { return quotient(ctx, p.key.domain, p.sides) }

func (p *prover) sumQuotient(ctx context.Context) error {
	z, err := msm.G1.Sum(ctx, p.key.z, p.sides[:len(p.key.z)])
	p.proof.Krs.Add(&p.proof.Krs, &z)
	return err
}
