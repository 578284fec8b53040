package prover

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"github.com/tickproof/tickproof/circuits"
	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/prover/internal/queuedb"
	"github.com/tickproof/tickproof/terms"
)

// How long a ledger gets to answer, so that a node that hangs is tried again.
const (
	readTime = 30 * time.Second
	stepTime = 15 * time.Minute // a long round takes many transactions
)

const (
	maxSteps = 3 // without a pause: to post, to settle, and to see that it is settled

	watched time.Duration = -1 // the wait of a round that needs nothing more
)

// final are the refusals that the same message would always get. A broken chain is not one, since
// the chain is checked before it is sent: a reorg has undone the first of a round's transactions.
var final = []error{
	deploy.ErrTranscriptFixed, deploy.ErrWrongMode, circuits.ErrFalseProof, terms.ErrWrongSecret, terms.ErrBadSignature, terms.ErrUnsigned,
	terms.ErrWrongStart, terms.ErrNotOver, terms.ErrWrongTranscript, terms.ErrWrongResult,
}

// overtaken are the refusals of a message that was right for the match as it was last read.
var overtaken = []error{errRecalled, deploy.ErrSettled, deploy.ErrMatchOver, deploy.ErrWrongRound, deploy.ErrNotStarted, deploy.ErrTooLate}

func isAny(err error, targets []error) bool {
	return slices.ContainsFunc(targets, func(target error) bool { return errors.Is(err, target) })
}

// A step is one look at a signed round. Nothing but the ledger says what has been done, so a lost reply,
// a restart, a reorg and another sender are all alike.
type step struct {
	*settler
	log      *slog.Logger
	row      int64
	id       RoundID
	signed   terms.SignedTranscript
	priority int
	joinBy   int64

	trouble, verdict        string
	troubledFor, watchedFor int64 // milliseconds
}

// work is a settlement's job. It sleeps between steps, which uses no attempt.
func (s *settler) work(ctx context.Context, job *rivertype.JobRow) error {
	for range maxSteps {
		st, err := s.load(ctx, job.ID)
		switch {
		case errors.Is(err, queuedb.ErrDamaged):
			return err
		case err != nil:
			return river.JobSnooze(s.Poll)
		case st == nil:
			return nil
		}
		stepping, cancel := context.WithTimeout(ctx, stepTime)
		wait, err := st.run(stepping)
		cancel()
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case errors.Is(err, ErrHopeless) || errors.Is(err, queuedb.ErrDamaged):
			st.log.Error("a round cannot be settled", "job", job.ID, "error", err)
			return errors.New(strings.TrimPrefix(err.Error(), ErrHopeless.Error()+": "))
		case isAny(err, overtaken):
			continue
		case err != nil:
			st.report(ctx, err)
			return river.JobSnooze(min(s.Poll/10+time.Duration(st.troubledFor)*time.Millisecond/2, s.Poll))
		}
		if st.report(ctx, nil); wait == watched {
			return nil
		} else if wait > 0 {
			return river.JobSnooze(wait)
		}
	}
	return river.JobSnooze(s.Poll / 10)
}

// load returns nil if the round is gone.
func (s *settler) load(ctx context.Context, job int64) (*step, error) {
	db, st := s.db.Conn(ctx), &step{settler: s}
	if err := db.Exec("UPDATE rounds SET woken = FALSE WHERE job = $1 AND woken", job); err != nil {
		return nil, err
	}
	found, err := db.Get(`SELECT id, signed, priority, join_by, trouble, coalesce({clock} - troubled, 0), coalesce(verdict, ''),
		coalesce({clock} - concluded, 0) FROM rounds WHERE job = $1`,
		[]any{job}, &st.row, queuedb.JSON(&st.signed), &st.priority, &st.joinBy, &st.trouble, &st.troubledFor, &st.verdict, &st.watchedFor)
	if !found {
		return nil, err
	}
	st.id = RoundID{s.ledger.Chain(), st.signed.Match, st.signed.Round}
	st.log = s.log.With("instance", st.id.Match.Instance, "round", st.id.Number)
	return st, nil
}

// report keeps what is being tried again. If the database is the trouble, the log must do.
func (st *step) report(ctx context.Context, err error) {
	var trouble string
	if err != nil {
		trouble = strings.ToValidUTF8(err.Error(), "?")
	}
	if trouble == st.trouble {
		return
	}
	if st.trouble == "" {
		st.log.Warn("a round is held up, and will be tried again", "error", trouble)
	}
	// The pauses grow through a run of failures. A missing match is timed by itself, since it is given up in the end.
	anew := st.trouble == "" || errors.Is(err, deploy.ErrUnknownMatch)
	_ = st.db.Conn(ctx).Exec("UPDATE rounds SET trouble = $2, troubled = CASE WHEN $2 = '' THEN NULL WHEN $3 THEN {clock} ELSE troubled END WHERE id = $1",
		st.row, trouble, anew)
}

// run does the one thing that is due, and returns how long the round can then be left.
func (st *step) run(ctx context.Context) (time.Duration, error) {
	match, now, err := st.read(ctx)
	unknown := errors.Is(err, deploy.ErrUnknownMatch)
	if err != nil && !unknown {
		return 0, err
	}
	if err := st.wakeUndone(ctx, match); err != nil {
		return 0, err
	}
	current := match.Status == deploy.Playing && len(match.Rounds) == st.id.Number
	if len(match.Rounds) > st.id.Number || !unknown && match.Over() {
		return st.watch(ctx, match)
	}
	priority := ordinary
	if current {
		priority = priorityWith(time.Duration(match.Deadline-now) * time.Second)
	}
	if err := st.pursue(ctx, priority); err != nil {
		return 0, err
	}
	st.priority = priority
	switch {
	case unknown && now >= st.joinBy && st.trouble == err.Error() && st.troubledFor >= st.Watch.Milliseconds():
		return 0, hopeless(fmt.Errorf("%w, and it can no longer be opened", err))
	case !current:
		return st.Poll, err
	}
	wait, err := st.send(ctx, match, now)
	if isAny(err, final) {
		err = hopeless(err)
	}
	return wait, err
}

// read returns the match, and the ledger's time from before it was read.
func (st *step) read(ctx context.Context) (match deploy.Match, now int64, err error) {
	ctx, cancel := context.WithTimeout(ctx, readTime)
	defer cancel()
	if now, err = st.ledger.Now(ctx); err == nil {
		match, err = st.ledger.Match(ctx, st.id.Match)
	}
	return match, now, err
}

func priorityWith(left time.Duration) int {
	switch {
	case left <= pressingTime:
		return pressing
	case left <= nearTime:
		return near
	}
	return ordinary
}
