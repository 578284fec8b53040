package class

import (
	"errors"
	"fmt"
	"io/fs"
	"path"

	"github.com/tickproof/tickproof/deploy/internal/class/cairo"
	"github.com/tickproof/tickproof/internal/cairosrc"
	"github.com/tickproof/tickproof/world"
)

const library = "classes/components"

// Component returns the class of a component or a resource: the library's, or else one of the game's own,
// which may be nil. It returns only a class that was compiled from the type as it is now.
func Component(t world.Type, own fs.FS) (*Class, error) {
	text, err := cairo.Contract(t)
	if err != nil {
		return nil, err
	}
	source := moduleSource(cairosrc.Module(t.Name), text)
	c, err := source.in(embedded, library)
	if err != nil && own != nil {
		c, err = source.in(own, ".")
	}
	return named(t.Name, c, err)
}

// named gives a class the name of what it was read for, or says what to do about the error.
func named(name string, c *Class, err error) (*Class, error) {
	const cure = "in the game's module, run `go generate ./...` and then `tickproof compile`, and build again"
	switch {
	case err == nil:
		c.Name = name
		return c, nil
	case errors.Is(err, ErrNewer):
		return nil, fmt.Errorf("%s: %w", name, err)
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("%s has no compiled contract; %s", name, cure)
	}
	return nil, fmt.Errorf("%s: %w; %s", name, err, cure)
}

// moduleSource is a project of one component alone, so that no neighbour can bear on its class.
func moduleSource(module string, text []byte) Source {
	return Source{Name: module, Files: cairo.Project(map[string][]byte{module: text})}
}

// in reads the source's class from a folder.
func (s Source) in(fsys fs.FS, dir string) (*Class, error) {
	c, err := Read(fsys, path.Join(dir, s.Name+Extension))
	if err == nil && c.Source != s.Digest() {
		return nil, errors.New("its compiled contract is stale, since the type or tickproof has changed")
	}
	return c, err
}
