package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/host/client"
	"github.com/tickproof/tickproof/internal/matchdir"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

// A narrator says each thing that happens in a room once.
type narrator struct {
	say  func(format string, args ...any)
	last client.Status
}

func (n *narrator) tell(s client.Status) {
	last := n.last
	n.last = s
	switch {
	case s.Game != "" && last.Game == "" && s.Seat < 0:
		n.say("%s: watching", s.Game)
	case s.Game != "" && last.Game == "":
		n.say("%s: seated as player %d of %d", s.Game, s.Seat, s.Seats)
	case s.Phase != client.Ended && last.Connected && !s.Connected:
		n.say("reconnecting to the host")
	}
	if s.Phase == client.Playing && (last.Phase != client.Playing || s.Round != last.Round) {
		n.say("round %d: playing", s.Round)
	}
	for i, r := range s.Rounds {
		var was client.Round
		if i < len(last.Rounds) {
			was = last.Rounds[i]
		}
		if r.Problem != was.Problem && r.Problem != "" {
			n.say("round %d: %s", i, r.Problem)
		}
		if r.Signed && !was.Signed {
			n.say("round %d: signed, %s after %s", i, verdict(r.Winner), count(r.Ticks, "tick"))
		}
		if r.Settled && !was.Settled {
			n.say("round %d: settled", i)
		}
	}
}

type joinReport struct {
	Game    string         `json:"game"`
	Seat    *int           `json:"seat"` // nil for a spectator
	Match   terms.MatchID  `json:"match,omitzero"`
	Status  string         `json:"status,omitempty"`
	Winner  world.Winner   `json:"winner"`
	Rounds  []client.Round `json:"rounds"`
	UDP     bool           `json:"udp"`
	Checked bool           `json:"checked"` // the status is a ledger's, and not the host's word
	Folder  string         `json:"folder,omitempty"`
	Error   string         `json:"error,omitempty"`
}

func (a *app) concludeJoin(ctx context.Context, s client.Status, dir matchdir.Dir, ledger *connection, err error) (report, error) {
	if errors.Is(err, client.ErrSeatTaken) {
		err = fmt.Errorf("%w; each player needs a link and a --home of their own", err)
	}
	if s.Game == "" || ctx.Err() != nil {
		return nil, cmp.Or(err, ctx.Err(), roomEnded(s))
	}
	r := joinReport{Game: s.Game, Match: s.Match, Status: s.Outcome, Winner: s.Winner, Rounds: append([]client.Round{}, s.Rounds...), UDP: s.UDP}
	if s.Seat >= 0 {
		r.Seat = &s.Seat
	}
	if exists(dir.InvitationFile()) && dir != "" {
		r.Folder = string(dir)
	}
	if ledger != nil && r.Folder != "" {
		err = errors.Join(err, r.readBack(ctx, ledger))
	}
	if r.Checked && hasResult(r.Status) && errors.Is(err, client.ErrUnreachable) {
		err = nil // the match went on without the host
	}
	if err == nil && !hasResult(r.Status) {
		err = fmt.Errorf("the match has no result, and is %s", r.Status)
		if s.Reason != "" {
			err = fmt.Errorf("%w: %s", err, s.Reason)
		}
	}
	if err == nil {
		return r, nil
	}
	err = a.withSettleAdvice(err, r.Rounds, dir)
	r.Error = a.discreet(err, nil)
	return r, err
}

func roomEnded(s client.Status) error {
	if s.Reason == "" {
		return fmt.Errorf("the room is %s", s.Outcome)
	}
	return fmt.Errorf("the room is %s: %s", s.Outcome, s.Reason)
}

// withSettleAdvice adds how to settle the first round that the folder can.
func (a *app) withSettleAdvice(err error, rounds []client.Round, dir matchdir.Dir) error {
	for n, round := range rounds {
		if round.Signed && !round.Settled && exists(dir.TranscriptFile(n)) {
			return fmt.Errorf("%w\nRound %d is signed. To settle it without the host, run `%s`", err, n, a.onLedger("settle", string(dir)))
		}
	}
	return err
}

func hasResult(status string) bool {
	return status == string(deploy.Decided) || status == string(deploy.Forfeited)
}

// readBack puts the ledger's word in place of the host's.
func (r *joinReport) readBack(ctx context.Context, ledger deploy.Ledger) error {
	match, err := ledger.Match(ctx, r.Match)
	if errors.Is(err, deploy.ErrUnknownMatch) && len(r.Rounds) == 0 && !hasResult(r.Status) {
		return nil // it never started
	} else if err != nil {
		return err
	}
	r.Status, r.Winner, r.Checked = string(match.Status), match.Winner, true
	for n := range r.Rounds {
		if r.Rounds[n].Settled = n < len(match.Rounds); r.Rounds[n].Settled {
			r.Rounds[n].Winner, r.Rounds[n].Ticks = match.Rounds[n].Winner, match.Rounds[n].Ticks
		}
	}
	return nil
}

// outcome says how a match ended.
func outcome(status string, winner world.Winner) string {
	if hasResult(status) {
		return fmt.Sprintf("the match is %s: %s", status, verdict(winner))
	}
	return "the match is " + status
}

func (r joinReport) writeText(w io.Writer) {
	if r.Error != "" {
		return // it is on stderr
	}
	part, source := "watched", "host"
	if r.Seat != nil {
		part = fmt.Sprintf("as player %d", *r.Seat)
	}
	if r.Checked {
		source = "ledger"
	}
	fmt.Fprintf(w, "%s, %s. The %s says that %s.\n\n", r.Game, part, source, outcome(r.Status, r.Winner))
	rows := []string{"  round\tresult\tticks"}
	for n, round := range r.Rounds {
		if round.Settled {
			rows = append(rows, fmt.Sprintf("  %d\t%s\t%d", n, verdict(round.Winner), round.Ticks))
		}
	}
	columns(w, rows...)
	fmt.Fprintln(w)
	columns(w, "Match:\t"+r.Match.Instance.String(), "Folder:\t"+r.Folder)
}
