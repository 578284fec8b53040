package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tickproof/tickproof/circuits"
	"github.com/tickproof/tickproof/internal/guard"
)

// shownTicks is the longest transcript that check prints as text.
const shownTicks = 1000

type checkFlags struct {
	seed, effort number
	output       text
}

func (a *app) checkCommand() *cobra.Command {
	flags := checkFlags{seed: number{most: math.MaxUint64}, effort: number{value: 1, least: 1, most: circuits.MaxEffort}}
	cmd := &cobra.Command{
		Use:   "check",
		Short: "Look for legal play that breaks the game",
		Long: "Play many seeded rounds, and look for a range that is left, a panic, a round that never ends, a tick\n" +
			"that differs after a snapshot, and the circuit and the native tick disagreeing. For the first fault, show\n" +
			"the shortest transcript that can be found, and exit with 1. It needs no keys.",
		Args: noArguments,
		RunE: a.action(func(ctx context.Context, _ []string) (report, error) { return a.checkGame(ctx, flags) }),
	}
	cmd.Flags().Var(&flags.seed, "seed", "what the search follows from")
	cmd.Flags().Var(&flags.effort, "effort", "search N times as long as by default")
	cmd.Flags().VarP(&flags.output, "output", "o", "save a fault's transcript in this `file`, and do not print it")
	a.addGameFlag(cmd)
	return cmd
}

type checkReport struct {
	Game   string `json:"game"`
	Seed   uint64 `json:"seed"`
	Effort uint64 `json:"effort"`
	*circuits.CheckReport
	Transcript json.RawMessage `json:"transcript,omitempty"`
	Output     string          `json:"output,omitempty"`
	Error      string          `json:"error,omitempty"`

	replay string // the command that shows the fault again
}

func (a *app) checkGame(ctx context.Context, flags checkFlags) (report, error) {
	g, err := a.chosenGame()
	if err != nil {
		return nil, err
	}
	var target string
	if flags.output != "" {
		if target, err = checkOutput(string(flags.output), ""); err != nil {
			return nil, err
		}
	}
	result := checkReport{Game: g.Name, Seed: flags.seed.value, Effort: flags.effort.value}
	result.CheckReport, err = guard.Wait(ctx, func() (*circuits.CheckReport, error) {
		return g.Check(ctx, circuits.CheckOptions{Seed: flags.seed.value, Effort: int(flags.effort.value), Progress: a.progress.Report})
	})
	if err != nil {
		return nil, err
	}
	if result.Fault == nil {
		return result, nil
	}

	result.Transcript, err = result.Fault.Transcript.Encode()
	if err == nil && target != "" {
		if err = result.Fault.Transcript.WriteFile(target); err == nil {
			result.Output, result.replay = string(flags.output), a.command("replay", string(flags.output))
		}
	}
	err = errors.Join(fmt.Errorf("%s: %w", g.Name, result.Fault), err)
	result.Error = err.Error()
	return result, err
}

func (r checkReport) writeText(w io.Writer) {
	if r.Fault == nil {
		fmt.Fprintf(w, "%s: no fault in %s of %s in all.\n", r.Game, count(r.Rounds, "round"), count(r.Ticks, "tick"))
		fmt.Fprintf(w, "%s also ran from snapshots and in the circuit, and %s solved.\n", count(r.CircuitTicks, "tick"), were(r.Chunks, "chunk"))
		fmt.Fprintln(w, "To look further, give another --seed or a larger --effort.")
		return
	}
	ticks := len(r.Fault.Transcript.Inputs)
	fmt.Fprintf(w, "%s: found a fault within %s. The shortest transcript found has %s.\n", r.Game, count(r.Rounds, "round"), count(ticks, "tick"))
	switch {
	case r.Output != "":
		fmt.Fprintf(w, "Wrote it to %s. To see the fault again: %s\n", r.Output, r.replay)
	case ticks > shownTicks:
		fmt.Fprintln(w, "To save it, give -o FILE.")
	default:
		fmt.Fprintln(w, strings.TrimSpace(string(r.Transcript)))
	}
}

func were(n int, noun string) string {
	if n == 1 {
		return count(n, noun) + " was"
	}
	return count(n, noun) + " were"
}
