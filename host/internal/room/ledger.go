package room

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/host/internal/protocol"
	"github.com/tickproof/tickproof/prover"
	"github.com/tickproof/tickproof/terms"
)

// An errand is something to send to the ledger, which is done without the room's lock.
type errand func(context.Context) error

// follow does the ledger's side of the match until the room has ended.
func (r *Room) follow(ctx context.Context) error {
	seen := time.Now()
	return loop{r.house.Poll, r.wake, r.troubled}.run(ctx, func(step context.Context) (wait time.Duration, err error) {
		var do errand
		var record Record
		r.update(func() {
			if record = r.record; !record.accepted() && record.End == nil {
				do, wait = r.whileWaiting()
			}
		})
		if record.End != nil {
			return finished, nil
		}
		if record.accepted() {
			match, now, err := readMatch(step, r.house.Ledger, record.Match)
			switch {
			case errors.Is(err, deploy.ErrUnknownMatch):
				r.update(func() { do = r.whileUnopened(now, time.Since(seen)) })
			case err != nil:
				return 0, err
			default:
				seen = time.Now()
				for number := len(record.Settled); number < len(match.Rounds); number++ {
					fetching, cancel := context.WithTimeout(step, proofTime)
					r.keepProof(fetching, prover.RoundID{Chain: r.chain, Match: record.Match, Number: number})
					cancel()
				}
				r.update(func() { err = r.observe(match) })
				if err != nil {
					return 0, err
				}
				r.update(func() { do, wait = r.whileOpen(match, now) })
			}
		}
		if do != nil {
			err = do(step)
		}
		return wait, err
	})
}

func (r *Room) troubled(err error) { r.update(func() { r.report(err) }) }

// whileWaiting offers the terms once every seat is present, and ends a room that nobody will play in.
func (r *Room) whileWaiting() (errand, time.Duration) {
	left := time.Until(r.record.Created.Add(r.house.Wait))
	if left <= 0 {
		r.stop("the room expired before every player had come and accepted the terms")
	}
	if r.record.Stopped != "" {
		r.end(r.closed())
		return nil, 0
	}
	if r.record.Terms == nil && slices.ContainsFunc(r.members[:r.self()], func(m member) bool { return m.conn == nil }) {
		return nil, left
	}
	return func(ctx context.Context) error {
		ctx, cancel := context.WithTimeout(ctx, left)
		defer cancel()
		now, err := r.house.Ledger.Now(ctx)
		r.update(func() {
			switch {
			case err != nil || r.record.Stopped != "":
			case r.record.Terms == nil:
				err = r.offer(now)
			case now >= r.record.Terms.Deadlines.JoinBy && !r.record.accepted():
				r.stop("not every player accepted the terms in time")
			}
		})
		return err
	}, left
}

// whileUnopened opens the match. One that the ledger has lost may come back, as with a node that lags.
func (r *Room) whileUnopened(now int64, unseen time.Duration) errand {
	agreed := *r.record.Terms
	switch late := now >= agreed.Deadlines.JoinBy; {
	case !late && (r.record.Started || r.record.Stopped == ""):
		return func(ctx context.Context) error { return r.house.Ledger.Open(ctx, agreed) }
	case !r.record.Started:
		r.stop("the match could not be opened in time")
	case unseen < r.house.Keep:
		return func(context.Context) error { return deploy.ErrUnknownMatch }
	default:
		r.record.Stopped = "the ledger no longer has the match"
	}
	r.end(r.closed())
	return nil
}

// observe takes in what the ledger holds, whoever sent it.
func (r *Room) observe(match deploy.Match) error {
	r.match = match
	if !r.record.Started && !slices.ContainsFunc(match.Seats, func(s deploy.Seat) bool { return s.Commitments == nil }) {
		for seat, s := range match.Seats {
			if !slices.Equal(s.Commitments, r.record.Accepts[seat].Join.Commitments) {
				r.stop(fmt.Sprintf("player %d joined on the ledger with other commitments", seat))
			}
		}
		if err := r.save(func(next *Record) { next.Started = true }); err != nil {
			return err
		}
		r.log.Info("the match started", "instance", r.record.Match.Instance)
		r.tell(r.roster())
	}
	for number := len(r.record.Settled); number < len(match.Rounds); number++ {
		s := match.Rounds[number]
		if err := r.save(func(next *Record) { next.Settled = append(next.Settled, Result{s.Transcript, s.Winner, s.Ticks}) }); err != nil {
			return err
		}
		r.log.Info("a round is settled", "round", number, "winner", s.Winner.String())
		r.tell(r.settled(number))
	}
	for seat, s := range match.Seats {
		if s.Secret != nil {
			_ = r.takeSecret(seat, len(match.Rounds), *s.Secret) // it fits, unless play has stopped for its commitments
		}
	}
	return nil
}

// whileOpen returns the one thing that the match needs now, or else how long it can wait.
func (r *Room) whileOpen(match deploy.Match, now int64) (errand, time.Duration) {
	ledger, id, n := r.house.Ledger, r.record.Match, r.round(len(match.Rounds))
	if match.Over() {
		r.end(protocol.Ended{Status: string(match.Status), Winner: match.Winner, Reason: r.record.Stopped})
		return nil, 0
	}
	if match.Status == deploy.Joining {
		n = nil
	}
	// A result that is on its way to the disk, or has its signatures, is never given up.
	promising := n != nil && !n.hopeless && (n.agreed || n.played != nil || n.finished && len(n.signatures) > 0)
	owing, overdue := match.Owing(), now >= match.Deadline
	held := slices.IndexFunc(owing, func(seat int) bool { return n != nil && n.held.Has(seat) })
	switch {
	case promising && n.ripe:
		return r.whileQueued(n, match, now)
	case held >= 0 && now < match.SecretsDue:
		reveal := terms.Reveal{Match: id, Round: n.Round, Seat: owing[held], Secret: n.Secrets[owing[held]]}
		return func(ctx context.Context) error { return ledger.Give(ctx, reveal) }, 0
	case promising:
	case owing != nil && now >= match.SecretsDue && (overdue || len(match.Rounds) >= r.record.Begun):
		// Once a round has begun, nobody has withheld a secret; so its posting gets until the deadline to answer.
		r.stop(fmt.Sprintf("seats %v did not give their secrets for round %d", owing, len(match.Rounds)))
		return func(ctx context.Context) error { return ledger.Forfeit(ctx, id) }, 0
	case overdue:
		r.stop("the match passed its deadline")
		if n != nil {
			n.hopeless = true // so that no signature is taken and then lost
		}
		return func(ctx context.Context) error { return ledger.Abandon(ctx, id) }, 0
	case r.record.Stopped != "" && (match.Status == deploy.Playing || !r.record.Started):
		// Whoever has yet to join could still start the match and ask, so the others stay to give their secrets.
		if r.last == nil && match.Status == deploy.Playing && (n == nil || n.hopeless || !n.finished && (n.complete() || n.stalled)) {
			r.dismiss(r.closed()) // nothing more is wanted of them, and the deadline may be far off
		}
	case match.Status == deploy.Joining:
		return r.join(slices.IndexFunc(match.Seats, func(s deploy.Seat) bool { return s.Commitments == nil })), 0
	case n != nil && n.ask != nil && n.begin == nil && match.SecretsDue == 0 && match.Posting == nil:
		ask := *n.ask
		return func(ctx context.Context) error { return ledger.Ask(ctx, ask) }, 0
	}
	return nil, unwatched(match, now, match.SecretsDue, match.Deadline)
}

func (r *Room) join(seat int) errand {
	join := r.record.Accepts[seat].Join
	return func(ctx context.Context) error {
		err := r.house.Ledger.Join(ctx, join)
		if errors.Is(err, deploy.ErrNotVouched) {
			r.update(func() { r.stop(fmt.Sprintf("the account of player %d has not vouched for its key", seat)) })
			return nil
		}
		return err
	}
}
