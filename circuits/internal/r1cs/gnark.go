package r1cs

import (
	"math/big"

	"github.com/consensys/gnark/frontend"
	"github.com/consensys/gnark/std/multicommit"
)

// Define adds the system to a circuit of gnark's, given a variable for each wire before the
// challenge. The commitment is the one that gnark's own gadgets share.
func (s *System) Define(api frontend.API, early []frontend.Variable) {
	wires := make([]frontend.Variable, s.Wires)
	copy(wires, early)
	coeffs := make([]*big.Int, len(s.Coeffs))
	for i := range coeffs {
		coeffs[i] = s.Coeffs[i].BigInt(new(big.Int))
	}
	sum := func(side []Term) frontend.Variable {
		terms := make([]frontend.Variable, len(side))
		for i, t := range side {
			terms[i] = api.Mul(wires[t.Wire], coeffs[t.Coeff])
		}
		return api.Add(0, 0, terms...)
	}
	committed := append([]frontend.Variable(nil), wires[1:1+s.Public]...)
	for _, w := range s.Committed {
		committed = append(committed, wires[w])
	}
	multicommit.WithCommitment(api, func(api frontend.API, challenge frontend.Variable) error {
		wires[s.Challenge] = challenge
		solved := make([]bool, s.Len())
		for _, at := range s.solution.products[s.solution.early:] {
			a, b, c := s.Constraint(int(at))
			wires[c[0].Wire], solved[at] = api.Sub(api.Mul(sum(a), sum(b)), sum(c[1:])), true
		}
		for _, at := range s.solution.quotients {
			a, b, c := s.Constraint(int(at))
			wires[a[0].Wire], solved[at] = api.DivUnchecked(sum(c), sum(b)), true
		}
		for at := range s.Len() {
			if a, b, c := s.Constraint(at); !solved[at] {
				api.AssertIsEqual(api.Mul(sum(a), sum(b)), sum(c))
			}
		}
		return nil
	}, committed...)
}

// Variable returns e in a circuit of gnark's, given a variable for each wire.
func (e Expr) Variable(api frontend.API, wires []frontend.Variable) frontend.Variable {
	terms := make([]frontend.Variable, len(e))
	for i, t := range e {
		terms[i] = api.Mul(wires[t.Wire], t.By.BigInt(new(big.Int)))
	}
	return api.Add(0, 0, terms...)
}
