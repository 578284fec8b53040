package webpage

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/tickproof/tickproof/world"
)

// Build compiles games, which are [world.Game] variables, to WebAssembly. It uses the source that this program was built from,
// or else the current folder's module, and writes nothing there. It fails with [ErrNoSource] if there is none, or no go command.
// It refuses source whose rules are no longer this program's.
func Build(ctx context.Context, games ...world.Definition) (_ *Module, err error) {
	if len(games) == 0 {
		return nil, errors.New("the play page needs at least one game")
	}
	found, err := findSource(ctx, games)
	if err != nil {
		return nil, err
	}
	scratch, err := os.MkdirTemp("", "tickproof-page")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	b := builder{found, scratch, nil}
	if err := b.writeMain(); err != nil {
		return nil, err
	}

	m := &Module{manifest: manifest{Format: format}}
	group, groupCtx := errgroup.WithContext(ctx)
	group.Go(func() error { return b.compile(groupCtx, m) })
	group.Go(func() error {
		if err := b.sumRules(groupCtx, m); err != nil {
			return err
		}
		return m.check(games, "the source in "+found.dir, "build this program again")
	})
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return m, nil
}

type builder struct {
	*source
	scratch string
	main    []string // the arguments that name the main package to go build
}

func (b *builder) writeMain() error {
	main := filepath.Join(b.scratch, "main.go")
	b.main = []string{main}
	if err := os.WriteFile(main, b.program(), 0o600); err != nil || b.internal == "" {
		return err
	}
	// An overlay shows it beside the game. That is only for this case, as none may cover the module cache.
	shown, overlay := filepath.Join(b.internal, "tickproof-page", "main.go"), filepath.Join(b.scratch, "overlay.json")
	b.main = []string{"-overlay=" + overlay, shown}
	replacements, err := json.Marshal(map[string]any{"Replace": map[string]string{shown: main}})
	return errors.Join(err, os.WriteFile(overlay, replacements, 0o600))
}

// compile makes the WebAssembly, and takes the script that starts it from the same Go.
func (b *builder) compile(ctx context.Context, m *Module) error {
	binary, err := b.build(ctx, "page.wasm", "GOOS=js", "GOARCH=wasm")
	if err != nil {
		return err
	}
	wasm, err := os.ReadFile(binary)
	if err != nil {
		return err
	}
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	if _, err := packer.Write(wasm); err != nil {
		return err
	}
	if err := packer.Close(); err != nil {
		return err
	}
	root, err := b.run(ctx, nil, "go", "env", "GOROOT")
	if err != nil {
		return err
	}
	m.packed = packed.Bytes()
	m.loader, err = os.ReadFile(filepath.Join(strings.TrimSpace(string(root)), "lib", "wasm", loaderName))
	return err
}

// sumRules runs the same source natively, since no host can run WebAssembly.
func (b *builder) sumRules(ctx context.Context, m *Module) error {
	binary, err := b.build(ctx, "page.exe", "GOOS=", "GOARCH=")
	if err != nil {
		return err
	}
	sums, err := b.run(ctx, nil, binary)
	if err != nil {
		return err
	}
	return json.Unmarshal(sums, &m.manifest.Games)
}

func (b *builder) build(ctx context.Context, name string, env ...string) (binary string, err error) {
	binary = filepath.Join(b.scratch, name)
	_, err = b.run(ctx, env, "go", append([]string{"build", "-buildvcs=false", "-ldflags=-s -w", "-o", binary}, b.main...)...)
	return binary, err
}

func (b *builder) run(ctx context.Context, env []string, program string, args ...string) ([]byte, error) {
	command := exec.CommandContext(ctx, program, args...)
	command.Dir = b.dir
	command.Env = append(command.Environ(), env...)
	out, err := command.Output()
	if ctx.Err() != nil {
		return nil, ctx.Err()
	} else if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return nil, fmt.Errorf("building the play page from %s: %w\n%s", b.dir, err, bytes.TrimSpace(exit.Stderr))
	}
	return out, err
}
