package class

import (
	"fmt"
	"io/fs"

	"github.com/tickproof/tickproof/world"
)

// Component returns the class of a component or a resource: the library's, or else one of the game's own.
func Component(t world.Type, _ fs.FS) (*Class, error) {
	return nil, fmt.Errorf("%s has no compiled contract", t.Name)
}
