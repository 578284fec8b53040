// Package guard keeps a panic in a game's code to its own room.
package guard

import (
	"fmt"
	"runtime/debug"
)

// A Panic is the error of a function that panicked.
type Panic struct {
	Value any
	Stack []byte
}

func (p *Panic) Error() string { return fmt.Sprintf("the game's code panicked: %v", p.Value) }

// Call runs f, and turns a panic into a [*Panic].
func Call(f func() error) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = &Panic{value, debug.Stack()}
		}
	}()
	return f()
}
