package circuits

import (
	"context"
	"fmt"

	"github.com/consensys/gnark-crypto/ecc/bn254/fr"

	"github.com/tickproof/tickproof/circuits/internal/groth"
	"github.com/tickproof/tickproof/terms"
)

// Keys prove one circuit. They come from [KeyStore.Keys], and many goroutines may prove at once.
type Keys struct {
	circuit   *Circuit
	proving   *groth.ProvingKey
	verifying *VerifyingKey
}

// VerifyingKey returns the key that checks these keys' proofs.
func (k *Keys) VerifyingKey() *VerifyingKey { return k.verifying }

// proveWires proves one chunk from its solved wires. It verifies the proof, which costs next to
// nothing, so that a bad key or bad memory is found here and not by a ledger.
func (k *Keys) proveWires(ctx context.Context, wires []fr.Element) (ChunkProof, error) {
	proof, err := groth.Prove(ctx, k.circuit.system, k.proving, wires)
	if err != nil {
		return ChunkProof{}, err
	}
	chunk := ChunkProof{
		Statement: terms.Statement{
			From: wires[1].Bytes(), To: wires[2].Bytes(), Transcript: wires[3].Bytes(), Result: wires[4].Bytes(),
		},
		Groth16: groth.EncodeProof(proof),
	}
	if err := k.verifying.Verify(chunk); err != nil {
		return ChunkProof{}, fmt.Errorf("the keys refuse their own proof, so check them: %w", err)
	}
	return chunk, nil
}
