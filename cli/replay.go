package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/world"
)

type replayFlags struct {
	trace     bool
	output    text
	hashEvery number
}

func (a *app) replayCommand() *cobra.Command {
	flags := replayFlags{hashEvery: number{value: 60, least: 1, most: sim.MaxTicks}}
	cmd := &cobra.Command{
		Use:   "replay FILE",
		Short: "Run a transcript",
		Long: "Run a transcript, check its recorded state hashes, and say how its round ends.\n" +
			"A round with a fault, such as one that check has saved, is an error.\n\n" +
			transcriptLimits,
		Args: oneArgument("transcript"),
		RunE: a.action(func(ctx context.Context, args []string) (report, error) { return a.replay(ctx, args[0], flags) }),
	}
	cmd.Flags().BoolVar(&flags.trace, "trace", false, "print only the states, a JSON line each: tick 0, and after every input")
	cmd.Flags().VarP(&flags.output, "output", "o", "write a copy with state hashes to this `file`")
	cmd.Flags().Var(&flags.hashEvery, "hash-every", "ticks between the copy's state hashes")
	return cmd
}

type replayReport struct {
	summary
	Hashes int               `json:"hashes"` // recorded, and checked
	Output string            `json:"output,omitempty"`
	Trace  []json.RawMessage `json:"trace,omitempty"`
}

func (a *app) replay(ctx context.Context, path string, flags replayFlags) (report, error) {
	if flags.hashEvery.set && flags.output == "" {
		return nil, misuse("--hash-every is for a copy of the transcript; name its file with -o")
	}
	r, err := a.readRound(ctx, path)
	if err != nil {
		return nil, err
	}
	var target string
	if flags.output != "" {
		if target, err = checkOutput(string(flags.output), path); err != nil {
			return nil, err
		}
	}

	result := replayReport{Hashes: len(r.transcript.Hashes), Output: string(flags.output)}
	var hashes []sim.Checkpoint
	result.summary, err = r.play(ctx, func(tick int, m world.Machine) error {
		if target != "" && (tick%int(flags.hashEvery.value) == 0 || tick == len(r.transcript.Inputs)) {
			hashes = append(hashes, sim.Checkpoint{Tick: tick, Hash: m.Hash()})
		}
		if !flags.trace {
			return nil
		}
		state, err := json.Marshal(m.Trace())
		switch {
		case err != nil:
			return fmt.Errorf("tick %d: the game's Trace: %w", tick, err)
		case a.json: // held back, since an error may yet take its place
			result.Trace = append(result.Trace, state)
		default:
			_, err = fmt.Fprintf(a.stdout, "%s\n", state)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	if err := r.game.CheckRound(ctx, r.transcript); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if target != "" {
		r.transcript.Hashes = hashes
		if err := r.transcript.WriteFile(target); err != nil {
			return nil, err
		}
	}
	if flags.trace && !a.json {
		return nil, nil
	}
	return result, nil
}

func (r replayReport) writeText(w io.Writer) {
	fmt.Fprintln(w, r.summary)
	if r.Hashes > 0 {
		fmt.Fprintln(w, english.Sprintf("Every recorded state hash agrees (%d checked).", r.Hashes))
	}
	if r.Output != "" {
		fmt.Fprintf(w, "Wrote a copy with state hashes to %s\n", r.Output)
	}
}
