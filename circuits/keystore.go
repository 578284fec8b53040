package circuits

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"

	"github.com/tickproof/tickproof/circuits/internal/keyfile"
	"github.com/tickproof/tickproof/terms"
)

// The ways in which a store lacks usable keys. An error about a file names it.
var (
	ErrNoKeys     = errors.New("there are no keys")
	ErrDamagedKey = keyfile.ErrDamaged
	ErrStaleKey   = errors.New("the key is stale") // made for another circuit, or by another setup than its partner
	ErrNewerKey   = keyfile.ErrNewer
)

// A KeyStore is a folder of keys, with a folder in it for each pair. Many processes may share one.
// It is trusted like the program itself: whoever can write to it decides what verifies.
//
// A circuit may have several pairs, since none is ever replaced: ledgers know keys by their hash.
// The preferred pair is the last to come of those from a ceremony or, if there are none, of all.
type KeyStore struct{ Dir string }

// Keys loads a circuit's preferred keys, or makes development keys if it has none.
func (s KeyStore) Keys(ctx context.Context, c *Circuit, progress Progress) (*Keys, error) {
	s.sweep()
	if keys, err := s.loadPreferred(ctx, c, progress); !errors.Is(err, ErrNoKeys) {
		return keys, err
	}
	var keys *Keys
	e := entry{s.Dir, c.hash, 0}
	err := e.locked(ctx, progress, func() (err error) {
		// Whoever held the lock may have made them meanwhile.
		if keys, err = s.loadPreferred(ctx, c, progress); errors.Is(err, ErrNoKeys) {
			keys, err = e.create(ctx, c, progress)
		}
		return err
	})
	return keys, err
}

func (s KeyStore) loadPreferred(ctx context.Context, c *Circuit, progress Progress) (*Keys, error) {
	e, _, err := s.preferred(c.hash)
	if err != nil {
		return nil, err
	}
	return e.load(ctx, c, progress)
}

// Load loads the keys whose verifying key has that hash, or returns [ErrNoKeys]. It writes nothing.
func (s KeyStore) Load(ctx context.Context, c *Circuit, key terms.Hash, progress Progress) (*Keys, error) {
	e, _, err := s.find(c.hash, key)
	if err != nil {
		return nil, err
	}
	return e.load(ctx, c, progress)
}

// VerifyingKey loads a circuit's preferred verifying key, or returns [ErrNoKeys].
// It needs no proving key, and writes nothing.
func (s KeyStore) VerifyingKey(c *Circuit) (*VerifyingKey, error) {
	_, key, err := s.preferred(c.hash)
	return key, err
}

// Find is like VerifyingKey, for the key with that hash.
func (s KeyStore) Find(circuit, key terms.Hash) (*VerifyingKey, error) {
	_, found, err := s.find(circuit, key)
	return found, err
}

// CanProve reports whether the store has the verifying key with that hash, and a proving key beside it.
func (s KeyStore) CanProve(circuit, key terms.Hash) bool {
	e, _, err := s.find(circuit, key)
	if err == nil {
		_, err = os.Stat(e.path(provingFile))
	}
	return err == nil
}

// Check is like [KeyStore.Load], and checks that every point is on its curve and that the commitment keys agree.
func (s KeyStore) Check(ctx context.Context, c *Circuit, key terms.Hash, progress Progress) error {
	e, _, err := s.find(c.hash, key)
	if err != nil {
		return err
	}
	keys, err := e.load(ctx, c, progress)
	if err != nil {
		return err
	}
	return e.blame(provingFile, keys.check(ctx, progress))
}

// Remove deletes a pair of keys, damaged or not, by the Circuit and Number of its [KeyInfo], or returns [ErrNoKeys].
// New keys will differ: they verify no earlier proof, and fit no match whose terms name the old ones.
func (s KeyStore) Remove(ctx context.Context, circuit terms.Hash, number int) error {
	if s.Dir == "" {
		return errNoDir
	}
	e := entry{s.Dir, circuit, number}
	if _, err := os.Lstat(e.dir()); errors.Is(err, fs.ErrNotExist) {
		return e.noKeys()
	}
	return e.locked(ctx, nil, e.remove)
}

// KeyInfo describes one pair of keys in a store. What a damaged file hides is left zero.
type KeyInfo struct {
	Game        string         `json:"game"`
	Bits        int            `json:"chunkBits"`
	Circuit     terms.Hash     `json:"circuit"`
	Number      int            `json:"number"` // among the circuit's pairs, from 0, in the order that they came
	Key         terms.Hash     `json:"key"`    // see [VerifyingKey.Hash]
	Development bool           `json:"development"`
	Ceremony    CeremonyRecord `json:"ceremony,omitzero"`
	VerifyOnly  bool           `json:"verifyOnly"` // there is no proving key
	Size        int64          `json:"size"`       // of both files, in bytes
	Path        string         `json:"folder"`     // that has both files
	Problem     string         `json:"problem,omitempty"`
}

// List describes all keys in the store, by game and size. It reads each file to its checksum.
func (s KeyStore) List() ([]KeyInfo, error) {
	entries, err := s.entries("")
	if err != nil {
		return nil, err
	}
	list := []KeyInfo{}
	for _, e := range entries {
		if info, err := e.describe(); !errors.Is(err, ErrNoKeys) {
			if err != nil {
				info.Problem = err.Error()
			}
			list = append(list, info)
		}
	}
	slices.SortStableFunc(list, func(a, b KeyInfo) int { return cmp.Or(cmp.Compare(a.Game, b.Game), a.Bits-b.Bits) })
	return list, nil
}
