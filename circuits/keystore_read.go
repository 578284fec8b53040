package circuits

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/tickproof/tickproof/circuits/internal/keyfile"
	"github.com/tickproof/tickproof/terms"
)

const (
	verifyingFile = "verifying.key"
	provingFile   = "proving.key"
)

// An entry is the place of one pair of keys in a store. Its folder appears and disappears
// whole, by renaming, so readers take no lock.
type entry struct {
	store   string
	circuit terms.Hash
	number  int
}

func (e entry) name() string {
	if e.number == 0 {
		return e.circuit.String()
	}
	return fmt.Sprintf("%v.%d", e.circuit, e.number)
}

func (e entry) dir() string             { return filepath.Join(e.store, e.name()) }
func (e entry) path(file string) string { return filepath.Join(e.dir(), file) }

func (e entry) noKeys() error {
	return fmt.Errorf("%s: %w for circuit %v", e.store, ErrNoKeys, e.circuit)
}

// blame adds to an error about a file the file's name, and what to do.
func (e entry) blame(file string, err error) error {
	switch {
	case errors.Is(err, ErrNewerKey):
		return fmt.Errorf("%s: %w; upgrade tickproof", e.path(file), err)
	case errors.Is(err, ErrDamagedKey), errors.Is(err, ErrStaleKey):
		return fmt.Errorf("%s: %w; restore it from a copy, or delete its folder to have new keys made, "+
			"which will not fit earlier proofs or matches", e.path(file), err)
	}
	return err // a context's, or the system's, which has the name
}

func (e entry) checkLabel(l keyfile.Label) error {
	if made := terms.Hash(l.Circuit); made != e.circuit {
		return fmt.Errorf("%w: it was made for another circuit (%s at 2^%d, %v)", ErrStaleKey, l.Game, l.Bits, made)
	}
	return nil
}

func (e entry) verifyingKey() (*VerifyingKey, error) {
	// Looking for its partner first keeps a pair that appears meanwhile from seeming half there.
	_, partnerErr := os.Lstat(e.path(provingFile))
	f, err := os.Open(e.path(verifyingFile))
	switch {
	case errors.Is(err, fs.ErrNotExist) && partnerErr == nil:
		return nil, e.blame(verifyingFile, fmt.Errorf("%w: it is missing", ErrDamagedKey))
	case errors.Is(err, fs.ErrNotExist):
		return nil, e.noKeys()
	case err != nil:
		return nil, err
	}
	defer func() { _ = f.Close() }()
	file, err := keyfile.ReadVerifying(f)
	if err == nil {
		err = e.checkLabel(file.Label)
	}
	if err != nil {
		return nil, e.blame(verifyingFile, err)
	}
	return &VerifyingKey{file}, nil
}

// readProving opens the proving key, and passes it to read if it belongs to the entry.
func (e entry) readProving(read func(*keyfile.Proving) error) error {
	f, err := os.Open(e.path(provingFile))
	if errors.Is(err, fs.ErrNotExist) {
		return e.blame(provingFile, errNoProvingKey)
	} else if err != nil {
		return err
	}
	defer func() { _ = f.Close() }()
	file, err := keyfile.OpenProving(f)
	if err == nil {
		err = e.checkLabel(file.Label)
	}
	if err == nil {
		err = read(file)
	}
	return e.blame(provingFile, err)
}

var errNoProvingKey = fmt.Errorf("%w: it is missing, so this store can only verify", ErrDamagedKey)

func checkPartners(proving *keyfile.Proving, verifying *VerifyingKey) error {
	if key := terms.Hash(proving.Key); key != verifying.Hash() {
		return fmt.Errorf("%w: it belongs to key %v, but the %s beside it is %v", ErrStaleKey, key, verifyingFile, verifying.Hash())
	}
	return nil
}

func (e entry) load(ctx context.Context, c *Circuit, progress Progress) (*Keys, error) {
	verifying, err := e.verifyingKey()
	if err != nil {
		return nil, err
	}
	keys := &Keys{circuit: c, verifying: verifying}
	if err := e.readProving(func(file *keyfile.Proving) (err error) {
		if err := checkPartners(file, verifying); err != nil {
			return err
		}
		keys.proving, err = file.Load(ctx, c.system, inKilobytes(progress, "loading keys"))
		return err
	}); err != nil {
		return nil, err
	}
	return keys, nil
}

func inKilobytes(progress Progress, stage string) keyfile.Progress {
	return func(done, total int64) { progress.report(stage, int(done>>10), int(total>>10)) }
}

// describe returns all that either file tells, and the first problem.
func (e entry) describe() (KeyInfo, error) {
	info := KeyInfo{Circuit: e.circuit, Number: e.number, Path: e.dir()}
	label := func(l keyfile.Label, key terms.Hash) {
		info.Game, info.Bits, info.Key = l.Game, l.Bits, key
		info.Development, info.Ceremony = l.Ceremony == CeremonyRecord{}, l.Ceremony
	}
	for _, file := range []string{verifyingFile, provingFile} {
		if stat, err := os.Stat(e.path(file)); err == nil {
			info.Size += stat.Size()
		}
	}
	verifying, problem := e.verifyingKey()
	if problem == nil {
		label(verifying.file.Label, verifying.Hash())
	}
	err := e.readProving(func(file *keyfile.Proving) error {
		if problem != nil {
			label(file.Label, file.Key)
			return nil
		}
		if err := checkPartners(file, verifying); err != nil {
			return err
		}
		return file.Scan(context.Background())
	})
	if info.VerifyOnly = errors.Is(err, errNoProvingKey); problem != nil || info.VerifyOnly {
		return info, problem
	}
	return info, err
}
