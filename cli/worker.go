package cli

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/tickproof/tickproof/prover"
	"github.com/tickproof/tickproof/terms"
)

const maxChunksAtOnce = 1024

type workerOptions struct {
	db   text
	key  hashFlag
	jobs number
}

func (a *app) workerCommand() *cobra.Command {
	o := workerOptions{jobs: number{value: 1, least: 1, most: maxChunksAtOnce}}
	cmd := &cobra.Command{
		Use:   "worker",
		Short: "Prove the chunks in a queue",
		Long: "Prove a game's chunks for every host on the same --db, until interrupted. It needs no account and no\n" +
			"ledger, and never makes keys: give it the deployment's with `keys import`. It checks them against\n" +
			"--key, else the manifest, else the chunks that are waiting. When it stops, it hands back its chunks.",
		Args: noArguments,
		RunE: a.action(func(ctx context.Context, _ []string) (report, error) {
			if err := a.work(ctx, o); ctx.Err() == nil {
				return nil, err
			}
			return nil, nil // even while it was loading keys: a supervisor takes any other code for a failure
		}),
	}
	addDatabaseFlag(cmd.Flags(), &o.db)
	cmd.Flags().Var(&o.key, "key", "prove with the keys of this `hash` alone, as a manifest gives it")
	cmd.Flags().Var(&o.jobs, "jobs", "how many chunks to prove at once; one proof uses every core")
	a.addGameFlag(cmd)
	a.addChunkBitsFlag(cmd)
	a.addManifestFlag(cmd)
	return cmd
}

func (a *app) work(ctx context.Context, o workerOptions) error {
	g, err := a.chosenGame()
	if err != nil {
		return err
	}
	place, err := a.chosenQueue(o.db)
	if err != nil {
		return err
	}
	queue, err := a.openQueue(ctx, place, a.logger())
	if err != nil {
		return err
	}
	defer closeQueue(queue)
	keys, err := a.workerKeys(ctx, queue, g, o.key.hash)
	if err != nil {
		return err
	}
	r := workerReport{Game: g.Name, Queue: place.shown}
	for _, k := range keys {
		r.Keys, r.Development = append(r.Keys, k.VerifyingKey().Hash()), r.Development || k.VerifyingKey().Development()
	}
	if err := a.printNow(r); err != nil {
		return err
	}
	return queue.Prove(ctx, prover.ProveOptions{Keys: keys, Jobs: int(o.jobs.value)})
}

type workerReport struct {
	Game        string       `json:"game"`
	Keys        []terms.Hash `json:"keys"`
	Development bool         `json:"development"`
	Queue       string       `json:"queue"`
}

func (r workerReport) writeText(w io.Writer) {
	rows := []string{"Game:\t" + r.Game, "Queue:\t" + r.Queue}
	for _, key := range r.Keys {
		rows = append(rows, "Key:\t"+key.String())
	}
	columns(w, rows...)
	if r.Development {
		fmt.Fprintf(w, "\nThe keys are development keys: %s.\n", developmentWarning)
	}
	fmt.Fprintln(w, "\nProving until you press Ctrl-C.")
}
