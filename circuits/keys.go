package circuits

import (
	"context"
	"fmt"
	"io"

	"github.com/consensys/gnark-crypto/ecc/bn254/fr"
	groth16 "github.com/consensys/gnark/backend/groth16/bn254"

	"github.com/tickproof/tickproof/circuits/internal/groth"
	"github.com/tickproof/tickproof/circuits/internal/keyfile"
	"github.com/tickproof/tickproof/circuits/internal/parallel"
)

// Keys prove one circuit. They come from a [KeyStore] or a [Ceremony], and many goroutines may prove at once.
type Keys struct {
	circuit   *Circuit
	proving   *groth.ProvingKey
	verifying *VerifyingKey
	cores     int // that a proof may use; 0 for all
}

// OnCores returns the same keys, set to keep a proof to n cores, or to use all if n is 0. Go's scheduler
// has no priorities, so a process that must answer promptly while it proves should leave a core free.
func (k *Keys) OnCores(n int) *Keys {
	limited := *k
	limited.cores = max(n, 0)
	return &limited
}

// VerifyingKey returns the key that checks these keys' proofs.
func (k *Keys) VerifyingKey() *VerifyingKey { return k.verifying }

func newKeys(c *Circuit, made CeremonyRecord, proving *groth.ProvingKey, key *groth16.VerifyingKey) (*Keys, error) {
	verifying, err := keyfile.NewVerifying(keyfile.Label{Game: c.name, Bits: c.bits, Circuit: c.hash, Ceremony: made}, key)
	if err != nil {
		return nil, fmt.Errorf("the circuit of %s can have no keys: %w", c.name, err)
	}
	return &Keys{circuit: c, proving: proving, verifying: &VerifyingKey{verifying}}, nil
}

func (k *Keys) check(ctx context.Context, progress Progress) error {
	progress.report("checking keys", 0, 1)
	if err := k.proving.Check(ctx, k.verifying.file.Key); ctx.Err() != nil {
		return ctx.Err()
	} else if err != nil {
		return fmt.Errorf("%w: %w", ErrDamagedKey, err)
	}
	progress.report("checking keys", 1, 1)
	return nil
}

func (k *Keys) writeVerifying(w io.Writer) error {
	_, err := w.Write(k.verifying.file.Encode())
	return err
}

func (k *Keys) writeProving(ctx context.Context, w io.Writer, progress Progress) error {
	return keyfile.WriteProving(ctx, w, k.verifying.file, k.proving, inKilobytes(progress, "saving keys"))
}

// proveWires proves one chunk from its solved wires. It verifies the proof, which costs next to
// nothing, so that a bad key or bad memory is found here and not by a ledger.
func (k *Keys) proveWires(ctx context.Context, wires []fr.Element) (ChunkProof, error) {
	chunk := ChunkProof{Statement: statementOf(wires[1:])} // first, so that the wires can go once they are summed
	proof, err := groth.Prove(parallel.WithLimit(ctx, k.cores), k.circuit.system, k.proving, wires)
	if err != nil {
		return ChunkProof{}, err
	}
	chunk.Groth16 = groth.EncodeProof(proof)
	if err := k.verifying.Verify(chunk); err != nil {
		return ChunkProof{}, fmt.Errorf("the keys refuse their own proof, so check them: %w", err)
	}
	return chunk, nil
}
