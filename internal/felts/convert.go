package felts

import (
	"math/big"

	"github.com/NethermindEth/juno/core/crypto"
	"github.com/NethermindEth/juno/core/felt"

	"github.com/tickproof/tickproof/terms"
)

// Selector returns the number by which Starknet knows a function or an event.
func Selector(name string) terms.Felt { return FromJuno(new(crypto.StarknetKeccak([]byte(name)))) }

// Number returns n as a felt.
func Number(n int) *felt.Felt { return new(felt.Felt).SetUint64(uint64(n)) }

// Juno converts to the felt that juno and starknet.go take. As JSON it has no leading zeros, which a node would refuse.
func Juno(f terms.Felt) *felt.Felt {
	number := f.Bytes()
	return new(felt.Felt).SetBytes(number[:])
}

// FromJuno is the reverse of [Juno].
func FromJuno(f *felt.Felt) terms.Felt {
	converted, _ := terms.Hash(f.Bytes()).Felt() // it is in range
	return converted
}

// AllJuno is [Juno] for a list. It never returns nil, which as JSON would be null.
func AllJuno(felts []terms.Felt) []*felt.Felt { return all(felts, Juno) }

// AllFromJuno is [FromJuno] for a list.
func AllFromJuno(felts []*felt.Felt) []terms.Felt { return all(felts, FromJuno) }

func all[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// Big returns a felt's number.
func Big(f terms.Felt) *big.Int {
	number := f.Bytes()
	return new(big.Int).SetBytes(number[:])
}

// FromBig returns n modulo the field's order, which is how Cairo holds a negative number.
func FromBig(n *big.Int) terms.Felt { return FromJuno(new(felt.Felt).SetBigInt(n)) }
