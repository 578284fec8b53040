package circuits

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/tickproof/tickproof/circuits/internal/keyfile"
	"github.com/tickproof/tickproof/circuits/internal/newfile"
	"github.com/tickproof/tickproof/terms"
)

// Add puts keys in the store, beside any others of their circuit, and describes them there.
// If it has their verifying key already, their proving key takes the place of any other beside it.
func (s KeyStore) Add(ctx context.Context, keys *Keys, progress Progress) (KeyInfo, error) {
	return s.add(ctx, keys, true, progress)
}

// add lets only a trusted proving key replace one that is whole. A verifying key has one true proving key,
// but only a ceremony's file shows which, and a false one must not cost a deployment the only copy of it.
func (s KeyStore) add(ctx context.Context, keys *Keys, trusted bool, progress Progress) (KeyInfo, error) {
	if s.Dir == "" {
		return KeyInfo{}, errNoDir
	}
	e := entry{s.Dir, keys.circuit.hash, 0}
	if err := e.locked(ctx, progress, func() error {
		entries, err := s.latestFirst(e.circuit)
		if err != nil {
			return err
		}
		for _, e = range entries {
			if own, err := e.verifyingKey(); err != nil || own.Hash() != keys.verifying.Hash() {
				continue
			} else if own.file.Label != keys.verifying.file.Label {
				return fmt.Errorf("%s has the same keys under another label, so one of the two is false; remove those first to take these", e.dir())
			}
			if info, err := e.describe(); err == nil && !info.VerifyOnly && !trusted {
				return e.compare(ctx, keys)
			}
			return e.mend(ctx, keys, progress)
		}
		if len(entries) > 0 {
			e.number = entries[0].number + 1
		}
		return e.save(ctx, keys, progress)
	}); err != nil {
		return KeyInfo{}, err
	}
	return e.describe()
}

// compare returns nil only if the entry's proving key is that of the keys.
func (e entry) compare(ctx context.Context, keys *Keys) error {
	f, err := os.Open(e.path(provingFile))
	if err != nil {
		return err
	}
	defer func() { _ = f.Close() }()
	stored, given := sha256.New(), sha256.New()
	if _, err := io.Copy(stored, f); err != nil {
		return err
	}
	if err := keys.writeProving(ctx, given, nil); err != nil {
		return err
	}
	if !bytes.Equal(stored.Sum(nil), given.Sum(nil)) {
		return fmt.Errorf("%s has another proving key for the same verifying key, so one of the two is false; "+
			"if its proofs are refused, move its %s elsewhere and import again", e.dir(), provingFile)
	}
	return nil
}

// Export writes the keys with that hash to one new file, for [KeyStore.Import]. It holds no secret.
func (s KeyStore) Export(ctx context.Context, c *Circuit, key terms.Hash, path string, progress Progress) error {
	return newfile.Write(path, func(w io.Writer) error {
		keys, err := s.Load(ctx, c, key, progress)
		if err != nil {
			return err
		}
		if err := keys.writeVerifying(w); err != nil {
			return err
		}
		return keys.writeProving(ctx, w, progress)
	})
}

// Import checks an exported file as [KeyStore.Check] would, and adds its keys. The store then trusts them,
// though nothing shows that their label is true or that they fit the circuit. It never replaces a proving key that is whole.
// circuitOf is told what the file says of itself, before its points are read. It returns the circuit, or refuses the keys.
func (s KeyStore) Import(ctx context.Context, path string, circuitOf func(KeyInfo) (*Circuit, error), progress Progress) (KeyInfo, error) {
	keys, err := readExport(ctx, path, circuitOf, progress)
	switch failed, unreadable := errors.AsType[*fs.PathError](err); {
	case err == nil:
		return s.add(ctx, keys, false, progress)
	case unreadable && failed.Path == path:
		err = failed.Err
	case errors.Is(err, ErrNewerKey):
		err = fmt.Errorf("%w; upgrade tickproof", err)
	case errors.Is(err, ErrDamagedKey):
		err = fmt.Errorf("%w; export the keys again", err)
	}
	return KeyInfo{}, fmt.Errorf("%s: %w", path, err)
}

func readExport(ctx context.Context, path string, circuitOf func(KeyInfo) (*Circuit, error), progress Progress) (*Keys, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	verifying, proving, err := keyfile.OpenBoth(f)
	if err != nil {
		return nil, err
	}
	keys := &Keys{verifying: &VerifyingKey{verifying}}
	if keys.circuit, err = circuitOf(KeyInfo{
		Game: verifying.Game, Bits: verifying.Bits, Circuit: verifying.Circuit, Key: verifying.Hash,
		Development: keys.verifying.Development(), Ceremony: verifying.Ceremony, Path: path,
	}); err != nil {
		return nil, err
	}
	if c := keys.circuit; c.hash != verifying.Circuit {
		return nil, fmt.Errorf("%w: it is for the circuit %v, but this version of %s has %v; use the version that made it",
			ErrStaleKey, keys.verifying.Circuit(), c.name, c.hash)
	}
	if keys.proving, err = proving.Load(ctx, keys.circuit.system, inKilobytes(progress, "loading keys")); err != nil {
		return nil, err
	}
	return keys, keys.check(ctx, progress)
}
