package prover

import (
	"context"

	"github.com/tickproof/tickproof/prover/internal/queuedb"
)

// ChunkAttempts is how often a chunk is tried.
const ChunkAttempts = chunkAttempts

// SQL lets a test stand in for a faulty worker, or for the passing of days.
func (q *Queue) SQL(ctx context.Context) queuedb.Conn { return q.db.Conn(ctx) }
