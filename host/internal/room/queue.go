package room

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/tickproof/tickproof/circuits"
	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/host/internal/protocol"
	"github.com/tickproof/tickproof/prover"
	"github.com/tickproof/tickproof/sim"
)

const (
	lastCall  = 30              // seconds; the room posts a round with at least so long to go
	proofTime = 5 * time.Second // to fetch a proof, for which the match is not watched
)

func (r *Room) queued(n *round) prover.Round {
	return prover.Round{Chain: r.chain, Terms: *r.record.Terms, Number: n.Round, Circuit: r.game.Circuit}
}

// submit hands a round to the queue once its transcript and signatures are on disk, without waiting for its turn.
func (r *Room) submit(n *round) error {
	if n.ripe && !n.submitted && n.Round >= len(r.record.Settled) {
		r.accompany(n)
	}
	return nil
}

// accompany submits a round, and follows it through the queue.
func (r *Room) accompany(n *round) {
	if n.accompanied || r.running == nil || r.record.End != nil || r.game.Circuit == nil {
		return
	}
	n.submitted, n.accompanied = true, true
	ctx, submission := r.running, prover.Submission{Round: r.queued(n), Signed: r.signed(n).Transcript}
	r.playing.Go(func() {
		for ctx.Err() == nil {
			err := r.await(ctx, n, submission)
			if err == nil || errors.Is(err, prover.ErrHopeless) {
				r.update(func() { n.accompanied, n.refusal, n.trouble = false, err, "" })
				r.nudge()
				return
			}
			r.update(func() {
				if n.trouble == "" && ctx.Err() == nil {
					r.log.Warn("a round cannot be queued yet", "round", n.Round, "error", err)
				}
				n.trouble = fmt.Sprintf("%s: %v", r.house.Queue.Name(), err)
			})
			select {
			case <-time.After(r.house.Poll):
			case <-ctx.Done():
			}
		}
	})
}

// await returns once the queue has done with a round. The queue may still have one whose transcript has since been lost.
func (r *Room) await(ctx context.Context, n *round, s prover.Submission) (err error) {
	queue, id := r.house.Queue, s.ID()
	dir := r.house.folder(id.Match)
	var lost error
	if s.Transcript, lost = sim.ReadTranscript(dir.TranscriptFile(id.Number)); lost == nil {
		s.Proof, _ = circuits.ReadProof(dir.ProofFile(id.Number)) // it only saves time
		if err := queue.Submit(ctx, s); err != nil {
			return err
		}
	}
	_, err = queue.Wait(ctx, id, func(status prover.Status) {
		if status.Stage == prover.Settling && status.Problem != "" {
			r.keepProof(ctx, id) // so that it can be settled from elsewhere
		}
		r.update(func() {
			n.trouble = status.Problem
			for _, m := range r.members {
				if m.conn != nil && status.Ticks > 0 && id.Number >= len(r.record.Settled) {
					m.conn.Offer(protocol.Progress{Round: id.Number, Done: status.Proved, Total: status.Ticks})
				}
			}
		})
	})
	if lost != nil && errors.Is(err, prover.ErrNotFound) {
		return fmt.Errorf("%w: %w", prover.ErrHopeless, lost)
	}
	return err
}

// keepProof copies a round's proof to the match's folder. There is none if someone else settled first.
func (r *Room) keepProof(ctx context.Context, id prover.RoundID) {
	proof, err := r.house.Queue.Proof(ctx, id)
	if err == nil {
		err = proof.WriteFile(r.house.folder(id.Match).ProofFile(id.Number))
	}
	if err != nil && !errors.Is(ctx.Err(), context.Canceled) && !errors.Is(err, prover.ErrUnproved) && !errors.Is(err, prover.ErrNotFound) {
		r.log.Warn("a proof could not be kept in the match's folder", "round", id.Number, "error", err)
	}
}

// whileQueued is whileOpen for a round that is the queue's to post and settle. The room posts it only
// if the queue has given up, or is so late that its database must be down.
func (r *Room) whileQueued(n *round, match deploy.Match, now int64) (errand, time.Duration) {
	postAt := match.Deadline - max(match.Terms.Deadlines.Play/4, lastCall)
	if match.Owing() != nil {
		postAt = min(postAt, match.SecretsDue-match.Terms.Deadlines.Secret/2)
	}
	switch {
	case match.Posting == nil && now < match.Deadline && (now >= postAt || n.refusal != nil):
		signed := r.signed(n).Transcript
		return func(ctx context.Context) error { return r.house.Ledger.Post(ctx, signed) }, 0
	case n.refusal != nil:
		n.hopeless = true
		r.fail(fmt.Sprintf("the host cannot settle round %d", n.Round), n.refusal)
		return nil, 0
	case n.Round < len(r.record.Settled): // a reorg has undone it
		r.accompany(n)
	}
	return nil, unwatched(match, now, postAt)
}
