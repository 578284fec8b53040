package cli

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/tickproof/tickproof/circuits"
	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/prover"
	"github.com/tickproof/tickproof/terms"
)

// settleByQueue queues the folder's transcript, and works the queue until the round has settled.
func (m *match) settleByQueue(ctx context.Context, signed terms.SignedTranscript, o settleOptions) error {
	place, err := m.app.chosenQueue(o.db)
	if err != nil {
		return err
	}
	submission, err := m.submission(ctx, signed)
	if err != nil {
		return err
	}
	var keys *circuits.Keys
	if !o.noWorker {
		if keys, err = m.provingKeys(ctx, submission.Circuit); err != nil {
			return err
		}
	}
	queue, err := m.app.openQueue(ctx, place, slog.New(slog.DiscardHandler)) // the round's status says what holds it up
	if err != nil {
		return err
	}
	defer closeQueue(queue)
	if err := queue.Submit(ctx, submission); err != nil {
		return fmt.Errorf("%s: %w", m.dir.TranscriptFile(signed.Round), err)
	}
	if o.noWorker {
		m.app.progress.Say("round %d is queued in %s, for workers to prove", signed.Round, place.shown)
	}

	r := &queuedRound{Ledger: m.ledger.Unwrap(), match: m, queue: queue, id: submission.ID(), signed: signed, began: time.Now()}
	status, err := r.work(ctx, keys)
	switch {
	case errors.Is(err, prover.ErrHopeless):
		return fmt.Errorf("%w; `%s` shows it, and `jobs retry %d` tries again", err, m.app.jobsLine(o.db), status.Job)
	case err != nil || r.sent:
		return err
	case status.Stage == prover.Void:
		return fmt.Errorf("the match ended before round %d was settled", signed.Round)
	}
	if _, err := r.keepProof(ctx); err != nil && !errors.Is(err, prover.ErrUnproved) {
		return err
	}
	m.say("Round %d is settled: %s.", signed.Round, verdict(status.Result.Winner))
	return nil
}

func (m *match) submission(ctx context.Context, signed terms.SignedTranscript) (s prover.Submission, err error) {
	_, circuit, err := m.vet(ctx)
	if err != nil {
		return s, err
	}
	played, err := m.transcript(ctx)
	if err != nil {
		return s, err
	}
	if played.hash != signed.Transcript {
		return s, fmt.Errorf("%s: it is not the transcript that was signed, whose hash is %v; get that one from a player", played.path, signed.Transcript)
	}
	round := prover.Round{Chain: m.ledger.Chain(), Terms: m.Terms, Number: signed.Round, Circuit: circuit}
	return prover.Submission{Round: round, Transcript: played.transcript, Signed: signed}, nil
}

func (m *match) provingKeys(ctx context.Context, circuit *circuits.Circuit) (*circuits.Keys, error) {
	h := m.ledger.home
	if _, err := h.Keys().Find(circuit.Hash(), m.Terms.Key); spoilt(err) {
		return nil, err
	}
	if !h.CanProve(circuit, m.Terms.Key) {
		return nil, fmt.Errorf("%s\nOr pass the match's folder to whoever deployed it, to settle there", m.app.cannotProve(m.ledger, circuit, m.Terms.Key))
	}
	return h.Keys().Load(ctx, circuit, m.Terms.Key, m.app.progress.Report)
}

// A queuedRound is the ledger as the queue sees it during `settle`. The queue would try for ever,
// but a command ends at the first error in sending its own round.
type queuedRound struct {
	deploy.Ledger
	match  *match
	queue  *prover.Queue
	id     prover.RoundID
	signed terms.SignedTranscript
	began  time.Time
	stop   context.CancelCauseFunc

	sending sync.Mutex // for the match's report, and the following
	kept    *circuits.Proof
	sent    bool
}

func (r *queuedRound) work(ctx context.Context, keys *circuits.Keys) (prover.Status, error) {
	ctx, r.stop = context.WithCancelCause(ctx)
	var loops errgroup.Group
	start := func(loop func() error) {
		loops.Go(func() error {
			r.stop(loop())
			return nil
		})
	}
	start(func() error { return r.queue.Settle(ctx, r, prover.SettleOptions{}) })
	if keys != nil {
		start(func() error { return r.queue.Prove(ctx, prover.ProveOptions{Keys: []*circuits.Keys{keys}}) })
	}
	app, trouble := r.match.app, ""
	status, err := r.queue.Wait(ctx, r.id, func(s prover.Status) {
		if s.Problem != trouble && s.Problem != "" && s.Stage != prover.Stuck {
			app.progress.Say("warning: the round is held up, and will be tried again: %s", app.discreet(errors.New(s.Problem), nil))
		}
		if trouble = s.Problem; s.Stage == prover.Proving {
			app.progress.Report("proving", s.Proved, s.Ticks)
		}
	})
	if err != nil && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	r.stop(nil)
	return status, errors.Join(err, loops.Wait())
}

// keepProof writes the round's proof to its folder, once.
func (r *queuedRound) keepProof(ctx context.Context) (*circuits.Proof, error) {
	if r.kept != nil {
		return r.kept, nil
	}
	path := r.match.dir.ProofFile(r.id.Number)
	proof, err := r.queue.Proof(ctx, r.id)
	if err == nil {
		err = proof.WriteFile(path)
	}
	if err != nil {
		return nil, err
	}
	r.kept = proof
	r.match.say("Proved %s in %s, in %.1f s: %s", count(proof.Outcome.Ticks, "tick"), count(len(proof.Chunks), "chunk"), time.Since(r.began).Seconds(), path)
	return proof, nil
}

func (r *queuedRound) Post(ctx context.Context, signed terms.SignedTranscript) error {
	r.sending.Lock()
	defer r.sending.Unlock()
	m := r.match
	err := m.ledger.send(ctx, func() error { return m.ledger.Post(ctx, signed) })
	if signed.Match == r.id.Match && signed.Round == r.id.Number && err == nil {
		m.say("Posted round %d, which gains time to prove it.", signed.Round)
	}
	return err
}

// Settle keeps the proof before anything is sent.
func (r *queuedRound) Settle(ctx context.Context, s deploy.Settlement) error {
	r.sending.Lock()
	defer r.sending.Unlock()
	m := r.match
	if s.Match != r.id.Match || s.Round != r.id.Number {
		return m.ledger.send(ctx, func() error { return m.ledger.Settle(ctx, s) })
	}
	proof, err := r.keepProof(ctx)
	if err == nil {
		err = m.submit(ctx, r.signed, proof, m.dir.ProofFile(r.id.Number))
	}
	if r.sent = err == nil; !r.sent {
		r.stop(err)
	}
	return err
}
