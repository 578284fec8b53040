package groth

import (
	"bytes"
	"math/big"
	"slices"

	"github.com/NethermindEth/juno/core/crypto"
	"github.com/NethermindEth/juno/core/felt"
	"github.com/consensys/gnark-crypto/ecc/bn254"
	"github.com/consensys/gnark-crypto/ecc/bn254/fp"
	"github.com/consensys/gnark-crypto/ecc/bn254/fr"
	groth16 "github.com/consensys/gnark/backend/groth16/bn254"
)

// A Hasher is the hash-to-field function that gives a commitment's challenge. It reads big-endian
// 32-byte words, splits each as Cairo does a u256, low half first, and takes Starknet's Poseidon.
type Hasher struct{ bytes.Buffer }

// Size returns the length of a hash.
func (*Hasher) Size() int { return felt.Bytes }

// BlockSize returns the length of a word. Only whole words may be written.
func (*Hasher) BlockSize() int { return fp.Bytes }

// Sum appends the hash to b.
func (h *Hasher) Sum(b []byte) []byte {
	var halves []*felt.Felt
	for word := range slices.Chunk(h.Bytes(), h.BlockSize()) {
		middle := len(word) / 2
		halves = append(halves, new(felt.Felt).SetBytes(word[middle:]), new(felt.Felt).SetBytes(word[:middle]))
	}
	hash := crypto.PoseidonArray(halves...)
	return append(b, hash.Marshal()...)
}

func challenge(commitment *bn254.G1Affine, public []fr.Element) (e fr.Element) {
	var h Hasher
	h.Write(commitment.Marshal())
	for i := range public {
		h.Write(public[i].Marshal())
	}
	return *e.SetBytes(h.Sum(nil))
}

// KeyHash returns the hash by which the verifier on Starknet knows a key: Poseidon over the number
// of public inputs, a mask of the committed ones, and the packed coordinates of the Miller value
// of (−α, β), of −γ, −δ, −σG and G, and of the inputs' points. The key has passed [CheckKey].
func KeyHash(vk *groth16.VerifyingKey) ([felt.Bytes]byte, error) {
	miller, err := bn254.MillerLoop([]bn254.G1Affine{*new(bn254.G1Affine).Neg(&vk.G1.Alpha)}, []bn254.G2Affine{vk.G2.Beta})
	if err != nil {
		return [felt.Bytes]byte{}, err
	}
	g := miller.C0 // only the ratio of the halves survives the final exponentiation
	g.Inverse(&g).Mul(&g, &miller.C1)
	coordinates := []fp.Element{g.B0.A0, g.B0.A1, g.B1.A0, g.B1.A1, g.B2.A0, g.B2.A1}
	for _, q := range []bn254.G2Affine{
		*new(bn254.G2Affine).Neg(&vk.G2.Gamma), *new(bn254.G2Affine).Neg(&vk.G2.Delta),
		vk.CommitmentKeys[0].GSigmaNeg, vk.CommitmentKeys[0].G,
	} {
		coordinates = append(coordinates, q.X.A0, q.X.A1, q.Y.A0, q.Y.A1)
	}
	for _, p := range vk.G1.K {
		coordinates = append(coordinates, p.X, p.Y)
	}
	head := []*felt.Felt{new(felt.Felt).SetUint64(PublicInputs), new(felt.Felt).SetUint64(1<<PublicInputs - 1)}
	hash := crypto.PoseidonArray(append(head, pack(coordinates)...)...)
	return hash.Bytes(), nil
}

// pack writes each six coordinates in seven felts. A coordinate is low + top·2²⁸⁸ modulo p, with
// low below 2²⁵¹ and the least such top, which is below 8. The seventh felt holds the six tops.
func pack(coordinates []fp.Element) (felts []*felt.Felt) {
	var unit fp.Element
	unit.SetBigInt(new(big.Int).Lsh(big.NewInt(1), 288))
	for group := range slices.Chunk(coordinates, 6) {
		var lows [6]fp.Element
		copy(lows[:], group)
		var tops uint64
		for i, low := range lows {
			for low.BigInt(new(big.Int)).BitLen() > 251 {
				low.Sub(&low, &unit)
				tops += 1 << (3 * i)
			}
			felts = append(felts, new(felt.Felt).SetBytes(low.Marshal()))
		}
		felts = append(felts, new(felt.Felt).SetUint64(tops))
	}
	return felts
}
