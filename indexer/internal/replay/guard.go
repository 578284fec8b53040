package replay

import (
	"fmt"
	"path"
	"runtime"
	"strings"
)

// guard runs a game's code, and turns a panic into an error. Anyone may read that, so it names no folder.
func guard(f func() error) (err error) {
	defer func() {
		value := recover()
		if value == nil {
			return
		}
		var callers [32]uintptr
		const skip = 2 // Callers and this function
		frames := runtime.CallersFrames(callers[:runtime.Callers(skip, callers[:])])
		frame, more := frames.Next()
		for more && strings.HasPrefix(frame.Function, "runtime.") {
			frame, more = frames.Next()
		}
		err = fmt.Errorf("it panics at %s:%d: %.200s", path.Base(frame.File), frame.Line, fmt.Sprint(value))
	}()
	return f()
}
