// Build compiles this repository's contracts into its class files.
//
// Usage, anywhere in the checkout:
//
//	go run ./deploy/internal/class/build [-check] [NAME...]
//
// It writes the library's Cairo, and compiles the classes whose sources have changed.
// With -check it compiles them all, writes nothing,
// and fails if a class file differs. A NAME, such as verifier, components, systems or duel, narrows either to that group.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/tickproof/tickproof/deploy/internal/class"
)

func main() {
	check := flag.Bool("check", false, "compile everything, write nothing, and fail if a class file differs")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, *check, flag.Args())
	if stop(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(ctx context.Context, check bool, names []string) error {
	module, err := exec.CommandContext(ctx, "go", "env", "GOMOD").Output()
	if err != nil {
		return err
	}
	if err := os.Chdir(filepath.Dir(strings.TrimSpace(string(module)))); err != nil {
		return err
	}
	if len(names) == 0 || slices.Contains(names, "components") {
		if err := generateLibrary(check); err != nil {
			return err
		}
	}
	if len(names) == 0 || slices.Contains(names, "systems") {
		if err := generateSystems(ctx, check); err != nil {
			return err
		}
	}
	targets, unread := find(names)
	faults := make([]error, len(targets))
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for i, target := range targets {
		if check || !target.Fresh(target.Path) {
			workers.Go(func() error { faults[i] = build(ctx, target, check); return ctx.Err() })
		}
	}
	if err := workers.Wait(); err != nil {
		return err
	}
	return errors.Join(unread, errors.Join(faults...))
}

func build(ctx context.Context, target class.Target, check bool) error {
	compiled, err := target.Compile(ctx)
	if err != nil {
		return err
	}
	if !check {
		fmt.Println(target.Path, compiled.Hash)
		return compiled.Write(target.Path)
	}
	if committed, err := class.ReadFile(target.Path); err != nil || !committed.Equal(compiled) {
		return fmt.Errorf("%s is not what its source compiles to; remove it, and run `go run ./deploy/internal/class/build`", target.Path)
	}
	return nil
}
