package cli

import (
	"context"
	"strings"

	"github.com/tickproof/tickproof/internal/matchdir/matchfile"
	"github.com/tickproof/tickproof/prover"
	"github.com/tickproof/tickproof/terms"
)

// listedInstance returns the instance id of the queue's match that `jobs` lists under a short name, or zero.
func listedInstance(ctx context.Context, queue *prover.Queue, name string) (terms.Felt, error) {
	if len(name) != len(matchfile.FolderName(terms.MatchID{})) {
		return terms.Felt{}, nil
	}
	for page := (prover.JobFilter{}); ; {
		jobs, err := queue.Jobs(ctx, page)
		if len(jobs) == 0 || err != nil {
			return terms.Felt{}, err
		}
		for _, job := range jobs {
			if strings.EqualFold(matchfile.FolderName(job.Round.Match), name) {
				return job.Round.Match.Instance, nil
			}
			page.After = job.ID
		}
	}
}
