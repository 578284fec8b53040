package r1cs

import "github.com/consensys/gnark-crypto/ecc/bn254/fr"

// A set is a table whose rows are all true, so the prover may count each as often as it likes.
type set struct {
	uses  map[fr.Element]uint32 // the wire that counts a row, by its first word
	taken [][]Term              // the first word of each lookup
}

// Offer makes a table hold the rows for [Builder.Take]. Each row's first word is a constant of its own.
func (b *Builder) Offer(table int, rows [][]Expr) {
	offer := &set{uses: map[fr.Element]uint32{}}
	for _, row := range rows {
		name, _ := row[0].Constant()
		offer.uses[name] = b.Wires(1)
		b.Lookup(table, Wire(offer.uses[name]).Times(minusOne), row...)
	}
	b.offered[table], b.system.solution.sets = offer, append(b.system.solution.sets, offer)
}

// Take requires the words to be one of the rows that a table offers.
func (b *Builder) Take(table int, words ...Expr) {
	offer := b.offered[table]
	offer.taken = append(offer.taken, b.side(words[0]))
	b.Lookup(table, Int(1), words...)
}

func (s *System) countSets(wires []fr.Element) {
	for _, offer := range s.solution.sets {
		for _, wire := range offer.uses {
			wires[wire].SetZero()
		}
		for _, name := range offer.taken {
			if wire, ok := offer.uses[s.Sum(name, wires)]; ok {
				wires[wire].Sub(&wires[wire], &minusOne)
			}
		}
	}
}
