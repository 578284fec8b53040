// Package contracts makes the Starknet contracts of a game's own components and systems. The folders
// beside it hold the toolkit's Cairo, whose classes are embedded.
//
//   - Write the components' Cairo, as `go generate` does: [Generate]. Package circuits/generate writes the systems'.
//   - Compile both, as `tickproof compile` does: [Find], [Contract.Compile].
package contracts

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tickproof/tickproof/deploy/internal/class"
	"github.com/tickproof/tickproof/internal/cairosrc"
	"github.com/tickproof/tickproof/world"
)

// The note marks a game's project, and gives go:embed a file while nothing is compiled.
const (
	noteFile = "README.md"
	note     = "Classes that `tickproof compile` made from ../src. The game's binary embeds them, so commit them.\n"
)

// Generate adds to files, by path, a Cairo project in dir with a contract for each of the game's components and
// resources that the library lacks. It adds nil for a file that is left over from another. It needs no Cairo tools.
func Generate(files map[string][]byte, game world.Definition, dir string) error {
	description, err := game.Describe()
	if err != nil {
		return err
	}
	own := slices.DeleteFunc(slices.Clone(description.Components), func(t world.Type) bool {
		_, err := class.Component(t, nil)
		return err == nil
	})
	project := class.Own(dir)
	generated, err := project.Files(own)
	if err != nil {
		return fmt.Errorf("%s: %w", description.Name, err)
	}
	maps.Copy(files, generated)
	files[filepath.Join(project.Classes, noteFile)] = []byte(note)
	return nil
}

// A Contract is that of one of a game's own components or systems, on the disk.
type Contract struct {
	Name  string // its Cairo module, such as "game_board"
	Path  string // of its class file
	Stale bool   // that file is missing, or was compiled from something else

	// Refused says why a system, or the game that Name is the folder of, cannot run on chain. It then has nothing to compile.
	Refused string

	source   class.Source
	isSystem bool
}

// ErrProvedOnly is the compilers' refusal of a system, as when its class would be too large. Its game can still be proved.
var ErrProvedOnly = errors.New("its Cairo makes no class that Starknet takes")

// Find returns the contracts in every project that [Generate] wrote in or below a folder, and the number of those projects.
// Like the go command, it passes over vendor, testdata, and folders whose names start with a dot or an underscore.
func Find(root string) (found []Contract, projects int, err error) {
	if info, err := os.Stat(root); err != nil {
		return nil, 0, err
	} else if !info.IsDir() {
		return nil, 0, fmt.Errorf("%s is not a folder; name the game's", root)
	}
	err = fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		if name := entry.Name(); path != "." && (name == "vendor" || name == "testdata" || strings.ContainsAny(name[:1], "._")) {
			return fs.SkipDir
		}
		project := class.Own(filepath.Join(root, path))
		if marker, _ := os.ReadFile(filepath.Join(project.Classes, noteFile)); !bytes.Contains(marker, []byte(strings.TrimSpace(note))) {
			return nil
		}
		own, err := contractsOf(project)
		found = append(found, own...)
		projects++
		return err
	})
	if err != nil {
		return nil, 0, fmt.Errorf("%s: %w", root, err)
	}
	return found, projects, nil
}

func contractsOf(project class.Generated) (found []Contract, err error) {
	components, componentsErr := project.Targets()
	systems, err := project.Systems()
	if err := errors.Join(componentsErr, err); err != nil {
		return nil, err
	}
	for i, t := range append(components, systems...) {
		found = append(found, Contract{Name: t.Name, Path: t.Path, Stale: !t.Fresh(t.Path), source: t.Source, isSystem: i >= len(components)})
	}
	index, _ := cairosrc.ReadIndex(os.DirFS(project.Classes)) // it was just read, or is absent
	if index.Pool != "" {
		found = append(found, Contract{Name: filepath.Dir(filepath.Dir(project.Dir)), Refused: index.PoolRefusal()})
	}
	for _, name := range slices.Sorted(maps.Keys(index.Systems)) {
		if why := index.Systems[name].Refused; why != "" {
			found = append(found, Contract{Name: name, Refused: why})
		}
	}
	return found, nil
}

// Compile writes the class file, atomically. It runs starknet-compile and starknet-sierra-compile from PATH,
// and if they are not there, its error says what to install. If they refuse a system, it is [ErrProvedOnly].
func (c Contract) Compile(ctx context.Context) error {
	if c.Refused != "" {
		return fmt.Errorf("%s: %s", c.Name, c.Refused)
	}
	compiled, err := c.source.Compile(ctx)
	if exit := new(exec.ExitError); c.isSystem && errors.As(err, &exit) && exit.Exited() {
		return fmt.Errorf("%w: %s", ErrProvedOnly, strings.TrimPrefix(err.Error(), c.Name+": "))
	} else if err != nil {
		return err
	}
	return compiled.Write(c.Path)
}
