// Package cli is the command line of any game.
//
//   - To give a game's main every command, call [Main].
//   - For the commands, their flags and their JSON, see docs/cli.md, or run one with --help.
package cli

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"runtime/debug"
	"strconv"
	"strings"
	"syscall"

	"github.com/tickproof/tickproof/circuits"
	"github.com/tickproof/tickproof/cli/internal/progress"
	"github.com/tickproof/tickproof/internal/guard"
)

const (
	exitFailure     = 1
	exitUsage       = 2
	exitInterrupted = 130
)

// gcPercent is low because the heap is mostly keys and wires: large, and with few pointers to scan.
const gcPercent = 25

// Main runs the command that the process's arguments name, and exits. The commands serve the
// games of all the programs, and the first is the default. Help and advice use the binary's own name.
func Main(programs ...*circuits.Program) {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(gcPercent)
	}
	os.Exit(run(untilSignal(), os.Args, os.Stdout, os.Stderr, programs))
}

// untilSignal returns a context that the first signal cancels. The second ends the process.
func untilSignal() context.Context {
	ctx, cancel := context.WithCancel(context.Background())
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	go func() {
		<-signals
		cancel()
		<-signals
		os.Exit(exitInterrupted)
	}()
	return ctx
}

// run is Main without the process. args[0] is the binary.
func run(ctx context.Context, args []string, stdout, stderr io.Writer, programs []*circuits.Program) int {
	a := &app{
		name:     strings.TrimSuffix(filepath.Base(args[0]), ".exe"),
		binary:   args[0],
		programs: programs,
		stdout:   bufio.NewWriter(stdout),
		progress: progress.New(stderr),
	}
	root := a.rootCommand()
	var help strings.Builder
	root.SetOut(&help)
	root.SetErr(stderr)
	root.SetArgs(args[1:])
	err := guard.Call(func() error { return root.ExecuteContext(ctx) })
	a.progress.Clear()

	code := 0
	switch _, misused := errors.AsType[usageError](err); {
	case err == nil:
	case ctx.Err() != nil:
		code, err, a.report = exitInterrupted, errors.New("interrupted"), nil
	case misused:
		code, a.json = exitUsage, asksForJSON(args[1:])
	default:
		code = exitFailure
	}
	if err != nil {
		err = errors.New(a.discreet(err, args[1:]))
		if a.report == nil {
			a.report = failure{err.Error()}
		}
	} else if help.Len() > 0 {
		a.report = helpText{help.String()}
	}
	if printErr := a.print(); printErr != nil && err == nil {
		code, err = exitFailure, printErr
	}
	if err != nil {
		fmt.Fprintf(stderr, "%s: %s\n", a.name, strings.TrimPrefix(err.Error(), a.name+": ")) // a binary may have its game's name
	}
	return code
}

// asksForJSON finds --json among arguments that the parser gave up on.
func asksForJSON(args []string) (asked bool) {
	for _, arg := range args {
		switch name, value, hasValue := strings.Cut(arg, "="); {
		case arg == "--":
			return asked
		case name == "--json":
			on, _ := strconv.ParseBool(value)
			asked = on || !hasValue
		}
	}
	return asked
}

// A report is what a command has to say. With --json it is encoded as it is.
type report interface{ writeText(w io.Writer) }

func (a *app) print() error {
	switch {
	case a.report == nil:
	case a.json:
		encoder := json.NewEncoder(a.stdout)
		encoder.SetEscapeHTML(false)
		if err := encoder.Encode(a.report); err != nil {
			return err
		}
	default:
		a.report.writeText(a.stdout)
	}
	return a.stdout.Flush()
}

type failure struct {
	Error string `json:"error"`
}

func (failure) writeText(io.Writer) {} // it is on stderr

type helpText struct {
	Help string `json:"help"`
}

func (h helpText) writeText(w io.Writer) { fmt.Fprint(w, h.Help) }
