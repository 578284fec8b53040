package circuits

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"github.com/tickproof/tickproof/circuits/internal/groth"
	"github.com/tickproof/tickproof/circuits/internal/keyfile"
)

// scratchSuffix ends the name of a folder of keys on their way in or out. Only the holder of the
// entry's lock touches it, so one that exists while the lock is free is a killed process's.
const scratchSuffix = ".partial"

func (e entry) scratch() string { return e.dir() + scratchSuffix }

// lock returns the entry's lock. Its file is never deleted: two processes could then hold two locks.
func (e entry) lock() *flock.Flock { return flock.New(e.dir() + ".lock") }

// locked runs change as the entry's only writer, with no scratch folder before or after.
func (e entry) locked(ctx context.Context, progress Progress, change func() error) (err error) {
	if err := os.MkdirAll(e.store, 0o755); err != nil {
		return err
	}
	lock := e.lock()
	held, err := lock.TryLock()
	if err == nil && !held {
		const stage = "waiting for keys that are being made"
		progress.report(stage, 0, 1)
		if _, err = lock.TryLockContext(ctx, 50*time.Millisecond); err == nil {
			progress.report(stage, 1, 1)
		}
	}
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(e.scratch()), lock.Unlock()) }()
	if err := os.RemoveAll(e.scratch()); err != nil {
		return err
	}
	return change()
}

func (e entry) sweep() {
	lock := e.lock()
	if held, _ := lock.TryLock(); held {
		_ = os.RemoveAll(e.scratch())
		_ = lock.Unlock()
	}
}

// create makes development keys. Both files reach the disk before their folder takes its name.
func (e entry) create(ctx context.Context, c *Circuit, progress Progress) (*Keys, error) {
	// Only an empty folder gives way. A link may lead to keys on a disk that is not mounted.
	if err := syscall.Rmdir(e.dir()); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s holds no keys, but is in their way; move it elsewhere: %w", e.dir(), err)
	}
	if err := os.Mkdir(e.scratch(), 0o755); err != nil {
		return nil, err
	}
	proving, key, err := groth.Setup(ctx, c.system, func(done, total int) { progress.report("making keys", done, total) })
	if err != nil {
		return nil, err
	}
	verifying, err := keyfile.NewVerifying(keyfile.Label{Game: c.name, Bits: c.bits, Circuit: c.hash, Development: true}, key)
	if err != nil {
		return nil, fmt.Errorf("the circuit of %s can have no keys: %w", c.name, err)
	}
	if err := writeSynced(filepath.Join(e.scratch(), provingFile), func(w io.Writer) error {
		return keyfile.WriteProving(ctx, w, verifying, proving, inKilobytes(progress, "saving keys"))
	}); err != nil {
		return nil, err
	}
	if err := writeSynced(filepath.Join(e.scratch(), verifyingFile), func(w io.Writer) error {
		_, err := w.Write(verifying.Encode())
		return err
	}); err != nil {
		return nil, err
	}
	if err := syncDir(e.scratch()); err != nil {
		return nil, err
	}
	if err := os.Rename(e.scratch(), e.dir()); err != nil {
		return nil, err
	}
	return &Keys{circuit: c, proving: proving, verifying: &VerifyingKey{verifying}}, syncDir(e.store)
}

// remove takes both files away in one step. [entry.locked] then deletes them.
func (e entry) remove() error {
	err := os.Rename(e.dir(), e.scratch())
	if errors.Is(err, fs.ErrNotExist) {
		return e.noKeys()
	}
	return err
}

func writeSynced(path string, write func(io.Writer) error) error {
	f, err := os.Create(path)
	if err != nil {
		return err
	}
	if err = write(f); err == nil {
		err = f.Sync()
	}
	return errors.Join(err, f.Close())
}

func syncDir(path string) error {
	if runtime.GOOS == "windows" { // which cannot
		return nil
	}
	dir, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(dir.Sync(), dir.Close())
}
