package formulas

import (
	"math/big"

	"github.com/consensys/gnark-crypto/ecc/bn254/fr/poseidon2"

	"github.com/tickproof/tickproof/deploy/starknet/internal/verifier/arith"
)

// Compress is gnark-crypto's default two-to-one Poseidon2, with which the game contract hashes.
var Compress = &arith.Func{
	Name: "compress", Doc: "Returns Poseidon2's compression of two words, which it first reduces modulo r.", Modulus: r,
	In: []port{value("pair", 2)}, Out: []port{value("digest", 1)},
	Body: func(in [][]V) [][]V {
		mix := func(s [2]V) [2]V {
			sum := s[0].Add(s[1])
			return [2]V{sum.Add(s[0]), sum.Add(s[1])}
		}
		s := mix([2]V(in[0]))
		for _, keys := range poseidon2.GetDefaultParameters().RoundKeys {
			for i, k := range keys {
				x := s[i].Add(s[i].Const(k.BigInt(new(big.Int))))
				x2 := x.Mul(x)
				s[i] = x2.Mul(x2).Mul(x)
			}
			second := s[1]
			if s = mix(s); len(keys) == 1 {
				s[1] = s[1].Add(second)
			}
		}
		return [][]V{{s[1].Add(in[0][1])}}
	},
}
