package groth

import (
	"bytes"

	"github.com/NethermindEth/juno/core/crypto"
	"github.com/NethermindEth/juno/core/felt"
	"github.com/consensys/gnark-crypto/ecc/bn254/fp"
	groth16 "github.com/consensys/gnark/backend/groth16/bn254"

	"github.com/tickproof/tickproof/internal/felts"
)

// A Hasher gives gnark a commitment's challenge, as [felts.Challenge] computes it.
type Hasher struct{ bytes.Buffer }

// Size returns the length of a hash.
func (*Hasher) Size() int { return felt.Bytes }

// BlockSize returns the length of a word. Only whole words may be written.
func (*Hasher) BlockSize() int { return fp.Bytes }

// Sum appends the hash to b.
func (h *Hasher) Sum(b []byte) []byte { return append(b, felts.HashWords(h.Bytes()).Marshal()...) }

// KeyHash returns the hash by which the verifier on Starknet knows a key: Poseidon over
// [felts.Key]. The key has passed [CheckKey].
func KeyHash(vk *groth16.VerifyingKey) ([felt.Bytes]byte, error) {
	key, err := felts.Key(vk)
	if err != nil {
		return [felt.Bytes]byte{}, err
	}
	hash := crypto.PoseidonArray(key...)
	return hash.Bytes(), nil
}
