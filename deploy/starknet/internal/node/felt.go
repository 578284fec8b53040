package node

import (
	"math/big"

	"github.com/NethermindEth/juno/core/felt"
	"github.com/NethermindEth/starknet.go/utils"

	"github.com/tickproof/tickproof/terms"
)

// Felt is an element of Starknet's field.
type Felt = terms.Felt

// Selector returns the number by which Starknet knows a function or an event.
func Selector(name string) Felt { return fromWire(utils.GetSelectorFromNameFelt(name)) }

// wire converts to starknet.go's felt. Requests need it, as the specification allows no leading zeros.
func wire(f Felt) *felt.Felt {
	b := f.Bytes()
	return new(felt.Felt).SetBytes(b[:])
}

// wires never returns nil, which would be sent as null.
func wires(felts []Felt) []*felt.Felt {
	out := make([]*felt.Felt, len(felts))
	for i, f := range felts {
		out[i] = wire(f)
	}
	return out
}

func fromWire(f *felt.Felt) Felt {
	out, _ := terms.Hash(f.Bytes()).Felt() // both are in range
	return out
}

func integer(f Felt) *big.Int {
	b := f.Bytes()
	return new(big.Int).SetBytes(b[:])
}
