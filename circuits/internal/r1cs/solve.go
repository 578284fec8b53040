package r1cs

import "github.com/consensys/gnark-crypto/ecc/bn254/fr"

// solution says how to find the wires that the builder made for itself.
type solution struct {
	products  []uint32 // constraints that define the first wire of their C
	early     int      // how many of those come before the challenge
	quotients []uint32 // constraints that define the one wire of their A

	firstRanged, ranged int    // the quotients that are range checks
	uses                uint32 // the first of the wires that count each table row's uses
	tableSize           int
}

// Solve fills every wire up to the mask, given those that came from [Builder.Wires].
// It does not judge them: [System.Check] does.
func (s *System) Solve(wires []fr.Element) {
	wires[0].SetOne()
	s.multiply(s.solution.products[:s.solution.early], wires)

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
	wires[s.Challenge] = challenge
	s.multiply(s.solution.products[s.solution.early:], wires)

	denominators := make([]fr.Element, len(s.solution.quotients))
	for i, at := range s.solution.quotients {
		_, b, _ := s.Constraint(int(at))
		denominators[i] = s.Sum(b, wires)
	}
	for i, inverse := range fr.BatchInvert(denominators) {
		a, _, c := s.Constraint(int(s.solution.quotients[i]))
		numerator := s.Sum(c, wires)
		wires[a[0].Wire].Mul(&numerator, &inverse)
	}
}

func (s *System) multiply(constraints []uint32, wires []fr.Element) {
	for _, at := range constraints {
		a, b, c := s.Constraint(int(at))
		left, right, rest := s.Sum(a, wires), s.Sum(b, wires), s.Sum(c[1:], wires)
		wires[c[0].Wire].Sub(left.Mul(&left, &right), &rest)
	}
}
