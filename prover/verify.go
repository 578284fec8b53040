package prover

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"time"

	"github.com/tickproof/tickproof/circuits"
	"github.com/tickproof/tickproof/terms"
)

const verifyBatch = 256

// An offer is a proof that has yet to be verified.
type offer struct {
	chunk, round    int64
	game, statement string
	proof           []byte
}

// unread is why the ledger did not give a game. It is not asked again until the next poll.
type unread struct {
	at  time.Time
	err error
}

// verify checks each new proof, even while its round is played, so that a false one costs little time.
func (s *settler) verify(ctx context.Context) error {
	maps.DeleteFunc(s.unread, func(_ string, u unread) bool { return time.Since(u.at) >= s.Poll })
	var trouble error
	for after := int64(0); ; {
		var offers []offer
		var o offer
		err := s.db.Conn(ctx).Each(`SELECT chunks.id, round, game, statement, proof FROM chunks JOIN rounds ON rounds.id = round
			WHERE proof IS NOT NULL AND NOT verified AND chunks.id > $1 AND chain = $2 ORDER BY chunks.id LIMIT $3`,
			[]any{after, s.ledger.Chain().String(), verifyBatch}, []any{&o.chunk, &o.round, &o.game, &o.statement, &o.proof}, func() error {
				offers = append(offers, o)
				return nil
			})
		if err != nil {
			return err
		}
		for _, o := range offers {
			after = o.chunk
			if key, err := s.keyOf(ctx, o.game); err != nil {
				trouble = fmt.Errorf("the key of game %s: %w", o.game, err) // its proofs wait, and the others go on
			} else if err := s.judge(ctx, o, key); err != nil {
				return err
			}
		}
		if len(offers) < verifyBatch {
			return trouble
		}
	}
}

func (s *settler) keyOf(ctx context.Context, address string) (*circuits.VerifyingKey, error) {
	if u, failed := s.unread[address]; failed {
		return nil, u.err
	}
	felt, err := terms.ParseFelt(address)
	if err != nil {
		return nil, err
	}
	game, err := s.game(ctx, felt)
	if err != nil {
		s.unread[address] = unread{time.Now(), err}
	}
	return game.key, err
}

// judge accepts a proof, or has its chunk proved again.
func (s *settler) judge(ctx context.Context, o offer, key *circuits.VerifyingKey) error {
	proof := circuits.ChunkProof{Groth16: o.proof}
	refusal := json.Unmarshal([]byte(o.statement), &proof.Statement)
	if refusal == nil {
		refusal = key.Verify(proof)
	}
	return s.changing(ctx, o.round, func(h *held) error {
		if refusal != nil {
			return s.refuse(h, o, refusal)
		}
		if err := h.tx.Exec("UPDATE chunks SET verified = TRUE WHERE id = $1 AND proof = $2", o.chunk, o.proof); err != nil {
			return err
		}
		if left, err := h.tx.IDs("SELECT id FROM chunks WHERE round = $1 AND NOT verified LIMIT 1", h.id); err != nil || len(left) > 0 {
			return err
		}
		return h.wake()
	})
}

func (s *settler) refuse(h *held, o offer, refusal error) error {
	// While the job is running, River has yet to record that its worker is done, and would write over the failure.
	var job int64
	found, err := h.tx.Get(`UPDATE chunks SET proof = NULL, proved = NULL, verified = FALSE WHERE id = $1 AND (proof = $2 OR length(proof) = 0)
		AND NOT EXISTS (SELECT 1 FROM river_job WHERE id = job AND state = 'running') RETURNING coalesce(job, 0)`, []any{o.chunk, o.proof}, &job)
	if !found {
		return err
	}
	jobs, err := h.tx.Jobs(job)
	if err != nil {
		return err
	}
	if len(jobs) == 0 {
		return h.order(o.chunk)
	}
	worker := lastWorker(jobs[0])
	s.log.Warn("a worker's proof is refused", "job", job, "worker", worker, "error", refusal)
	return errors.Join(h.tx.Fail(job, fmt.Sprintf("worker %s: %v", worker, refusal)), h.wake())
}
