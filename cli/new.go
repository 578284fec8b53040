package cli

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tickproof/tickproof/cli/internal/scaffold"
)

type newFlags struct{ module, toolkit text }

func (a *app) newCommand() *cobra.Command {
	var flags newFlags
	cmd := &cobra.Command{
		Use:   "new FOLDER",
		Short: "Start a game of your own",
		Long: "Write a small working game as a Go module of its own, in a folder that is new or empty.\n" +
			"The module reaches the toolkit's checkout through a replace line in its go.mod.",
		Args: oneArgument("folder"),
		RunE: a.action(func(_ context.Context, args []string) (report, error) { return newGame(args[0], flags) }),
	}
	cmd.Flags().Var(&flags.module, "module", "the module's `path`, whose last part names the game (default: example.com/ and the folder's name)")
	cmd.Flags().Var(&flags.toolkit, "toolkit", "the toolkit's `checkout` (default: the one around this folder, else the one that built this program)")
	return cmd
}

type newReport struct {
	Game    string   `json:"game"`
	Module  string   `json:"module"`
	Dir     string   `json:"folder"`
	Toolkit string   `json:"toolkit"`
	Files   []string `json:"files"`
}

func newGame(dir string, flags newFlags) (report, error) {
	module := string(flags.module)
	if module == "" {
		module = scaffold.DefaultModule(dir)
	} else if err := scaffold.CheckModule(module); err != nil {
		return nil, misuse("--module: %w; give a path such as example.com/mygame", err)
	}
	checkout, err := scaffold.Find()
	if flags.toolkit != "" {
		if checkout, err = scaffold.Open(string(flags.toolkit)); err != nil {
			err = fmt.Errorf("--toolkit: %w; name the folder that has the toolkit's go.mod", err)
		}
	}
	if err != nil {
		return nil, err
	}
	g, err := checkout.Game(module)
	if err != nil {
		return nil, err
	}
	if err := g.Write(dir); err != nil {
		return nil, err
	}
	return newReport{g.Name, module, dir, checkout.Dir, g.Paths()}, nil
}

func (r newReport) writeText(w io.Writer) {
	fmt.Fprintf(w, "Wrote the game %s, as the module %s. It uses the toolkit in %s.\n\nTry next:\n", r.Game, r.Module, r.Toolkit)
	if dir := filepath.Clean(r.Dir); strings.HasPrefix(dir, "-") {
		fmt.Fprintln(w, "  cd", quote("./"+dir))
	} else if dir != "." {
		fmt.Fprintln(w, "  cd", quote(dir))
	}
	fmt.Fprintln(w, "  go generate ./...\n  go test ./...\n  go run . check\n  go run . demo")
	fmt.Fprintf(w, "\nThen follow %s.\n", filepath.Join(r.Toolkit, "docs", "tutorial.md"))
}
