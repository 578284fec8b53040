package class

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/tickproof/tickproof/internal/cairosrc"
)

// System returns the class of a system or a condition, by its name in a game's description: one of the game's own,
// which may be nil, or else the library's. The error says why there is none.
//
// It returns only a class that was compiled from what `go generate` last wrote. That the Go has
// not changed since is for the game's circuits.Program to say, as it does when asked for its costs.
func System(name string, own fs.FS) (*Class, error) {
	if own != nil {
		if c, listed, err := systemIn(own, name); listed || err != nil {
			return c, err
		}
	}
	classes, _ := fs.Sub(embedded, "classes") // the path is valid
	c, listed, err := systemIn(classes, name)
	if !listed && err == nil {
		return named(name, nil, fs.ErrNotExist)
	}
	return c, err
}

func systemIn(classes fs.FS, name string) (c *Class, listed bool, err error) {
	index, err := cairosrc.ReadIndex(classes)
	entry, listed := index.Systems[name]
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return nil, false, err
	case entry.Refused != "":
		return nil, true, fmt.Errorf("%s cannot run on chain: %s", name, entry.Refused)
	case index.Pool != "":
		return nil, true, fmt.Errorf("%s cannot run on chain: %s", name, index.PoolRefusal())
	case !listed:
		return nil, false, nil
	default:
		c, err = Read(classes, path.Join(cairosrc.SystemsFolder, entry.Module+Extension))
		if err == nil && c.Source != entry.Source {
			err = errors.New("its compiled contract is stale, since its Go or tickproof has changed")
		}
	}
	c, err = named(name, c, err)
	return c, listed, err
}

// Systems returns the [SystemTargets] of a game's project.
func (g Generated) Systems() ([]Target, error) {
	return SystemTargets(filepath.Join(g.Dir, cairosrc.SystemsFolder), g.Classes)
}

// SystemTargets returns a target for each system that was translated into dir, as the index in a folder of classes lists them.
func SystemTargets(dir, classes string) (targets []Target, err error) {
	index, err := cairosrc.ReadIndex(os.DirFS(classes))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", classes, err)
	}
	for _, name := range slices.Sorted(maps.Keys(index.Systems)) {
		entry := index.Systems[name]
		if entry.Refused != "" {
			continue
		}
		file := filepath.Join(dir, "src", entry.Module+".cairo")
		text, err := cairosrc.ReadGenerated(file)
		source := SystemSource(entry.Module, text)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		} else if source.Digest() != entry.Source {
			return nil, fmt.Errorf("%s is not what this tickproof generates for %s; run `go generate ./...`", file, name)
		}
		targets = append(targets, Target{source, filepath.Join(classes, cairosrc.SystemsFolder, entry.Module+Extension)})
	}
	return targets, nil
}

// SystemSource is a project of one translated system.
func SystemSource(module string, text []byte) Source {
	return Source{Name: module, Files: cairosrc.SystemProject(module, text), isSystem: true}
}
