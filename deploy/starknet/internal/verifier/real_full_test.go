//go:build full

package verifier

import (
	"context"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/circuits"
	"github.com/tickproof/tickproof/deploy/ledgertest"
	"github.com/tickproof/tickproof/deploy/starknet/internal/node"
	"github.com/tickproof/tickproof/sim"
)

// call sends chunks through [Batch].
func (c contract) call(t *testing.T, key *circuits.VerifyingKey, chunks []circuits.ChunkProof) node.Call {
	calldata, err := Batch(key, chunks)
	require.NoError(t, err)
	keyHash, err := key.Hash().Felt()
	require.NoError(t, err)
	return c.verify(keyHash, calldata)
}

// realProofs returns a round of six chunks, and then another proof of each of its first two.
func realProofs(t *testing.T) (*circuits.VerifyingKey, []circuits.ChunkProof) {
	_, keys, err := ledgertest.Game()
	require.NoError(t, err)
	shared, err := proveOnce()
	require.NoError(t, err)
	return keys.VerifyingKey(), slices.Clone(shared)
}

var proveOnce = sync.OnceValues(func() (chunks []circuits.ChunkProof, err error) {
	_, keys, err := ledgertest.Game()
	if err != nil {
		return nil, err
	}
	for _, ticks := range []int{6, 2} {
		transcript := &sim.Transcript{Game: "dash", Setup: []byte(`{"length":6}`), Inputs: slices.Repeat([][][]int64{{{0, 0}, {0, 0}}}, ticks)}
		some, err := keys.ProveChunks(context.Background(), transcript, nil, circuits.WithMaxTicks(1))
		if err != nil {
			return nil, err
		}
		chunks = append(chunks, some...)
	}
	return chunks, nil
})

func TestRealProofsPassInBatchesOfEverySize(t *testing.T) {
	c := verifier(t)
	key, chunks := realProofs(t)
	require.Len(t, chunks, MaxBatch)
	require.Equal(t, chunks[0].To, chunks[1].From, "neighbours share a value")
	require.Zero(t, chunks[5].To, "a round ends with a zero input")
	for n := 1; n <= MaxBatch; n++ {
		c.answers(t, accepted, c.call(t, key, chunks[:n]), "%d proofs", n)
	}
	c.answers(t, accepted, c.call(t, key, chunks[5:6]), "a round's last chunk alone")
}

func TestTheLargestBatchFitsATransactionAtTheOldPrices(t *testing.T) {
	c := verifier(t)
	key, chunks := realProofs(t)
	receipt, err := c.sender.Invoke(t.Context(), c.call(t, key, chunks))
	require.NoError(t, err)
	require.LessOrEqual(t, receipt.L2Gas, uint64(750e6))
}

// Without the prover's mask, a commitment would follow from the play, and could be at infinity.
func TestTheProverMasksEachCommitment(t *testing.T) {
	_, chunks := realProofs(t)
	require.Equal(t, chunks[0].Statement, chunks[6].Statement)
	first, _ := readClaim(chunks[0])
	second, _ := readClaim(chunks[6])
	require.NotEqual(t, first.commitment, second.commitment)
}

func TestRealProofsRepeatedOrRerandomisedPass(t *testing.T) {
	c := verifier(t)
	key, chunks := realProofs(t)
	mirrored, _ := readClaim(chunks[0])
	mirrored.a.Neg(&mirrored.a)
	mirrored.b.Neg(&mirrored.b)
	batch := append(chunksOf([]claim{mirrored}), chunks[0], chunks[1], chunks[0])
	require.NoError(t, key.Verify(batch[0]))
	c.answers(t, accepted, c.call(t, key, batch))
}

func TestARealProofFailsForAnotherStatement(t *testing.T) {
	c := verifier(t)
	key, chunks := realProofs(t)
	chunks[1].Result = chunks[2].Result
	require.ErrorIs(t, key.Verify(chunks[1]), circuits.ErrFalseProof)
	c.answers(t, falseProof, c.call(t, key, chunks[:3]))
}
