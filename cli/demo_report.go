package cli

import (
	"fmt"
	"io"

	"github.com/tickproof/tickproof/cli/internal/ledgers"
	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

type demoReport struct {
	Game        string        `json:"game"`
	OnChain     bool          `json:"onChain"`
	Seed        uint64        `json:"seed"`
	Match       terms.MatchID `json:"match"`
	Status      deploy.Status `json:"status"`
	Winner      world.Winner  `json:"winner"`
	Wins        []int         `json:"wins"` // by seat
	Rounds      []demoRound   `json:"rounds"`
	Posted      []value       `json:"posted"`
	Chain       string        `json:"chain"`
	Ledger      string        `json:"ledger"`
	Folder      string        `json:"folder"`
	Key         terms.Hash    `json:"key"`
	Development bool          `json:"development"`
	Dashboard   string        `json:"dashboard,omitempty"` // the match's page, only with --serve

	node  bool
	next  []string // commands to try
	serve string   // the command that serves the dashboard
}

type demoRound struct {
	Winner     world.Winner `json:"winner"`
	Ticks      int          `json:"ticks"`
	Seed       uint32       `json:"seed"`
	Chunks     int          `json:"chunks,omitempty"`
	Seconds    float64      `json:"seconds"` // to prove it, or to play it on chain
	Transcript string       `json:"transcript"`
	Proof      string       `json:"proof,omitempty"`

	// Only on a node.
	Transactions []ledgers.Transaction `json:"transactions,omitempty"`
	L2Gas        uint64                `json:"l2Gas,omitempty"`
	TurnGas      uint64                `json:"turnGas,omitempty"` // on chain, the mean of a turn with its inputs
}

func (d demoReport) writeText(w io.Writer) {
	fmt.Fprintf(w, "%s, seed %d: %s. The ledger has:\n\n", d.Game, d.Seed, verdict(d.Winner))
	rows, files := []string{"  round\tresult\tticks\tseed\tchunks\tproved in"}, "Transcripts and proofs:\t"
	if d.OnChain {
		rows, files = []string{"  round\tresult\tturns\tseed\tplayed in"}, "Transcripts:\t"
	}
	for i, r := range d.Rounds {
		row := fmt.Sprintf("  %d\t%s\t%d\t%d", i, verdict(r.Winner), r.Ticks, r.Seed)
		if !d.OnChain {
			row += fmt.Sprintf("\t%d", r.Chunks)
		}
		rows = append(rows, fmt.Sprintf("%s\t%.1f s", row, r.Seconds))
	}
	places := []string{"Match:\t" + d.Match.Instance.String(), "Ledger:\t" + d.Ledger, files + d.Folder}
	if d.node {
		rows[0] += "\ttransactions\tL2 gas"
		for i, r := range d.Rounds {
			rows[i+1] += english.Sprintf("\t%d\t%d", len(r.Transactions), r.L2Gas)
		}
		places = append([]string{"Game:\t" + d.Match.Game.String()}, places...)
	}
	if d.OnChain {
		rows[0] += "\tL2 gas a turn"
		for i, r := range d.Rounds {
			rows[i+1] += english.Sprintf("\t%d", r.TurnGas)
		}
		places = append(places, "Mode:\t"+onChainMode)
	}
	columns(w, rows...)
	if len(d.Posted) > 0 {
		fmt.Fprintln(w, "\nAs the last round left them:")
		columns(w, valueRows(d.Posted)...)
	}
	fmt.Fprintln(w)
	columns(w, places...)
	if d.Development {
		fmt.Fprintf(w, "\nThe keys are development keys: %s.\n", developmentWarning)
	}
	fmt.Fprintln(w, "\nTry next:")
	for _, command := range d.next {
		fmt.Fprintln(w, " ", command)
	}
	if d.Dashboard != "" {
		fmt.Fprintf(w, "\nThe match and its replays are at %s\n%s\n", d.Dashboard, howToStop)
	} else {
		fmt.Fprintf(w, "\nTo watch the replays on the dashboard, run this and open http://%s/\n  %s\n", defaultListen, d.serve)
	}
}
