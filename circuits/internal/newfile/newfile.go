// Package newfile writes a file that is too large to hold in memory: whole or not at all, and never over another.
package newfile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Write makes the file of what write writes. It finds out that it cannot before it calls write, which may be slow.
func Write(path string, write func(io.Writer) error) (err error) {
	if err := vacant(path); err != nil {
		return err
	}
	f, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".*.partial")
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("%s: cannot write in its folder: %w", path, failed.Err)
	} else if err != nil {
		return err
	}
	defer func() {
		if err != nil {
			err = errors.Join(err, os.Remove(f.Name()))
		}
	}()
	if err = write(f); err == nil {
		_ = f.Chmod(0o644) // which a memory stick may refuse
		err = errors.Join(f.Sync(), vacant(path))
	}
	if err := errors.Join(err, f.Close()); err != nil {
		return err
	}
	return os.Rename(f.Name(), path)
}

func vacant(path string) error {
	if _, err := os.Lstat(path); err == nil {
		return fmt.Errorf("%s: %w, and is left as it is", path, fs.ErrExist)
	}
	return nil
}
