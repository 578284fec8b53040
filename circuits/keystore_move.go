package circuits

import (
	"context"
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
// If it has them already, it only replaces a proving key that is missing or damaged.
func (s KeyStore) Add(ctx context.Context, keys *Keys, progress Progress) (KeyInfo, error) {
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
			if info, err := e.describe(); err == nil && !info.VerifyOnly {
				return nil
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

// Import checks an exported file as [KeyStore.Check] would, and adds its keys. The store then trusts them.
// circuitOf is told what the file says of itself, before its points are read. It returns the circuit, or refuses the keys.
func (s KeyStore) Import(ctx context.Context, path string, circuitOf func(KeyInfo) (*Circuit, error), progress Progress) (KeyInfo, error) {
	keys, err := readExport(ctx, path, circuitOf, progress)
	switch failed, unreadable := errors.AsType[*fs.PathError](err); {
	case err == nil:
		return s.Add(ctx, keys, progress)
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
