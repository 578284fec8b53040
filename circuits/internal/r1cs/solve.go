package r1cs

import (
	"context"
	"slices"

	"github.com/consensys/gnark-crypto/ecc/bn254/fr"

	"github.com/tickproof/tickproof/circuits/internal/parallel"
)

// solution says how to find the wires that the builder made for itself.
type solution struct {
	products  []uint32 // constraints that define the first wire of their C
	early     int      // how many of those come before the challenge
	quotients []uint32 // constraints that define the one wire of their A

	firstRanged, ranged int    // the quotients that are range checks
	uses                uint32 // the first of the wires that count each table row's uses
	tableSize           int
	sets                []*set
}

// Solve fills every wire up to the mask, given those that came from [Builder.Wires].
// It does not judge them: [System.Check] does.
func (s *System) Solve(wires []fr.Element) {
	wires[0].SetOne()
	s.multiply(s.solution.products[:s.solution.early], wires)
	s.countSets(wires)

	wires[s.Challenge].SetZero() // so that a range check's B, which is α − value, gives the value
	uses := make([]uint64, s.solution.tableSize)
	for i := range s.solution.ranged {
		_, gap, _ := s.Constraint(s.solution.firstRanged + i)
		value := s.Sum(gap, wires)
		if n := value.Neg(&value).Bits(); n[1]|n[2]|n[3] == 0 && n[0] < uint64(len(uses)) {
			uses[n[0]]++
		}
	}
	for i, n := range uses {
		wires[int(s.solution.uses)+i].SetUint64(n)
	}
}

// Answer fills the challenge and the wires after it.
func (s *System) Answer(wires []fr.Element, challenge fr.Element) {
	_ = s.AnswerContext(context.Background(), wires, challenge) // only a context can fail it
}

// AnswerContext is Answer on the cores that ctx allows, until ctx is done.
func (s *System) AnswerContext(ctx context.Context, wires []fr.Element, challenge fr.Element) error {
	wires[s.Challenge] = challenge
	s.multiply(s.solution.products[s.solution.early:], wires)
	return parallel.Blocks(ctx, len(s.solution.quotients), divisions, func(from, to int) {
		s.divide(s.solution.quotients[from:to], wires)
	})
}

// divisions is how many quotients share an inversion. No quotient depends on another.
const divisions = 1024

// divide makes a quotient zero if its denominator is.
func (s *System) divide(constraints []uint32, wires []fr.Element) {
	var denominators [divisions]fr.Element
	product := fr.One() // of the denominators so far; each numerator is multiplied by those before its own
	for i, at := range constraints {
		a, b, c := s.Constraint(int(at))
		quotient := &wires[a[0].Wire]
		if *quotient = s.Sum(c, wires); quotient.IsZero() {
			continue
		}
		if denominators[i] = s.Sum(b, wires); denominators[i].IsZero() {
			quotient.SetZero()
			continue
		}
		quotient.Mul(quotient, &product)
		product.Mul(&product, &denominators[i])
	}
	product.Inverse(&product)
	for i, at := range slices.Backward(constraints) {
		if !denominators[i].IsZero() {
			a, _, _ := s.Constraint(int(at))
			wires[a[0].Wire].Mul(&wires[a[0].Wire], &product)
			product.Mul(&product, &denominators[i])
		}
	}
}

func (s *System) multiply(constraints []uint32, wires []fr.Element) {
	for _, at := range constraints {
		a, b, c := s.Constraint(int(at))
		left, right, rest := s.Sum(a, wires), s.Sum(b, wires), s.Sum(c[1:], wires)
		wires[c[0].Wire].Sub(left.Mul(&left, &right), &rest)
	}
}
