package digest

import (
	"fmt"
	"math/big"

	"github.com/consensys/gnark-crypto/ecc/bn254/fr"
	"github.com/consensys/gnark-crypto/ecc/bn254/fr/poseidon2"

	"github.com/tickproof/tickproof/world"
)

var permutation = poseidon2.NewDefaultPermutation()

// Native hashes field elements with gnark-crypto's default two-to-one Poseidon2.
var Native Hasher[fr.Element] = func(left, right fr.Element) fr.Element {
	state := []fr.Element{left, right}
	_ = permutation.Permutation(state) // fails only for another width
	return *right.Add(&right, &state[1])
}

// InRange returns an error that names the first field whose value is outside its range.
// Packing is one-to-one only for values that pass.
func InRange(fields []world.Field, values []int64) error {
	if len(values) != len(fields) {
		return fmt.Errorf("%d values for %d fields", len(values), len(fields))
	}
	for i, f := range fields {
		if values[i] < f.Min || values[i] > f.Max {
			return fmt.Errorf("%s: %d is outside %d..%d", f.Path, values[i], f.Min, f.Max)
		}
	}
	return nil
}

// Pack returns the words that hold the values, which must be in range.
func (l Layout) Pack(fields []world.Field, values []int64) []fr.Element {
	words := make([]fr.Element, len(l))
	var word, digit big.Int
	for i, digits := range l {
		word.SetUint64(0)
		for _, d := range digits {
			digit.SetUint64(uint64(values[d.Field]) - uint64(fields[d.Field].Min))
			word.Add(&word, digit.Lsh(&digit, uint(d.Shift)))
		}
		words[i].SetBigInt(&word)
	}
	return words
}

// State returns the hash of a state whose values are in range.
func State(game *world.Description, values []int64) fr.Element {
	constants := Native.Tree(Constants(game).Pack(game.Fields, values))
	return Native.State(constants, Variables(game).Pack(game.Fields, values))
}

// Result returns the hash of a round's posted words, its winner and its number of ticks.
func Result(posted []fr.Element, winner world.ID, ticks int) fr.Element {
	return Native.Result(posted, fr.NewElement(uint64(ticks)<<WinnerBits|uint64(winner)))
}

// Power returns 2^n.
func Power(n int) (e fr.Element) {
	e.SetBigInt(new(big.Int).Lsh(big.NewInt(1), uint(n)))
	return e
}

// A Log is the running hash of a round's inputs. The zero Log has none.
type Log struct {
	Chain, Pending fr.Element
	Ticks          int
}

// Append adds one tick's inputs, which must be in range.
func (l *Log) Append(layout Inputs, tick []int64) {
	shift := Power(layout.TickBits)
	l.Ticks++
	for _, word := range layout.Tick.Pack(layout.Fields, tick) {
		l.Pending.Mul(&l.Pending, &shift).Add(&l.Pending, &word)
		if l.Ticks%layout.TicksPerWord == 0 {
			l.Chain, l.Pending = Native(l.Chain, l.Pending), fr.Element{}
		}
	}
}

// Link returns the hash that joins two chunks.
func (l *Log) Link(state fr.Element, random uint32) fr.Element {
	counters := fr.NewElement(uint64(l.Ticks)<<RandomBits | uint64(random))
	return Native.Link(state, counters, Native.Log(l.Chain, l.Pending))
}

// Transcript returns the transcript hash.
func (l *Log) Transcript() fr.Element {
	return Native.Transcript(Native.Log(l.Chain, l.Pending), fr.NewElement(uint64(l.Ticks)))
}
