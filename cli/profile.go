package cli

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/tickproof/tickproof/circuits"
)

func (a *app) profileCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "profile FILE",
		Short: "Show what each system of a round costs to prove",
		Long: "Cut a transcript's round into chunks, solve them all, and show the cost of each system\n" +
			"in constraints. It needs no keys.\n\n" + transcriptLimits,
		Args: oneArgument("transcript"),
		RunE: a.action(func(ctx context.Context, args []string) (report, error) { return a.profile(ctx, args[0]) }),
	}
	a.addChunkBitsFlag(cmd)
	return cmd
}

type profileReport struct {
	summary
	Bits        int             `json:"chunkBits"`
	Chunks      int             `json:"chunks"`
	ChunkTicks  []int           `json:"chunkTicks"`
	Constraints int             `json:"constraints"`
	Systems     []circuits.Cost `json:"systems"`
	Overhead    []circuits.Cost `json:"overhead"`

	circuit *circuits.Circuit
}

func (a *app) profile(ctx context.Context, path string) (report, error) {
	r, s, err := a.playRound(ctx, path)
	if err != nil {
		return nil, err
	}
	if s.Ticks == 0 {
		return nil, fmt.Errorf("%s: inputs: the round has no ticks, so there is nothing to profile", path)
	}
	circuit, err := a.circuit(ctx, r.game)
	if err != nil {
		return nil, err
	}
	p, err := circuit.Profile(ctx, r.transcript, a.progress.Report)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return profileReport{s, circuit.Bits(), p.Chunks, p.ChunkTicks, p.Constraints, p.Systems, p.Overhead, circuit}, nil
}

func (p profileReport) writeText(w io.Writer) {
	fmt.Fprintln(w, p.summary)
	fmt.Fprintf(w, "Solved %s of %s (2^%d), each with room for %s.\n",
		count(p.Chunks, "chunk"), count(p.circuit.Constraints(), "constraint"), p.Bits, count(p.circuit.Ticks(), "tick"))

	const layout = "%s\t%10s  %13s  %6s"
	row := func(name string, n int) string {
		return fmt.Sprintf(layout, name, english.Sprintf("%.1f", float64(n)/float64(p.Ticks)),
			english.Sprintf("%d", n), fmt.Sprintf("%.1f%%", 100*float64(n)/float64(p.Constraints)))
	}
	rows := []string{fmt.Sprintf(layout, "constraints", "per tick", "in total", "share")}
	section := func(name string, costs []circuits.Cost) {
		head, sum := len(rows), 0
		rows = append(rows, "")
		for _, cost := range costs {
			rows, sum = append(rows, row("  "+cost.Name, cost.Constraints)), sum+cost.Constraints
		}
		rows[head] = row(name, sum)
	}
	section("Systems", p.Systems)
	section("Overhead", p.Overhead)
	fmt.Fprintln(w)
	columns(w, append(rows, row("Total", p.Constraints))...)
}
