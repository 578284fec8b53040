package cli

import (
	"fmt"
	"io"

	"github.com/tickproof/tickproof/cli/internal/ledgers"
	"github.com/tickproof/tickproof/cli/internal/manifest"
	"github.com/tickproof/tickproof/terms"
)

type deployReport struct {
	Game   string `json:"game"`
	Chain  string `json:"chain"`
	Ledger string `json:"ledger"`
	manifest.Deployment
	Replaces     *replaced             `json:"replaces,omitempty"`
	DryRun       bool                  `json:"dryRun"`
	Transactions []ledgers.Transaction `json:"transactions"` // sent, or planned
	L2Gas        uint64                `json:"l2Gas"`
	Fee          ledgers.Fee           `json:"fee"`
	Manifest     string                `json:"manifest"`
	Recorded     bool                  `json:"recorded"` // the manifest changed
	CanProve     bool                  `json:"canProve"`
	Next         []step                `json:"next"`

	ledger string
	node   bool
	advice string
}

const onChainMode = "on chain, where inputs and the random stream are public"

// replaced is the deployment that the manifest had as the current one.
type replaced struct {
	Address terms.Felt `json:"address"`
	Reason  string     `json:"reason"`
}

func (r deployReport) writeText(w io.Writer) {
	transactions := count(len(r.Transactions), "transaction")
	switch {
	case len(r.Transactions) == 0:
		fmt.Fprintf(w, "%s is already deployed on %s. Nothing was sent.\n\n", r.Game, r.ledger)
	case r.DryRun:
		fmt.Fprintf(w, "Deploying %s on %s would take %s. Nothing was sent.\n\n", r.Game, r.ledger, transactions)
	default:
		fmt.Fprintf(w, "Deployed %s on %s, in %s.\n\n", r.Game, r.ledger, transactions)
	}
	if r.node && len(r.Transactions) > 0 {
		rows := []string{"  transaction\tL2 gas\tfee"}
		for _, t := range append(r.Transactions, ledgers.Transaction{What: "in all", L2Gas: r.L2Gas, Fee: r.Fee}) {
			rows = append(rows, english.Sprintf("  %s\t%d\t%v", t.What, t.L2Gas, t.Fee))
		}
		columns(w, rows...)
		fmt.Fprintln(w)
	}
	var rows []string
	if !r.Address.IsZero() {
		rows = append(rows, "Game:\t"+r.Address.String())
	}
	if r.Replaces != nil && r.Replaces.Address != r.Address {
		rows = append(rows, fmt.Sprintf("In place of:\t%v\n\tas %s", r.Replaces.Address, r.Replaces.Reason))
	}
	state := ", unchanged"
	if r.Recorded {
		state = ", written; commit it"
	}
	judge := "Verifying key:\t" + r.Key.String()
	if r.OnChain {
		judge = "Mode:\t" + onChainMode
	}
	columns(w, append(rows, judge, "Manifest:\t"+r.Manifest+state)...)
	if r.Development {
		fmt.Fprintf(w, "\nThe keys are development keys: %s.\n", developmentWarning)
	} else if r.Ceremony.Hash != (terms.Hash{}) {
		fmt.Fprintf(w, "\nBy their label, the keys are from %s. `ceremony verify` checks that.\n", madeBy(r.Ceremony))
	}
	if r.advice != "" {
		fmt.Fprintf(w, "\n%s\n", r.advice)
	}
	writeSteps(w, r.Next)
}

// A step is a command that may come next.
type step struct {
	Command string `json:"command"`
	When    string `json:"when"`
}

func writeSteps(w io.Writer, steps []step) {
	for i, s := range steps {
		if i == 0 {
			fmt.Fprintln(w, "\nNext:")
		}
		fmt.Fprintf(w, "  %s:\n    %s\n", s.When, s.Command)
	}
}
