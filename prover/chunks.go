package prover

import (
	"encoding/json"

	"github.com/riverqueue/river"

	"github.com/tickproof/tickproof/circuits"
	"github.com/tickproof/tickproof/prover/internal/queuedb"
	"github.com/tickproof/tickproof/terms"
)

// A chunk's attempts are used by errors, false proofs and workers that die.
const chunkAttempts = 6

// The kind of a chunk's job names its key, so that a worker is given only what it can prove.
func proveKind(key terms.Hash) string { return string(ProveJob) + ":" + key.String() }

// put makes these the round's chunks from a number on. One that is already there keeps its job and its proof.
// A proof that is given for a chunk with none takes the place of its job, until it proves false.
func (h *held) put(first int, chunks []circuits.Chunk, proofs map[terms.Statement][]byte) error {
	stored, proved := map[int]string{}, map[int]bool{}
	var number int
	var text string
	var hasProof bool
	err := h.tx.Each("SELECT number, statement, proof IS NOT NULL FROM chunks WHERE round = $1 AND number >= $2",
		[]any{h.id, first}, []any{&number, &text, &hasProof}, func() error {
			stored[number], proved[number] = text, hasProof
			return nil
		})
	if err != nil {
		return err
	}
	for i, chunk := range chunks {
		statement, err := json.Marshal(chunk.Statement)
		if err != nil {
			return err
		}
		proof := proofs[chunk.Statement]
		if stored[first+i] == string(statement) && (proved[first+i] || len(proof) == 0) {
			continue
		}
		if err := h.drop(first+i, first+i); err != nil {
			return err
		}
		var id int64
		_, err = h.tx.Get("INSERT INTO chunks (round, number, ticks, statement, work) VALUES ($1, $2, $3, $4, $5) RETURNING id",
			[]any{h.id, first + i, len(chunk.Inputs), string(statement), queuedb.JSON(&chunk)}, &id)
		switch {
		case err != nil:
		case len(proof) > 0:
			err = h.tx.Exec("UPDATE chunks SET proof = $2 WHERE id = $1", id, proof)
		default:
			err = h.order(id)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// order gives a chunk a new job.
func (h *held) order(chunk int64) error {
	if err := h.tx.Exec("DELETE FROM river_job WHERE id IN (SELECT job FROM chunks WHERE id = $1)", chunk); err != nil {
		return err
	}
	job, err := h.tx.Insert(proveKind(h.keys.Key), river.InsertOpts{Queue: string(ProveJob), Priority: h.priority, MaxAttempts: chunkAttempts})
	if err != nil {
		return err
	}
	return h.tx.Exec("UPDATE chunks SET job = $2 WHERE id = $1", chunk, job)
}

// orphans are a round's chunks that have no proof, and no job that is pending or has failed.
const orphans = `SELECT chunks.id FROM chunks LEFT JOIN river_job ON river_job.id = job
	WHERE round = $1 AND proof IS NULL AND (state IS NULL OR state = 'completed')`

func (h *held) orderOrphans() error {
	ids, err := h.tx.IDs(orphans+" ORDER BY number", h.id)
	for i := 0; i < len(ids) && err == nil; i++ {
		err = h.order(ids[i])
	}
	return err
}

// callOff deletes the jobs of the chunks that have no proof. They can be ordered again.
func (h *held) callOff() error {
	return h.tx.Exec("DELETE FROM river_job WHERE id IN (SELECT job FROM chunks WHERE round = $1 AND proof IS NULL)", h.id)
}

// drop deletes the chunks from first to last, and their jobs.
func (h *held) drop(first, last int) error {
	const those = "FROM chunks WHERE round = $1 AND number BETWEEN $2 AND $3"
	if err := h.tx.Exec("DELETE FROM river_job WHERE id IN (SELECT job "+those+")", h.id, first, last); err != nil {
		return err
	}
	return h.tx.Exec("DELETE "+those, h.id, first, last)
}
