// Package verifier writes the calldata of the verifier contract. docs/verifier.md describes it.
//
//   - Encode proofs, with the hints that make them cheap to check: [Batch].
//   - Tell the verifier's reverts from others: [IsRefusal].
package verifier

//go:generate go run ./gen ../../../contracts

import (
	"errors"
	"fmt"
	"slices"

	"github.com/NethermindEth/juno/core/felt"

	"github.com/tickproof/tickproof/circuits"
	"github.com/tickproof/tickproof/internal/felts"
	"github.com/tickproof/tickproof/terms"
)

// MaxBatch is the most proofs that the contract verifies at once.
const MaxBatch = 8

// Batch returns the Serde of the Cairo type tickproof::verifier::Batch, for up to MaxBatch chunks.
//
// It judges nothing. A false or malformed chunk gets the best calldata there is, with its statement
// exactly as given, for the contract to refuse.
func Batch(key *circuits.VerifyingKey, chunks []circuits.ChunkProof) ([]terms.Felt, error) {
	if len(chunks) > MaxBatch {
		return nil, fmt.Errorf("a batch holds %d proofs at most, not %d", MaxBatch, len(chunks))
	}
	if key == nil || key.Hash() == (terms.Hash{}) {
		return nil, errors.New("the verifying key is empty: take it from a KeyStore or from the ledger")
	}
	return prepare(felts.AllJuno(key.Felts()), chunks).calldata(), nil
}

var refusals = []string{
	"need 1 to 8 statements", "need one proof a statement",
	"wrong key", "key of another shape", "key lets anyone forge",
	"public input not below r", "malformed proof", "coordinate not below p", "point at infinity",
	"G1 point off the curve", "G2 point off the curve", "G2 point outside the subgroup",
	"malformed hints", "degenerate sum of points", "pairing check failed", "internal error",
}

// IsRefusal reports whether a revert's short string is one with which the verifier refuses a batch.
func IsRefusal(reason string) bool { return slices.Contains(refusals, reason) }

// A batch is the Cairo type, with each span flat.
type batch struct{ statements, key, proofs, chain, quotient []*felt.Felt }

const statementFelts = 2 * publicInputs

func prepare(key []*felt.Felt, chunks []circuits.ChunkProof) *batch {
	b := encode(key, chunks)
	var claims []claim
	for _, chunk := range chunks {
		if c, ok := readClaim(chunk); ok {
			claims = append(claims, c)
		}
	}
	if len(claims) == 0 || len(claims) < len(chunks) {
		return b // the contract refuses before it uses a hint
	}
	k, seed := readKey(key), b.seed()
	b.hint(seed, k.fixed, k.fold(claims, weights(seed, len(claims))))
	return b
}

// encode returns a batch with blank hints.
func encode(key []*felt.Felt, chunks []circuits.ChunkProof) *batch {
	b := &batch{key: key, chain: blankChain()}
	for _, c := range chunks {
		b.statements = append(b.statements, felts.Words(slices.Concat(c.From[:], c.To[:], c.Transcript[:], c.Result[:]))...)
		if len(c.Groth16) == proofBytes { // else a long proof could make up for a short one
			b.proofs = append(b.proofs, felts.Words(c.Groth16)...)
		}
	}
	return b
}

func (b *batch) calldata() []terms.Felt {
	out := append([]*felt.Felt{felts.Number(len(b.statements) / statementFelts)}, b.statements...)
	for _, span := range [][]*felt.Felt{b.key, b.proofs, b.chain, b.quotient} {
		out = append(append(out, felts.Number(len(span))), span...)
	}
	return felts.AllFromJuno(out)
}
