package settle

import (
	"context"
	"fmt"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/tickproof/tickproof/circuits"
	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/host/internal/guard"
	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/terms"
)

const (
	attempts   = 3  // at one proof
	postMargin = 60 // seconds; a round is posted with at least so long to go
)

// final are the refusals that the same settlement would always get.
var final = []error{
	deploy.ErrTranscriptFixed, circuits.ErrFalseProof, terms.ErrWrongSecret, terms.ErrBadSignature, terms.ErrUnsigned,
	terms.ErrWrongStart, terms.ErrBrokenChain, terms.ErrNotOver, terms.ErrWrongTranscript, terms.ErrWrongResult,
}

// Local is a [Settler] that proves one round at a time, in the order of their coming.
type Local struct {
	ledger deploy.Ledger
	poll   time.Duration
	turn   *semaphore.Weighted
}

// NewLocal returns a settler that looks at a waiting round's match once in each poll.
func NewLocal(ledger deploy.Ledger, poll time.Duration) *Local {
	return &Local{ledger, poll, semaphore.NewWeighted(1)}
}

type outcome struct {
	proof *circuits.Proof
	err   error
}

// Settle implements [Settler].
func (l *Local) Settle(ctx context.Context, job Job) error {
	var proving sync.WaitGroup
	defer proving.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	proved, wake := make(chan outcome, 1), make(chan struct{}, 1)
	proving.Go(func() {
		proof, err := l.prove(ctx, job)
		proved <- outcome{proof, err}
		wake <- struct{}{}
	})

	var result outcome
	var hopeless error
	err := Loop{l.poll, wake, job.Trouble}.Run(ctx, func(ctx context.Context) (time.Duration, error) {
		match, now, err := Read(ctx, l.ledger, job.Signed.Match)
		if err != nil {
			return 0, err
		}
		select {
		case result = <-proved:
		default:
		}
		postAt := match.Deadline - max(job.Terms.Deadlines.Play/2, postMargin)
		urgent := now >= postAt || match.Owing() != nil
		canPost := match.Posting == nil && now < match.Deadline
		switch {
		case match.Status != deploy.Playing || len(match.Rounds) != job.Signed.Round:
			return Done, nil
		case match.Posting != nil && match.Posting.Transcript != job.Signed.Transcript:
			err = deploy.ErrTranscriptFixed
		case canPost && (urgent || result.err != nil): // without a proof of ours, the players get time for theirs
			err = l.ledger.Post(ctx, job.Signed)
		case result.err != nil:
			hopeless = result.err
			return Done, nil
		case result.proof != nil:
			err = l.ledger.Settle(ctx, deploy.NewSettlement(job.Signed, result.proof))
		default:
			return Wait(match, now, postAt), nil
		}
		if isAny(err, final) {
			hopeless = err
			return Done, nil
		}
		return 0, err
	})
	if err == nil && hopeless != nil {
		return fmt.Errorf("%w: %w", ErrHopeless, hopeless)
	}
	return err
}

// prove returns the folder's proof if that is good, and else makes one and keeps it there.
func (l *Local) prove(ctx context.Context, job Job) (proof *circuits.Proof, err error) {
	path := job.Dir.ProofFile(job.Signed.Round)
	if kept, err := circuits.ReadProof(path); err == nil && job.proves(kept) {
		return kept, nil
	}
	if err := l.turn.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer l.turn.Release(1)
	for range attempts {
		if proof, err = job.prove(ctx); err == nil || ctx.Err() != nil {
			break
		}
	}
	if err != nil {
		return nil, err
	}
	if err := proof.WriteFile(path); err != nil {
		job.Trouble(err) // it settles all the same
	}
	return proof, nil
}

func (j Job) proves(proof *circuits.Proof) bool {
	return deploy.NewSettlement(j.Signed, proof).Verify(j.Game, j.Keys.VerifyingKey(), j.Terms.Starts[j.Signed.Round], j.Signed.Seed()) == nil
}

func (j Job) prove(ctx context.Context) (proof *circuits.Proof, err error) {
	transcript, err := sim.ReadTranscript(j.Dir.TranscriptFile(j.Signed.Round))
	if err != nil {
		return nil, err
	}
	err = guard.Call(func() (err error) {
		proof, err = j.Keys.Prove(ctx, transcript, func(_ string, done, total int) { j.Progress(done, total) })
		return err
	})
	return proof, err
}
