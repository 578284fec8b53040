package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/tickproof/tickproof/circuits"
	"github.com/tickproof/tickproof/internal/guard"
	"github.com/tickproof/tickproof/sim"
)

func (a *app) readTranscript(ctx context.Context, path string) (*sim.Transcript, error) {
	return read(ctx, path, sim.ReadTranscript, circuits.ReadProof,
		"it is a proof, not a transcript; check it with `"+a.command("verify", path)+"`")
}

func (a *app) readProof(ctx context.Context, path string) (*circuits.Proof, error) {
	return read(ctx, path, circuits.ReadProof, sim.ReadTranscript,
		"it is a transcript, not a proof; prove it with `"+a.command("prove", path, "-o", "PROOF")+"`")
}

// read reads one kind of file, and has a message of its own for the kind that is easily taken for it.
func read[T, Other any](ctx context.Context, path string, as func(string) (T, error), other func(string) (Other, error), mixedUp string) (T, error) {
	return guard.Wait(ctx, func() (T, error) {
		content, err := as(path)
		if err == nil {
			return content, nil
		}
		if _, unreadable := errors.AsType[*fs.PathError](err); unreadable {
			return content, fmt.Errorf("%s: %w", path, cause(err))
		}
		if info, statErr := os.Stat(path); statErr == nil && info.Mode().IsRegular() { // a pipe can be read only once
			if _, otherErr := other(path); otherErr == nil {
				return content, fmt.Errorf("%s: %s", path, mixedUp)
			}
		}
		return content, err
	})
}

// checkOutput is writable for the flag -o.
func checkOutput(output, input string) (target string, err error) {
	if target, err = writable(output, input); err != nil {
		err = fmt.Errorf("%s: %w; give -o another file", output, err)
	}
	return target, err
}

// writable refuses an output that could not be written, or whose writing would do harm.
// It returns the file to replace, which for a link is its target. It leaves nothing behind.
func writable(output, input string) (target string, err error) {
	target = output
	if info, err := os.Stat(output); err == nil {
		if target, err = checkReplaceable(output, info, input); err != nil {
			return "", err
		}
	} else if !errors.Is(err, fs.ErrNotExist) {
		return "", cause(err)
	}
	dir := filepath.Dir(target)
	probe, err := os.CreateTemp(dir, "."+filepath.Base(target)+"*")
	if err != nil {
		return "", fmt.Errorf("cannot write in %s: %w", dir, cause(err))
	}
	return target, errors.Join(probe.Close(), os.Remove(probe.Name()))
}

func checkReplaceable(output string, info fs.FileInfo, input string) (target string, err error) {
	switch source, err := os.Stat(input); {
	case info.IsDir():
		return "", errors.New("it is a folder")
	case !info.Mode().IsRegular():
		return "", errors.New("it is not a regular file")
	case err == nil && os.SameFile(info, source):
		return "", errors.New("it is the transcript itself")
	case info.Mode().Perm()&0o222 == 0:
		return "", errors.New("it is read-only")
	}
	return filepath.EvalSymlinks(output)
}

// cause drops the system call and the path from an error of package os.
func cause(err error) error {
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return failed.Err
	}
	return err
}
