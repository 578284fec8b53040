package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"sync/atomic"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/tickproof/tickproof/deploy/contracts"
)

const maxCompilers = 4 // at once, as each takes a few hundred MB

func (a *app) compileCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "compile [FOLDER]",
		Short: "Compile the Starknet contracts of a game's own components and systems",
		Long: "Compile the Cairo that `go generate` wrote in or below a folder, by default the current one, where it has changed.\n" +
			"The game's binary embeds the classes, so build it again afterwards.\n" +
			"A system that has no Cairo, or is too large for a class, is named with the reason. Its game can still be proved.\n" +
			"It needs starknet-compile and starknet-sierra-compile, from Cairo 2.16.0, on PATH.",
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return nil
			}
			return oneArgument("folder")(cmd, args)
		},
		RunE: a.action(func(ctx context.Context, args []string) (report, error) { return a.compile(ctx, append(args, ".")[0]) }),
	}
}

type compileReport struct {
	Compiled []string `json:"compiled"` // class files
	Current  int      `json:"current"`  // classes that were up to date

	ProvedOnly []provedOnly `json:"provedOnly,omitempty"`
}

// provedOnly is a system, or a game's folder, that cannot run on chain.
type provedOnly struct {
	Name   string `json:"name"`
	Reason string `json:"reason"`
}

func (a *app) compile(ctx context.Context, folder string) (report, error) {
	all, projects, err := contracts.Find(folder)
	if err != nil {
		return nil, err
	}
	if projects == 0 {
		return nil, fmt.Errorf("%s: no generated Cairo is in or below this folder; run `go generate ./...` in a game's module, and compile there", folder)
	}
	var stale []contracts.Contract
	r := compileReport{Compiled: []string{}}
	for _, c := range all {
		switch {
		case c.Refused != "":
			r.ProvedOnly = append(r.ProvedOnly, provedOnly{c.Name, c.Refused})
		case c.Stale:
			stale = append(stale, c)
		default:
			r.Current++
		}
	}
	if len(stale) == 0 {
		return r, nil
	}
	const stage = "compiling contracts"
	a.progress.Report(stage, 0, len(stale))
	var done atomic.Int64
	var workers errgroup.Group
	workers.SetLimit(min(runtime.GOMAXPROCS(0), maxCompilers))
	for i, c := range stale {
		workers.Go(func() error {
			err := c.Compile(ctx)
			if errors.Is(err, contracts.ErrProvedOnly) {
				stale[i].Refused, err = err.Error(), nil
			}
			a.progress.Report(stage, int(done.Add(1)), len(stale))
			return err
		})
	}
	if err := workers.Wait(); err != nil {
		return nil, err
	}
	for _, c := range stale {
		if c.Refused != "" {
			r.ProvedOnly = append(r.ProvedOnly, provedOnly{c.Name, c.Refused})
		} else {
			r.Compiled = append(r.Compiled, c.Path)
		}
	}
	return r, nil
}

func (r compileReport) writeText(w io.Writer) {
	for _, path := range r.Compiled {
		fmt.Fprintln(w, "Wrote", path)
	}
	switch {
	case len(r.Compiled) > 0:
		fmt.Fprintln(w, "\nBuild the game again to embed what was compiled, and commit it.")
	case r.Current > 0:
		fmt.Fprintln(w, "Every class is up to date.")
	default:
		fmt.Fprintln(w, "There is nothing to compile: the library has every component.")
	}
	if r.ProvedOnly != nil {
		fmt.Fprintln(w, "\nThese can be proved, but cannot run on chain:")
	}
	for _, p := range r.ProvedOnly {
		fmt.Fprintf(w, "  %s: %s\n", p.Name, p.Reason)
	}
}
