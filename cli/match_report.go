package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/tickproof/tickproof/cli/internal/ledgers"
	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

// A matchReport is how a match stands after a command.
type matchReport struct {
	Did          []string              `json:"did"`
	Files        []string              `json:"files"`
	Transactions []ledgers.Transaction `json:"transactions"`
	TypedData    json.RawMessage       `json:"typedData,omitempty"`

	Game        string         `json:"game"`
	OnChain     bool           `json:"onChain"`
	Chain       string         `json:"chain"`
	Match       terms.MatchID  `json:"match"`
	Terms       terms.Terms    `json:"terms"`
	Development bool           `json:"development"`
	Status      deploy.Status  `json:"status"`
	Winner      world.Winner   `json:"winner"`
	Wins        []int          `json:"wins"`
	Joined      []bool         `json:"joined"`
	Forfeited   []int          `json:"forfeited"`
	Rounds      []deploy.Round `json:"rounds"`
	Posted      []value        `json:"posted"`
	State       []value        `json:"state,omitempty"` // on chain
	Current     *currentRound  `json:"current"`
	Now         int64          `json:"now"`
	Deadline    int64          `json:"deadline"`
	SecretsDue  int64          `json:"secretsDue"`

	Problems []string `json:"problems"`
	Waiting  string   `json:"waiting"`
	Next     []step   `json:"next"`

	full  bool // the text shows all, and not just what was done and what is next
	match *match
}

type currentRound struct {
	Round  int             `json:"round"`
	Setup  json.RawMessage `json:"setup"` // nil without the folder
	Seed   *uint32         `json:"seed"`  // nil until every secret is there
	Signed bool            `json:"signed"`
	Posted bool            `json:"posted"`

	Turn *currentTurn `json:"turn,omitempty"` // on chain, once the round has begun
}

type currentTurn struct {
	Tick    int   `json:"tick"`
	Due     int64 `json:"due"`
	Waiting []int `json:"waiting"`
}

func (m *match) report(ctx context.Context, full bool) (report, error) {
	components, err := m.ledger.Components(ctx, m.id)
	if err != nil {
		return nil, err
	}
	r := matchReport{
		Did: append([]string{}, m.did...), Files: append([]string{}, m.files...), Transactions: m.ledger.sent, TypedData: m.typedData,
		Game: m.game.Description.Name, Chain: m.ledger.Name, Match: m.id, Terms: m.Terms, Development: m.game.Development,
		Status: m.Status, Winner: m.Winner, Forfeited: []int{}, Rounds: append([]deploy.Round{}, m.Rounds...),
		Posted: postedValues(m.game.Description, components), Now: m.now, Deadline: m.Deadline, SecretsDue: m.SecretsDue,
		OnChain: m.game.OnChain(), Problems: []string{}, full: full, match: m,
	}
	if r.OnChain && (full || m.showState) {
		if r.State, err = m.state(ctx); err != nil {
			return nil, err
		}
	}
	for i, seat := range m.Seats {
		if r.Wins, r.Joined = append(r.Wins, seat.Wins), append(r.Joined, seat.Commitments != nil); seat.Forfeited {
			r.Forfeited = append(r.Forfeited, i)
		}
	}
	if m.Status == deploy.Playing {
		r.Current = &currentRound{Round: m.round.Number, Posted: m.Posting != nil}
		_, r.Current.Signed = m.agreed()
		if seed, known := m.seed(); known {
			r.Current.Seed = &seed
		}
		if m.dir != "" {
			r.Current.Setup = m.setup()
		}
		if t := m.turn; t.Begun {
			r.Current.Turn = &currentTurn{t.Tick, t.Due, append([]int{}, t.Waiting...)}
		}
	}
	for _, problem := range m.round.Problems {
		r.Problems = append(r.Problems, problem.Error())
	}
	r.Waiting, r.Next = m.waiting()
	return r, nil
}

func (r matchReport) writeText(w io.Writer) {
	for _, sentence := range r.Did {
		fmt.Fprintln(w, sentence)
	}
	if len(r.Transactions) > 0 {
		gas, fee := ledgers.Total(r.Transactions)
		fmt.Fprintf(w, "That took %s: %s L2 gas, %v.\n", count(len(r.Transactions), "transaction"), english.Sprint(gas), fee)
	}
	for _, file := range r.Files {
		fmt.Fprintln(w, "For the others' folders:", file)
	}
	if len(r.Did) > 0 {
		fmt.Fprintln(w)
	}
	if r.full {
		r.writeMatch(w)
	}
	if r.State != nil {
		fmt.Fprintln(w, "The state on chain:")
		columns(w, valueRows(r.State)...)
		fmt.Fprintln(w)
	}
	for _, problem := range r.Problems {
		fmt.Fprintln(w, "This file does not count:", problem)
	}
	switch r.Status {
	case deploy.Abandoned:
		fmt.Fprintln(w, "The match is over: it was abandoned, and nobody wins.")
	case deploy.Forfeited:
		fmt.Fprintf(w, "The match is over: %s, as %s withheld a secret.\n", verdict(r.Winner), players(r.Forfeited))
	case deploy.Decided:
		fmt.Fprintf(w, "The match is over: %s.\n", verdict(r.Winner))
	default:
		fmt.Fprintf(w, "The match is waiting for %s.\n", r.Waiting)
	}
	writeSteps(w, r.Next)
}

func (r matchReport) writeMatch(w io.Writer) {
	m, periods := r.match, r.Terms.Deadlines
	judge, times := "Verifying key:\t", "Periods:\t%v to play, %v more to prove, %v to give a secret"
	key := r.Terms.Key.String()
	if r.Development {
		key += "\n\tof development keys: " + developmentWarning
	}
	if judge += key; r.OnChain {
		judge = "Mode:\t" + onChainMode + "\nInput:\t" + inputRanges(m.game.Description.Input)
		times = "Periods:\t%v for a turn, %v more to run it, %v to give a secret"
	}
	rows := []string{
		"Match:\t" + r.Match.Instance.String(), fmt.Sprintf("Game:\t%q at %v", r.Game, r.Match.Game), "Ledger:\t" + m.ledger.String(),
		judge, fmt.Sprintf("Rounds:\t%d settled, of at most %d", len(r.Rounds), len(r.Terms.Starts)),
		fmt.Sprintf(times, (*period)(&periods.Play), (*period)(&periods.Prove), (*period)(&periods.Secret)),
	}
	if r.Deadline != 0 {
		rows = append(rows, "Deadline:\t"+m.when(r.Deadline))
	}
	if !r.Terms.Referee.IsZero() {
		rows = append(rows, "Referee:\t"+r.Terms.Referee.String())
	}
	for i, seat := range r.Terms.Seats {
		notes := []string{seat.Key.String(), count(r.Wins[i], "win")}
		if !r.Joined[i] {
			notes[1] = "not joined"
		}
		if m.isAmong([]int{i}) {
			notes = append(notes, "you")
		}
		if rows = append(rows, fmt.Sprintf("Player %d:\t%s", i, strings.Join(notes, ", "))); !seat.Account.IsZero() {
			rows = append(rows, "\tfor the account "+seat.Account.String())
		}
	}
	columns(w, rows...)
	r.writeRounds(w)
	fmt.Fprintln(w)
}

func (r matchReport) writeRounds(w io.Writer) {
	rows := []string{"\n  round\tresult\tticks\tseed\tsetup"}
	for i := range r.Terms.Starts {
		var setup []byte
		if r.match.dir != "" {
			setup, _ = json.Marshal(r.match.invitation.Setups[i]) // on one line; it was read as JSON
		}
		switch {
		case i < len(r.Rounds):
			rows = append(rows, fmt.Sprintf("  %d\t%s\t%d\t%d\t%s", i, verdict(r.Rounds[i].Winner), r.Rounds[i].Ticks, r.Rounds[i].Seed, setup))
		case r.Current != nil && i == r.Current.Round && r.Current.Seed != nil:
			rows = append(rows, fmt.Sprintf("  %d\t-\t-\t%d\t%s", i, *r.Current.Seed, setup))
		case !r.match.Over():
			rows = append(rows, fmt.Sprintf("  %d\t-\t-\t-\t%s", i, setup))
		}
	}
	if len(rows) > 1 {
		columns(w, rows...)
	}
	if len(r.Posted) > 0 && !r.OnChain {
		fmt.Fprintln(w, "\nAs the last round left them:")
		columns(w, valueRows(r.Posted)...)
	}
}
