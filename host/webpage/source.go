package webpage

import (
	"context"
	"errors"
	"fmt"
	"go/types"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/tickproof/tickproof/world"
)

const toolkit = "github.com/tickproof/tickproof"

// ErrNoSource is why [Build] fails on a machine that lacks the go command or the games' source.
var ErrNoSource = errors.New("the play page cannot be built here")

// A variable is where the source keeps a game.
type variable struct{ pkg, name string }

// A source is a folder in which the go command finds all the games.
type source struct {
	dir      string
	games    []variable
	internal string // the folder of a game that only code near it may import, if there is one
}

// findSource tries the folders that the games were compiled from, and then the current one.
func findSource(ctx context.Context, games []world.Definition) (*source, error) {
	if _, err := exec.LookPath("go"); err != nil {
		return nil, fmt.Errorf("%w: the go command is not on PATH; install Go", ErrNoSource)
	}
	var paths, dirs []string
	for _, game := range games {
		path, dir := originOf(game)
		if paths = append(paths, path); filepath.IsAbs(dir) { // it is not, with -trimpath
			dirs = append(dirs, dir)
		}
	}
	here, _ := os.Getwd() // without it, the go command has the same trouble and says so
	var first error
	for _, dir := range append(dirs, here) {
		if _, err := os.Stat(dir); err != nil {
			continue
		}
		found, err := loadSource(ctx, dir, paths)
		if !errors.Is(err, ErrNoSource) {
			return found, err
		}
		if first == nil {
			first = err
		}
	}
	return nil, fmt.Errorf("%w; run this in the game's module", first)
}

// originOf returns the package of a game's state, and the folder of its generated tick, if it has one.
func originOf(game world.Definition) (path, dir string) {
	draw, _ := reflect.TypeOf(game).Elem().FieldByName("Draw")
	state := draw.Type.In(0)
	if step, ok := state.MethodByName("Step"); ok {
		function := runtime.FuncForPC(step.Func.Pointer())
		file, _ := function.FileLine(function.Entry())
		dir = filepath.Dir(file)
	}
	return state.Elem().PkgPath(), dir
}

func loadSource(ctx context.Context, dir string, paths []string) (*source, error) {
	loaded, err := packages.Load(&packages.Config{
		Context: ctx, Dir: dir, Mode: packages.NeedName | packages.NeedFiles | packages.NeedTypes,
	}, paths...)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	} else if err != nil {
		return nil, fmt.Errorf("%w: in %s: %w", ErrNoSource, dir, err)
	}
	found := &source{dir: dir}
	for _, path := range paths {
		i := slices.IndexFunc(loaded, func(p *packages.Package) bool { return p.PkgPath == path && len(p.GoFiles) > 0 })
		if i < 0 {
			return nil, fmt.Errorf("%w: the go command does not find %s from %s", ErrNoSource, path, dir)
		}
		name, err := gameIn(loaded[i])
		if err != nil {
			return nil, err
		}
		found.games = append(found.games, variable{path, name})
		if strings.Contains(path+"/", "/internal/") {
			found.internal = loaded[i].Dir
		}
	}
	return found, nil
}

func gameIn(pkg *packages.Package) (string, error) {
	if len(pkg.Errors) > 0 {
		return "", fmt.Errorf("the play page is built from the game's source, which does not compile: %w", pkg.Errors[0])
	}
	var names []string
	for _, name := range pkg.Types.Scope().Names() {
		object, isVariable := pkg.Types.Scope().Lookup(name).(*types.Var)
		if isVariable && object.Exported() && strings.HasPrefix(object.Type().String(), toolkit+"/world.Game[") {
			names = append(names, name)
		}
	}
	if len(names) != 1 {
		return "", fmt.Errorf("%s exports %d games; the play page needs one `var Game = world.Game[State, Setup, Input]{...}` "+
			"beside its State", pkg.PkgPath, len(names))
	}
	return names[0], nil
}

// program returns the page's main package.
func (s *source) program() []byte {
	var imports, games strings.Builder
	for i, game := range s.games {
		fmt.Fprintf(&imports, "import game%d %q\n", i, game.pkg)
		fmt.Fprintf(&games, "&game%d.%s, ", i, game.name)
	}
	return fmt.Appendf(nil, "package main\nimport %q\n%sfunc main() { page.Main(%s) }\n", toolkit+"/host/page", &imports, &games)
}
