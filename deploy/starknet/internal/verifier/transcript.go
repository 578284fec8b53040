package verifier

import (
	"math/big"
	"slices"

	"github.com/NethermindEth/juno/core/crypto"
	"github.com/NethermindEth/juno/core/felt"
	"github.com/consensys/gnark-crypto/ecc/bn254/fr"

	"github.com/tickproof/tickproof/deploy/starknet/internal/verifier/formulas"
	"github.com/tickproof/tickproof/internal/felts"
)

// Where a proof's commitment lies among its felts.
const proofFelts, commitmentStart, commitmentEnd = 24, 16, 20

func hash(span []*felt.Felt) *felt.Felt {
	h := crypto.PoseidonArray(span...)
	return &h
}

func hashPair(a, b *felt.Felt) *felt.Felt {
	h := crypto.Poseidon(a, b)
	return &h
}

// seed binds the key, the proofs and, through the commitments' challenges, the statements.
func (b *batch) seed() *felt.Felt {
	seed := hashPair(hash(b.key), hash(b.proofs))
	for i := range len(b.proofs) / proofFelts {
		commitment := b.proofs[i*proofFelts:][commitmentStart:commitmentEnd]
		seed = hashPair(seed, hash(slices.Concat(commitment, b.statements[i*statementFelts:][:statementFelts])))
	}
	return seed
}

// mix is the challenge that combines the segments' identities.
func (b *batch) mix(seed *felt.Felt) *felt.Felt { return hashPair(seed, hash(b.chain)) }

// A weighting is the challenges that combine a batch's equations.
type weighting struct {
	claims []fr.Element // they sum to one, so e(α, β) and the key's constant point need no scaling
	rho    fr.Element   // of the proofs of knowledge, against the main equations
}

func weights(seed *felt.Felt, claims int) weighting {
	w := weighting{[]fr.Element{fr.One()}, weight(seed, 0)}
	for i := 1; i < claims; i++ {
		w.claims = append(w.claims, weight(seed, i))
		w.claims[0].Sub(&w.claims[0], &w.claims[i])
	}
	return w
}

// weight is a + b·Lambda for two 61-bit numbers: 122 bits of choice for half the doublings.
func weight(seed *felt.Felt, index int) fr.Element {
	bits := hashPair(seed, felts.Number(index)).Bits()
	w := new(big.Int).SetUint64(bits[1] >> 3)
	w.Mul(w, formulas.Lambda).Add(w, new(big.Int).SetUint64(bits[0]>>3))
	return *new(fr.Element).SetBigInt(w)
}
