package circuits

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/consensys/gnark-crypto/ecc/bn254/fr"

	"github.com/tickproof/tickproof/circuits/internal/groth"
	"github.com/tickproof/tickproof/circuits/internal/keyfile"
	"github.com/tickproof/tickproof/internal/felts"
	"github.com/tickproof/tickproof/terms"
)

// ErrFalseProof is returned for a proof that does not prove its statement, or is malformed.
var ErrFalseProof = errors.New("the proof is false")

var errZeroKey = errors.New("the verifying key is empty: take it from a KeyStore, or call UnmarshalBinary")

// A ChunkProof is the proof of one chunk of a round.
type ChunkProof struct {
	terms.Statement
	Groth16 []byte `json:"groth16"` // five curve points, in 384 bytes
}

// A VerifyingKey checks the proofs that one [Keys] makes. Many goroutines may verify at once.
type VerifyingKey struct{ file keyfile.Verifying }

// Hash returns the hash by which terms and ledgers name the key. It is Starknet's Poseidon, so
// it fits a felt. It covers the key's points, but not Circuit, Development or Ceremony.
func (k *VerifyingKey) Hash() terms.Hash { return k.file.Hash }

// Felts returns what Hash hashes: the key as the verifier on Starknet takes it. An empty key has none.
func (k *VerifyingKey) Felts() []terms.Felt {
	if k.file.Key == nil {
		return nil
	}
	key, _ := felts.Key(k.file.Key) // it did not fail when the key was hashed
	return felts.AllFromJuno(key)
}

// Circuit returns the hash of the circuit that the key was made for.
func (k *VerifyingKey) Circuit() terms.Hash { return k.file.Circuit }

// Development reports whether one party made the key. That party could forge proofs.
func (k *VerifyingKey) Development() bool { return k.file.Ceremony == CeremonyRecord{} }

// Ceremony returns the ceremony that made the key, or zero for a development key.
// That is only the key's own word: [Ceremony.Verify] shows whether it is true.
func (k *VerifyingKey) Ceremony() CeremonyRecord { return k.file.Ceremony }

// MarshalBinary returns the key as it lies in a [KeyStore]'s file.
func (k *VerifyingKey) MarshalBinary() ([]byte, error) {
	if k.file.Key == nil {
		return nil, errZeroKey
	}
	return k.file.Encode(), nil
}

// UnmarshalBinary reads what MarshalBinary returns. It refuses a malformed key, and one whose
// points let anyone forge a proof, with [ErrDamagedKey]. On an error it leaves k as it was.
func (k *VerifyingKey) UnmarshalBinary(data []byte) error {
	file, err := keyfile.ReadVerifying(bytes.NewReader(data))
	if err == nil {
		k.file = file
	}
	return err
}

// Verify returns [ErrFalseProof] unless the chunk's proof shows its statement.
// [terms.CheckChain] checks that the statements of several chunks make a round.
func (k *VerifyingKey) Verify(chunk ChunkProof) error {
	if k.file.Key == nil {
		return errZeroKey
	}
	public := make([]fr.Element, groth.PublicInputs)
	for i, hash := range []terms.Hash{chunk.From, chunk.To, chunk.Transcript, chunk.Result} {
		if public[i].SetBytesCanonical(hash[:]) != nil {
			return fmt.Errorf("%w: its public input %v is not below the order of BN254's field", ErrFalseProof, hash)
		}
	}
	proof, err := groth.DecodeProof(chunk.Groth16)
	if err == nil {
		err = groth.Verify(k.file.Key, proof, public)
	}
	if err != nil {
		return fmt.Errorf("%w: %w", ErrFalseProof, err)
	}
	return nil
}
