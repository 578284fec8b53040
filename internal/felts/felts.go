// Package felts converts Starknet's field elements, and writes BN254's values as the verifier on
// Starknet reads them. The prover and the Starknet ledger share it.
//
//   - Convert a terms.Felt: [Juno] and [FromJuno], [Big] and [FromBig].
//   - Name a function or an event: [Selector].
//   - Derive a commitment's challenge: [Challenge].
//   - Encode a verifying key: [Key].
//   - Encode numbers: [Words] exactly, [Pack] tightly.
package felts

import (
	"math/big"
	"slices"

	"github.com/NethermindEth/juno/core/crypto"
	"github.com/NethermindEth/juno/core/felt"
	"github.com/consensys/gnark-crypto/ecc/bn254"
	"github.com/consensys/gnark-crypto/ecc/bn254/fp"
	"github.com/consensys/gnark-crypto/ecc/bn254/fr"
	groth16 "github.com/consensys/gnark/backend/groth16/bn254"
)

// Group is how many coordinates [Pack] writes together, in one felt more.
const Group = 6

// Words splits big-endian 32-byte words as Cairo does a u256, low half first.
func Words(data []byte) (halves []*felt.Felt) {
	for word := range slices.Chunk(data, fp.Bytes) {
		middle := len(word) / 2
		halves = append(halves, new(felt.Felt).SetBytes(word[middle:]), new(felt.Felt).SetBytes(word[:middle]))
	}
	return halves
}

// HashWords returns Starknet's Poseidon of the data's [Words].
func HashWords(data []byte) *felt.Felt {
	hash := crypto.PoseidonArray(Words(data)...)
	return &hash
}

// Challenge returns the value of a commitment's wire: the hash of the commitment and the public inputs.
func Challenge(commitment *bn254.G1Affine, public []fr.Element) (e fr.Element) {
	data := commitment.Marshal()
	for i := range public {
		data = append(data, public[i].Marshal()...)
	}
	return *e.SetBytes(HashWords(data).Marshal())
}

// Key returns the number of public inputs, a mask that says that all are committed, and the packed
// coordinates of the Miller value of (−α, β), of −γ, −δ, −σG and G, and of the inputs' points.
// The key has one commitment.
func Key(vk *groth16.VerifyingKey) ([]*felt.Felt, error) {
	miller, err := bn254.MillerLoop([]bn254.G1Affine{*new(bn254.G1Affine).Neg(&vk.G1.Alpha)}, []bn254.G2Affine{vk.G2.Beta})
	if err != nil {
		return nil, err
	}
	coordinates := Torus(miller)
	for _, q := range []bn254.G2Affine{
		*new(bn254.G2Affine).Neg(&vk.G2.Gamma), *new(bn254.G2Affine).Neg(&vk.G2.Delta),
		vk.CommitmentKeys[0].GSigmaNeg, vk.CommitmentKeys[0].G,
	} {
		coordinates = append(coordinates, q.X.A0, q.X.A1, q.Y.A0, q.Y.A1)
	}
	for _, p := range vk.G1.K {
		coordinates = append(coordinates, p.X, p.Y)
	}
	inputs := len(vk.G1.K) - 2
	return append([]*felt.Felt{Number(inputs), Number(1<<inputs - 1)}, Pack(coordinates)...), nil
}

// Torus returns the g for which f is 1 + g·w times an element of Fp6. Only g survives the final
// exponentiation.
func Torus(f bn254.GT) []fp.Element {
	g := f.C0
	g.Inverse(&g).Mul(&g, &f.C1)
	return []fp.Element{g.B0.A0, g.B0.A1, g.B1.A0, g.B1.A1, g.B2.A0, g.B2.A1}
}

// topUnit is the place of a Cairo u384's fourth limb, which a circuit reduces for free.
var topUnit = new(fp.Element).SetBigInt(new(big.Int).Lsh(big.NewInt(1), 288))

// Pack writes each six coordinates in seven felts, and fills the last six with zeros. A coordinate
// is low + top·2²⁸⁸ modulo p, with low below 2²⁵¹ and the least such top, which is below 8. The
// seventh felt holds the six tops.
func Pack(coordinates []fp.Element) (felts []*felt.Felt) {
	for group := range slices.Chunk(coordinates, Group) {
		var lows [Group]fp.Element
		copy(lows[:], group)
		tops := 0
		for i, low := range lows {
			for low.BigInt(new(big.Int)).BitLen() > 251 {
				low.Sub(&low, topUnit)
				tops += 1 << (3 * i)
			}
			felts = append(felts, new(felt.Felt).SetBytes(low.Marshal()))
		}
		felts = append(felts, Number(tops))
	}
	return felts
}

// Unpack reads what [Pack] writes.
func Unpack(felts []*felt.Felt) (coordinates []fp.Element) {
	for ; len(felts) > Group; felts = felts[Group+1:] {
		for i, low := range felts[:Group] {
			top := fp.NewElement(felts[Group].Uint64() >> (3 * i) & 7)
			coordinates = append(coordinates, *top.Mul(&top, topUnit).Add(&top, new(fp.Element).SetBytes(low.Marshal())))
		}
	}
	return coordinates
}
