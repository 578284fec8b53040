// Package r1cs is a rank-1 constraint system over BN254's scalar field, with one commitment
// and the lookup arguments that it makes possible.
package r1cs

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"

	"github.com/consensys/gnark-crypto/ecc/bn254/fr"
)

// A Term is a wire times one of the system's coefficients.
type Term struct{ Wire, Coeff uint32 }

// The first two coefficients of every system.
const (
	CoeffOne = iota
	CoeffMinusOne
)

// A System is a list of constraints A·B = C, each side a sum of terms.
//
// Wire 0 is the constant 1 and the public inputs follow it. The commitment covers the Committed
// wires and every public input. Wires after Challenge depend on it, and no others do.
type System struct {
	Wires     int
	Public    int
	Committed []uint32 // ascending; Mask is among them
	Mask      uint32   // takes any value, which keeps the commitment from being the point at infinity
	Challenge uint32   // the hash of the commitment and the public inputs

	Coeffs []fr.Element
	terms  []Term
	ends   []uint32 // where each side starts in terms, three to a constraint, and where the last ends

	solution solution
}

// Len returns the number of constraints.
func (s *System) Len() int { return len(s.ends) / 3 }

// Constraint returns the sides of a constraint. A wire may occur more than once in a side.
func (s *System) Constraint(i int) (a, b, c []Term) {
	e := s.ends[3*i : 3*i+4]
	return s.terms[e[0]:e[1]], s.terms[e[1]:e[2]], s.terms[e[2]:e[3]]
}

// Sum returns the value of one side.
func (s *System) Sum(side []Term, wires []fr.Element) (sum fr.Element) {
	var product fr.Element
	for _, t := range side {
		switch wire := &wires[t.Wire]; {
		case t.Coeff == CoeffOne:
			sum.Add(&sum, wire)
		case wire.IsZero():
		case t.Coeff == CoeffMinusOne:
			sum.Sub(&sum, wire)
		case wire.IsOne():
			sum.Add(&sum, &s.Coeffs[t.Coeff])
		default:
			sum.Add(&sum, product.Mul(&s.Coeffs[t.Coeff], wire))
		}
	}
	return sum
}

// Check returns an error that names the first constraint that the wires break.
func (s *System) Check(wires []fr.Element) error {
	for i := range s.Len() {
		a, b, c := s.Constraint(i)
		left, right, out := s.Sum(a, wires), s.Sum(b, wires), s.Sum(c, wires)
		if !left.Mul(&left, &right).Equal(&out) {
			return fmt.Errorf("constraint %d of %d is not satisfied", i, s.Len())
		}
	}
	return nil
}

// Hash identifies the system: two with the same hash take the same keys.
func (s *System) Hash() [sha256.Size]byte {
	h := sha256.New()
	buffer := make([]byte, 0, 1<<16)
	put := func(numbers ...uint32) {
		for _, n := range numbers {
			if buffer = binary.LittleEndian.AppendUint32(buffer, n); len(buffer) == cap(buffer) {
				h.Write(buffer)
				buffer = buffer[:0]
			}
		}
	}
	put(uint32(s.Wires), uint32(s.Public), s.Mask, s.Challenge, uint32(len(s.Committed)), uint32(len(s.ends)))
	put(s.Committed...)
	put(s.ends...)
	for _, t := range s.terms {
		put(t.Wire, t.Coeff)
	}
	h.Write(buffer)
	for i := range s.Coeffs {
		h.Write(s.Coeffs[i].Marshal())
	}
	return [sha256.Size]byte(h.Sum(nil))
}
