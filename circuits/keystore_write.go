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
)

// scratchSuffix ends the name of a folder of keys on their way in or out. Only the holder of the
// entry's lock touches it, so one that exists while the lock is free is a killed process's.
const scratchSuffix = ".partial"

func (e entry) scratch() string { return filepath.Join(e.store, e.circuit.String()+scratchSuffix) }

// lock returns the one lock of all the circuit's entries. Its file is never deleted: two processes could then hold two locks.
func (e entry) lock() *flock.Flock {
	return flock.New(filepath.Join(e.store, e.circuit.String()+".lock"))
}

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

// create makes development keys.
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
	keys, err := newKeys(c, CeremonyRecord{}, proving, key)
	if err != nil {
		return nil, err
	}
	return keys, e.save(ctx, keys, progress)
}

// save makes the entry's folder. Both files reach the disk before it takes its name.
func (e entry) save(ctx context.Context, keys *Keys, progress Progress) error {
	if err := e.stage(ctx, keys, progress); err != nil {
		return err
	}
	if err := os.Rename(e.scratch(), e.dir()); err != nil {
		return err
	}
	return syncDir(e.store)
}

// mend puts a proving key beside the entry's verifying key, which is the keys' own.
func (e entry) mend(ctx context.Context, keys *Keys, progress Progress) error {
	if err := e.stage(ctx, keys, progress); err != nil {
		return err
	}
	if err := os.Rename(filepath.Join(e.scratch(), provingFile), e.path(provingFile)); err != nil {
		return err
	}
	return syncDir(e.dir())
}

func (e entry) stage(ctx context.Context, keys *Keys, progress Progress) error {
	if err := os.MkdirAll(e.scratch(), 0o755); err != nil {
		return err
	}
	if err := writeSynced(filepath.Join(e.scratch(), provingFile), func(w io.Writer) error { return keys.writeProving(ctx, w, progress) }); err != nil {
		return err
	}
	if err := writeSynced(filepath.Join(e.scratch(), verifyingFile), keys.writeVerifying); err != nil {
		return err
	}
	return syncDir(e.scratch())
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
