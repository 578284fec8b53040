// Package guard runs code that may panic, such as a game's, or that heeds no context.
package guard

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"
)

// A Panic is the error of a function that panicked.
type Panic struct {
	Value any
	At    string // the file and line where it began
	Stack []byte
}

func (p *Panic) Error() string { return fmt.Sprintf("the program has a bug: %s: %v", p.At, p.Value) }

// Call runs f, and turns a panic into a [*Panic].
func Call(f func() error) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = &Panic{value, origin(), debug.Stack()}
		}
	}()
	return f()
}

// Value is [Call] for a function with a result.
func Value[T any](f func() (T, error)) (result T, err error) {
	err = Call(func() (err error) {
		result, err = f()
		return err
	})
	return result, err
}

// Panicked reports whether an error was a panic.
func Panicked(err error) bool { return errors.As(err, new(*Panic)) }

// origin returns where the panic that is being recovered began.
func origin() string {
	var callers [32]uintptr
	const skip = 3 // Callers, origin and the deferred function
	frames := runtime.CallersFrames(callers[:runtime.Callers(skip, callers[:])])
	for {
		if frame, more := frames.Next(); !more || !strings.HasPrefix(frame.Function, "runtime.") {
			return fmt.Sprintf("%s:%d", frame.File, frame.Line)
		}
	}
}

// Wait is like [Value], but returns as soon as the context ends. f then runs on, so it must write nothing.
func Wait[T any](ctx context.Context, f func() (T, error)) (T, error) {
	var result, none T
	done := make(chan error, 1)
	go func() {
		var err error
		result, err = Value(f)
		done <- err
	}()
	select {
	case err := <-done:
		return result, err
	case <-ctx.Done():
		return none, ctx.Err()
	}
}
