// Tickgen writes the native tick and the circuit of the game in the current folder, and the Cairo of its own components and systems.
//
// Usage:
//
//	//go:generate go tool tickgen
//	go tool tickgen -check
//
// With -check it writes nothing, and fails if a generated file is stale.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"go/types"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/tickproof/tickproof/circuits/generate"
	_ "github.com/tickproof/tickproof/deploy/contracts" // so that a game's go.sum covers what the driver imports
)

func main() {
	check := flag.Bool("check", false, "write nothing, and fail if a generated file is stale")
	if flag.Parse(); flag.NArg() > 0 {
		fmt.Fprintln(os.Stderr, "tickgen takes no arguments; run it in the game's folder")
		os.Exit(2)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, *check)
	if stop(); err != nil {
		if _, reported := errors.AsType[*exec.ExitError](err); !reported {
			fmt.Fprintln(os.Stderr, err)
		}
		os.Exit(1)
	}
}

// A definition is a Go value, so only a program that imports the game can read it.
const driver = `package main

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/tickproof/tickproof/circuits/generate"
	"github.com/tickproof/tickproof/deploy/contracts"
	game %[1]q
)

func main() {
	warn := func(warning error) { fmt.Fprintln(os.Stderr, "warning:", warning) }
	files, err := generate.Game(context.Background(), &game.%[2]s, %[2]q, warn)
	if err == nil {
		err = contracts.Generate(files, &game.%[2]s, %[4]q)
	}
	if check := %[3]t; err == nil && !check {
		err = files.Write()
	} else if stale := files.Stale(); err == nil && stale != nil {
		err = fmt.Errorf("stale: %%s; run go generate", strings.Join(stale, ", "))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}
`

func run(ctx context.Context, check bool) (err error) {
	game, name, err := findGame(ctx)
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "tickgen")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()

	// The overlay shows the driver inside the game's folder, from where it may import an internal package.
	shown, source := filepath.Join(game.Dir, "tickgen-driver", "main.go"), filepath.Join(scratch, "main.go")
	overlay, binary := filepath.Join(scratch, "overlay.json"), filepath.Join(scratch, "driver.exe")
	replacements, err := json.Marshal(map[string]any{"Replace": map[string]string{shown: source}})
	if err := errors.Join(err, os.WriteFile(overlay, replacements, 0o600),
		os.WriteFile(source, fmt.Appendf(nil, driver, game.PkgPath, name, check, filepath.Join(game.Dir, generate.CairoFolder)), 0o600)); err != nil {
		return err
	}
	if err := execute(ctx, "go", "build", "-tags="+generate.BuildTag, "-overlay="+overlay, "-o", binary, shown); err != nil {
		return err
	}
	return execute(ctx, binary)
}

func execute(ctx context.Context, program string, args ...string) error {
	command := exec.CommandContext(ctx, program, args...)
	command.Stdout, command.Stderr = os.Stdout, os.Stderr
	return command.Run()
}

// findGame returns the package in the current folder, and the name of its game.
func findGame(ctx context.Context) (*packages.Package, string, error) {
	loaded, err := packages.Load(&packages.Config{
		Context: ctx, BuildFlags: []string{"-tags=" + generate.BuildTag},
		Mode: packages.NeedName | packages.NeedFiles | packages.NeedTypes,
	}, ".")
	if err != nil {
		return nil, "", err
	}
	if len(loaded) == 0 {
		return nil, "", errors.New("the go command cannot load this folder's package; run `go build` to see why")
	}
	pkg := loaded[0]
	if len(pkg.Errors) > 0 {
		return nil, "", explain(pkg.Errors[0])
	}
	var names []string
	for _, name := range pkg.Types.Scope().Names() {
		object, isVariable := pkg.Types.Scope().Lookup(name).(*types.Var)
		if isVariable && object.Exported() && strings.HasPrefix(object.Type().String(), "github.com/tickproof/tickproof/world.Game[") {
			names = append(names, name)
		}
	}
	if len(names) != 1 || pkg.Name == "main" {
		return nil, "", fmt.Errorf("%s exports %d games; a game needs a package of its own, not main, "+
			"with one `var Game = world.Game[State, Setup, Input]{...}` beside its State", pkg.PkgPath, len(names))
	}
	return pkg, names[0], nil
}
