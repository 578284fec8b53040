package cli

import (
	"fmt"
	"io"
	"strconv"

	"github.com/tickproof/tickproof/circuits"
	"github.com/tickproof/tickproof/terms"
)

type ceremonyReport struct {
	File   string           `json:"file"`
	Hash   terms.Hash       `json:"hash"` // of the latest step
	Phases []circuits.Phase `json:"phases"`
	Found  []foundStep      `json:"found,omitempty"`
	Key    terms.Hash       `json:"key,omitzero"`
	Folder string           `json:"folder,omitempty"` // of the keys, in the home
	Next   []step           `json:"next"`

	headline string
}

func (a *app) ceremonyReport(c *circuits.Ceremony, format string, args ...any) ceremonyReport {
	return ceremonyReport{File: c.Path(), Hash: c.Hash(), Phases: c.Phases(), Next: a.afterCeremony(c), headline: fmt.Sprintf(format, args...)}
}

// afterCeremony returns what may be done with a file. Each command pins the file's hash, which makes a fork plain.
func (a *app) afterCeremony(c *circuits.Ceremony) []step {
	phases := c.Phases()
	phase := phases[len(phases)-1]
	command := func(args ...string) string {
		return a.command(append(append([]string{"ceremony"}, args...), "--has", c.Hash().String())...)
	}
	switch {
	case !phase.Sealed():
		steps := []step{{command("contribute", c.Path(), "--name", "NAME"), "whoever gets the file next contributes"}}
		if len(phase.Contributions) >= circuits.MinContributions {
			steps = append(steps, step{command("finish", c.Path(), "--value", "HEX"), "or, once the beacon's value is out, anyone seals the phase"})
		}
		return steps
	case len(phases) == 2:
		return []step{{command("finish", c.Path()), "to put the keys in your home"}}
	}
	args := []string{"init", "--from", c.Path(), "--beacon", "NAME", "--chunk-bits", strconv.Itoa(phase.Bits)}
	if len(a.programs) > 1 {
		args = append(args, "--game", "GAME")
	}
	return []step{{command(args...), "to start a game's second phase, with a new beacon"}}
}

// afterKeys returns what may be done with a ceremony's keys.
func (a *app) afterKeys(keys circuits.KeyInfo) []step {
	chosen := []string{"--game", keys.Game, "--chunk-bits", strconv.Itoa(keys.Bits)}
	return []step{
		{a.command(append([]string{"deploy"}, chosen...)...), "to deploy the game under these keys"},
		{a.command(append([]string{"keys", "export", keys.Game + ".keys"}, chosen...)...), "to take them to another machine"},
	}
}

// writeText quotes every text of the file's, which may come from anyone.
func (r ceremonyReport) writeText(w io.Writer) {
	fmt.Fprintf(w, "%s\n", r.headline)
	for p, phase := range r.Phases {
		if p == 0 {
			fmt.Fprintf(w, "\nPhase 1, for any game of at most 2^%d constraints a chunk\n", phase.Bits)
		} else {
			fmt.Fprintf(w, "\nPhase 2, for %q at 2^%d, whose circuit is %s\n", phase.Game, phase.Bits, short(phase.Circuit))
		}
		rows := []string{fmt.Sprintf("  start\t%v\tbeacon %q", phase.Start, phase.Beacon)}
		for i, c := range phase.Contributions {
			rows = append(rows, fmt.Sprintf("  %d\t%v\t%q", i+1, c.Hash, c.Name))
		}
		if phase.Sealed() {
			rows = append(rows, fmt.Sprintf("  seal\t%v\tvalue %s", phase.Hash, phase.Value))
		}
		columns(w, rows...)
	}
	rows := []string{"", "File:\t" + r.File}
	if r.Key != (terms.Hash{}) {
		rows = append(rows, "Ceremony:\t"+r.Hash.String(), "Verifying key:\t"+r.Key.String())
	}
	if r.Folder != "" {
		rows = append(rows, "Keys:\t"+r.Folder)
	}
	for _, f := range r.Found {
		rows = append(rows, fmt.Sprintf("Found:\t%s is %s", short(f.Hash), f.Is))
	}
	columns(w, rows...)
	writeSteps(w, r.Next)
}

// madeBy says what a key's label says of its ceremony.
func madeBy(c circuits.CeremonyRecord) string {
	return fmt.Sprintf("the ceremony %v, of %d and %d contributions", c.Hash, c.Contributions[0], c.Contributions[1])
}
