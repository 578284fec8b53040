package cli

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/tickproof/tickproof/host/webpage"
)

func (a *app) pageCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "page FILE",
		Short: "Build a game's play page, for a server that has no Go",
		Long:  "Compile a game to WebAssembly, and write it as one file for the flag --page of `host` and `play`.\nIt needs Go and the game's source.",
		Args:  oneArgument("file to write"),
		RunE: a.action(func(ctx context.Context, args []string) (report, error) {
			g, err := a.chosenGame()
			if err != nil {
				return nil, err
			}
			target, err := writable(args[0], "")
			if err != nil {
				return nil, fmt.Errorf("%s: %w; give another file", args[0], err)
			}
			a.progress.Begin("building the play page")
			page, err := webpage.Build(ctx, g.Game())
			if err == nil {
				err = page.Save(target)
			}
			if err != nil {
				return nil, err
			}
			return pageReport{g.Name, args[0]}, nil
		}),
	}
	a.addGameFlag(cmd)
	return cmd
}

type pageReport struct {
	Game string `json:"game"`
	File string `json:"file"`
}

func (r pageReport) writeText(w io.Writer) {
	fmt.Fprintf(w, "Wrote the play page of %s. Serve it with --page %s\n", r.Game, quote(r.File))
}
