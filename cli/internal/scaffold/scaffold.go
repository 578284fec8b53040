// Package scaffold writes a new game's module. The game is the toolkit's examples/starter, read from
// the checkout that the module will use, so that the two always fit.
package scaffold

import (
	"errors"
	"fmt"
	"go/format"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

const (
	template     = "examples/starter"
	templateName = "starter"
	cairoFolder  = "game/circuit/cairo/" // the same in any module, so that a new game deploys with only Go
)

// A Game is a module that is ready to be written.
type Game struct {
	Name  string
	Files map[string][]byte // by path, with slashes
}

// Game returns the template under another module path, which [CheckModule] must accept.
func (c *Checkout) Game(module string) (_ *Game, err error) {
	g := &Game{Name: nameOf(module), Files: map[string][]byte{}}
	if g.Files["go.mod"], err = c.goMod(module); err != nil {
		return nil, err
	}
	if g.Files["go.sum"], err = os.ReadFile(filepath.Join(c.Dir, "go.sum")); err != nil {
		return nil, err
	}
	rename := strings.NewReplacer(toolkit+"/"+template, module, `"`+templateName+`"`, `"`+g.Name+`"`, "# "+templateName, "# "+g.Name)
	source := os.DirFS(filepath.Join(c.Dir, template))
	err = fs.WalkDir(source, ".", func(name string, entry fs.DirEntry, err error) error {
		// What is generated depends on the module's path. An empty program compiles, and says to run go generate.
		switch base := path.Base(name); {
		case err != nil:
			return err
		case strings.HasPrefix(name, cairoFolder) && !entry.IsDir():
			g.Files[name], err = fs.ReadFile(source, name)
			return err
		case base == "program.json":
			g.Files[name] = nil
		case base == "README.md", path.Ext(base) == ".go" && base != "tick_gen.go":
			text, err := fs.ReadFile(source, name)
			if g.Files[name] = []byte(rename.Replace(string(text))); err == nil && base != "README.md" {
				g.Files[name], err = format.Source(g.Files[name]) // for the order of imports
			}
			return err
		}
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("%s: the checkout's template cannot be read: %w", filepath.Join(c.Dir, template), err)
	}
	return g, nil
}

// Paths lists the game's files.
func (g *Game) Paths() []string { return slices.Sorted(maps.Keys(g.Files)) }

// Write writes the game in a folder that is new or empty. On an error it removes all that it made.
// The folder is filled in place, since it may be someone's current one.
func (g *Game) Write(dir string) (err error) {
	switch entries, err := os.ReadDir(dir); {
	case len(entries) > 0:
		return fmt.Errorf("%s: it is not empty; name a new or an empty folder", dir)
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("%s: %w; name a new or an empty folder", dir, errors.Unwrap(err))
	}
	var made trail
	for _, name := range g.Paths() {
		if err := made.file(filepath.Join(dir, name), g.Files[name]); err != nil {
			return errors.Join(err, made.undo())
		}
	}
	return nil
}

// A trail is the files and folders made so far.
type trail []string

func (t *trail) folder(dir string) error {
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) || dir == filepath.Dir(dir) {
		return err
	}
	if err := t.folder(filepath.Dir(dir)); err != nil {
		return err
	}
	if err := os.Mkdir(dir, 0o755); err != nil {
		return err
	}
	*t = append(*t, dir)
	return nil
}

func (t *trail) file(name string, content []byte) error {
	if err := t.folder(filepath.Dir(name)); err != nil {
		return err
	}
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	*t = append(*t, name)
	_, err = file.Write(content)
	return errors.Join(err, file.Close())
}

func (t *trail) undo() (err error) {
	for _, name := range slices.Backward(*t) {
		err = errors.Join(err, os.Remove(name))
	}
	return err
}
