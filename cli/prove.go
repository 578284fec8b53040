package cli

import (
	"context"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/tickproof/tickproof/circuits"
	"github.com/tickproof/tickproof/terms"
)

func (a *app) proveCommand() *cobra.Command {
	var output text
	cmd := &cobra.Command{
		Use:   "prove FILE -o PROOF",
		Short: "Prove a round",
		Long: "Prove a transcript's round up to its end. A transcript that stops earlier is refused.\n" +
			"If the home has no keys for the game, it makes development keys first.\n\n" + transcriptLimits,
		Args: oneArgument("transcript"),
		RunE: a.action(func(ctx context.Context, args []string) (report, error) { return a.prove(ctx, args[0], string(output)) }),
	}
	cmd.Flags().VarP(&output, "output", "o", "write the proof to this `file`")
	a.addChunkBitsFlag(cmd)
	return cmd
}

type proveReport struct {
	summary
	Bits        int        `json:"chunkBits"`
	Chunks      int        `json:"chunks"`
	Seconds     float64    `json:"seconds"` // without building the circuit, or loading or making keys
	Proof       string     `json:"proof"`
	Key         terms.Hash `json:"key"`
	Development bool       `json:"development"`
}

func (a *app) prove(ctx context.Context, path, output string) (report, error) {
	if output == "" {
		return nil, misuse("prove needs -o, the file to write the proof to")
	}
	r, s, err := a.playRound(ctx, path)
	if err != nil {
		return nil, err
	}
	if !s.Over {
		return nil, fmt.Errorf("%s: tick %d: %w; only a whole round can be proved", path, s.Ticks, circuits.ErrUnfinished)
	}
	target, err := checkOutput(output, path)
	if err != nil {
		return nil, err
	}
	h, err := a.home()
	if err != nil {
		return nil, err
	}
	keys, err := a.provingKeys(ctx, h, r.game)
	if err != nil {
		return nil, err
	}
	proof, seconds, err := r.prove(ctx, keys, a.progress.Report)
	if err != nil {
		return nil, err
	}
	if err := proof.WriteFile(target); err != nil {
		return nil, err
	}
	return proveReport{s, proof.Bits, len(proof.Chunks), seconds, output, proof.Key, keys.VerifyingKey().Development()}, nil
}

func (r round) prove(ctx context.Context, keys *circuits.Keys, progress circuits.Progress) (_ *circuits.Proof, seconds float64, _ error) {
	start := time.Now()
	proof, err := keys.Prove(ctx, r.transcript, progress)
	if err != nil {
		return nil, 0, fmt.Errorf("%s: %w", r.path, err)
	}
	return proof, time.Since(start).Seconds(), nil
}

func (p proveReport) writeText(w io.Writer) {
	fmt.Fprintln(w, p.summary)
	fmt.Fprintf(w, "Proved %s in %s, in %.1f s: %s\n", count(p.Ticks, "tick"), count(p.Chunks, "chunk"), p.Seconds, p.Proof)
	if p.Development {
		fmt.Fprintf(w, "The keys are development keys: %s.\n", developmentWarning)
	}
}
