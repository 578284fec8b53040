package cairosrc

import (
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Where systems are: their crate's folder in a game's project, and their class files' in its classes, beside their index.
const (
	SystemsFolder = "systems"
	IndexFile     = "systems.json"
)

const (
	systemsCrate = "tickproof_systems"
	indexVersion = 1
)

var (
	//go:embed go.cairo
	operators string
	//go:embed system.cairo
	needs string

	shared      = map[string]string{"go": operators, "system": needs}
	commentLine = regexp.MustCompile(`(?m)^ *//.*\n`)
	plainSystem = regexp.MustCompile(`^[a-z][a-z0-9]*\.[a-zA-Z][a-zA-Z0-9]*$`)
	moduleName  = regexp.MustCompile(`^[a-z][a-z0-9]*(_[a-z0-9]+)+$`)
)

// An Index records what became of each system when its Go was last translated.
type Index struct {
	Version int              `json:"version"`
	Pool    string           `json:"pool,omitempty"` // a pool of the game, for which nothing was written
	Systems map[string]Entry `json:"systems"`        // by name; a game's leaves out those that the library has
}

// An Entry is a system's contract, or the reason that it has none.
type Entry struct {
	Module  string `json:"module,omitempty"`
	Source  string `json:"source,omitempty"` // its [SystemDigest]
	Refused string `json:"refused,omitempty"`
}

// PoolRefusal is the reason against a game that has a pool.
func (i Index) PoolRefusal() string {
	return fmt.Sprintf("the game has the pool %s; keep its entities in an array, with a flag for those in play", i.Pool)
}

// ReadIndex reads the index in a folder of classes.
func ReadIndex(classes fs.FS) (index Index, err error) {
	data, err := fs.ReadFile(classes, IndexFile)
	if err != nil {
		return index, err
	}
	err = json.Unmarshal([]byte(strings.TrimPrefix(string(data), "\ufeff")), &index)
	switch {
	case index.Version > indexVersion:
		return Index{}, fmt.Errorf("%s: its format is %d, and this tickproof reads %d; upgrade it", IndexFile, index.Version, indexVersion)
	case err == nil && index.Version < 1:
		err = errors.New("it lacks a version")
	}
	for name, entry := range index.Systems {
		if err == nil && entry.Refused == "" && !moduleName.MatchString(entry.Module) {
			err = fmt.Errorf("%s has no module", name)
		}
	}
	if err != nil {
		return Index{}, fmt.Errorf("%s: %w; run `go generate ./...`", IndexFile, err)
	}
	return index, nil
}

// A System is a translated system or condition, or one that was refused.
type System struct {
	Name    string // such as "systems.Move"
	Text    []byte // of its module
	Refused string
}

// SystemProject is a crate of one system alone, so that no neighbour can bear on its class.
func SystemProject(module string, text []byte) map[string][]byte {
	return Project(systemsCrate, map[string][]byte{module: text}, shared)
}

// SystemDigest is the [Digest] of a [SystemProject] without its comments, so that a Go comment can change with no Cairo compiler.
func SystemDigest(files map[string][]byte) string {
	bare := map[string][]byte{}
	for name, text := range files {
		bare[name] = commentLine.ReplaceAll(text, nil)
	}
	return Digest("", bare)
}

// SystemFiles returns, by path, the crate of some systems in dir, and their index in the folder of classes.
// A file that is left over there is nil, to be removed. With a pool, only the refusals are recorded.
func SystemFiles(dir, classes string, systems []System, pool string) (map[string][]byte, error) {
	index, modules := Index{indexVersion, pool, map[string]Entry{}}, map[string][]byte{}
	for _, s := range systems {
		if s.Refused != "" {
			index.Systems[s.Name] = Entry{Refused: s.Refused}
		} else if module := systemModule(s.Name, systems); pool == "" {
			index.Systems[s.Name] = Entry{Module: module, Source: SystemDigest(SystemProject(module, s.Text))}
			modules[module] = s.Text
		}
	}
	files, err := leftovers(dir, classes, modules)
	if err != nil {
		return nil, err
	}
	crate := Project(systemsCrate, modules, shared)
	crate["Scarb.toml"] = []byte(Manifest(systemsCrate))
	for name, text := range crate {
		if len(modules) == 0 {
			text = nil
		}
		files[filepath.Join(dir, filepath.FromSlash(name))] = text
	}
	record, err := json.MarshalIndent(index, "", "\t")
	files[filepath.Join(classes, IndexFile)] = append(record, '\n')
	return files, err
}

// leftovers has nil for each generated module and each class that is not among the modules.
func leftovers(dir, classes string, modules map[string][]byte) (map[string][]byte, error) {
	files, kept := map[string][]byte{}, slices.Collect(maps.Keys(modules))
	sources, sourcesErr := List(filepath.Join(dir, "src"), ".cairo")
	compiled, err := List(filepath.Join(classes, SystemsFolder), ClassExtension)
	for _, name := range sources {
		path := filepath.Join(dir, "src", name+".cairo")
		text, unread := ReadGenerated(path)
		if err = errors.Join(err, unread); text != nil && !slices.Contains(kept, name) {
			files[path] = nil
		}
	}
	for _, name := range compiled {
		if !slices.Contains(kept, name) {
			files[filepath.Join(classes, SystemsFolder, name+ClassExtension)] = nil
		}
	}
	return files, errors.Join(sourcesErr, err)
}

// systemModule is game_take_order for game.takeOrder. It is as for a type if the name is unusual, or clashes with another.
func systemModule(name string, all []System) string {
	plain := func(name string) string { return strings.Join(words(name), "_") }
	clashes := slices.ContainsFunc(all, func(s System) bool { return s.Name != name && plain(s.Name) == plain(name) })
	if clashes || !plainSystem.MatchString(name) || len(plain(name)) > maxName {
		return Module(name)
	}
	return plain(name)
}
