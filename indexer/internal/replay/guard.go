package replay

import (
	"errors"
	"fmt"
	"path"

	"github.com/tickproof/tickproof/internal/guard"
)

// guarded runs a game's code, and turns a panic into an error. Anyone may read that, so it names no folder.
func guarded(f func() error) error {
	err := guard.Call(f)
	if panicked, ok := errors.AsType[*guard.Panic](err); ok {
		return fmt.Errorf("it panics at %s: %.200s", path.Base(panicked.At), fmt.Sprint(panicked.Value))
	}
	return err
}
