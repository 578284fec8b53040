// Package search looks for the rounds that break a game, and makes them short.
//
//   - To try one round, use [Judge.Try].
//   - To look for a round that fails, and shrink it, use [Judge.Search].
//
// Work is counted and never timed, so a seed gives the same result on every machine.
package search

import (
	"encoding/json"
	"fmt"
	"runtime"
	"strings"
)

// The kinds of fault. Package circuits explains them.
const (
	Start    = "start"
	Range    = "range"
	Constant = "constant"
	Event    = "event"
	Panic    = "panic"
	Endless  = "endless"
	Snapshot = "snapshot"
	Check    = "unprovable"
	Disagree = "disagreement"
)

// A Round is all that decides how one goes. Its rows are shared, and never written.
type Round struct {
	Setup   json.RawMessage
	Players int
	Seed    uint32
	Rows    [][]int64 // as world.Machine takes them
}

func (r Round) with(rows [][]int64) Round {
	r.Rows = rows
	return r
}

// A Fault is what goes wrong in a round.
type Fault struct {
	Kind            string
	Tick            int
	Field           string // empty if no one field is to blame
	Problem, Advice string
	Round           Round // with only the rows that it took to see
}

// Catch runs a game's code, and turns a panic into an error that starts with its file and line.
func Catch(f func() error) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = &panicError{panicSite(), value}
		}
	}()
	return f()
}

type panicError struct {
	site  string
	value any
}

func (p *panicError) Error() string { return fmt.Sprintf("%s: panic: %v", p.site, p.value) }

func panicSite() string {
	var callers [32]uintptr
	const skip = 3 // Callers, panicSite and the deferred function
	frames := runtime.CallersFrames(callers[:runtime.Callers(skip, callers[:])])
	for {
		if frame, more := frames.Next(); !more || !strings.HasPrefix(frame.Function, "runtime.") {
			return fmt.Sprintf("%s:%d", frame.File, frame.Line)
		}
	}
}
