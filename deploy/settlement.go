package deploy

import (
	"fmt"

	"github.com/tickproof/tickproof/circuits"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

// A Settlement is a signed round with its proof. Once the transcript hash is posted, the ledger
// has the secrets and the signatures, and does not read them here.
type Settlement struct {
	terms.SignedTranscript
	Winner world.Winner          `json:"winner"`
	Ticks  int                   `json:"ticks"`
	Posted []int64               `json:"posted"` // the values of [world.Description.Posted]
	Chunks []circuits.ChunkProof `json:"chunks"`
}

// NewSettlement puts a signed round and its proof together.
func NewSettlement(signed terms.SignedTranscript, proof *circuits.Proof) Settlement {
	return Settlement{signed, proof.Outcome.Winner, proof.Outcome.Ticks, proof.Outcome.Posted, proof.Chunks}
}

// Verify checks that the proofs are true, and lead from a start hash and seed to the settlement's
// transcript hash and result. It checks neither the secrets nor the signatures.
func (s Settlement) Verify(game *world.Description, key *circuits.VerifyingKey, start terms.Hash, seed uint32) error {
	chain := make([]terms.Statement, len(s.Chunks))
	for i, chunk := range s.Chunks {
		chain[i] = chunk.Statement
	}
	outcome := terms.Outcome{Winner: s.Winner, Ticks: s.Ticks, Transcript: s.Transcript, Posted: s.Posted}
	if err := terms.CheckChain(game, start, seed, chain, outcome); err != nil {
		return fmt.Errorf("round %d: %w", s.Round, err)
	}
	for i, chunk := range s.Chunks {
		if err := key.Verify(chunk); err != nil {
			return fmt.Errorf("round %d: chunk %d: %w", s.Round, i, err)
		}
	}
	return nil
}
