package circuits

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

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

// A KeyStore is a folder of keys, with a folder in it for each circuit's hash. Many processes may
// share one. It is trusted like the program itself: whoever can write to it decides what verifies.
type KeyStore struct{ Dir string }

// Keys loads a circuit's keys, or makes development keys if it has none.
// It never replaces keys, not even damaged ones, because ledgers know them by their hash.
func (s KeyStore) Keys(ctx context.Context, c *Circuit, progress Progress) (*Keys, error) {
	e, err := s.entry(c)
	if err != nil {
		return nil, err
	}
	s.sweep()
	if keys, err := e.load(ctx, c, progress); !errors.Is(err, ErrNoKeys) {
		return keys, err
	}
	var keys *Keys
	err = e.locked(ctx, progress, func() (err error) {
		// Whoever held the lock may have made them meanwhile.
		if keys, err = e.load(ctx, c, progress); errors.Is(err, ErrNoKeys) {
			keys, err = e.create(ctx, c, progress)
		}
		return err
	})
	return keys, err
}

// VerifyingKey loads a circuit's verifying key, or returns [ErrNoKeys].
// It needs no proving key, and writes nothing.
func (s KeyStore) VerifyingKey(c *Circuit) (*VerifyingKey, error) {
	e, err := s.entry(c)
	if err != nil {
		return nil, err
	}
	return e.verifyingKey()
}

// Check loads a circuit's keys and checks every point of them. It makes none: see [ErrNoKeys].
func (s KeyStore) Check(ctx context.Context, c *Circuit, progress Progress) error {
	e, err := s.entry(c)
	if err != nil {
		return err
	}
	keys, err := e.load(ctx, c, progress)
	if err != nil {
		return err
	}
	progress.report("checking keys", 0, 1)
	if err := keys.proving.Check(ctx, keys.verifying.file.Key); err != nil {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		return e.blame(provingFile, fmt.Errorf("%w: %w", ErrDamagedKey, err))
	}
	progress.report("checking keys", 1, 1)
	return nil
}

// Remove deletes the keys of the circuit with that hash, damaged or not, or returns [ErrNoKeys].
// New keys will differ: they verify no earlier proof, and fit no match whose terms name the old ones.
func (s KeyStore) Remove(ctx context.Context, circuit terms.Hash) error {
	if s.Dir == "" {
		return errNoDir
	}
	e := entry{s.Dir, circuit}
	if _, err := os.Lstat(e.dir()); errors.Is(err, fs.ErrNotExist) {
		return e.noKeys()
	}
	return e.locked(ctx, nil, e.remove)
}

// KeyInfo describes one circuit's keys in a store. What a damaged file hides is left zero.
type KeyInfo struct {
	Game        string     `json:"game"`
	Bits        int        `json:"bits"`
	Circuit     terms.Hash `json:"circuit"`
	Key         terms.Hash `json:"key"` // see [VerifyingKey.Hash]
	Development bool       `json:"development"`
	VerifyOnly  bool       `json:"verifyOnly"` // there is no proving key
	Size        int64      `json:"size"`       // of both files, in bytes
	Path        string     `json:"path"`       // of their folder
	Problem     string     `json:"problem,omitempty"`
}

// List describes all keys in the store, by game and size. It reads each file to its checksum.
func (s KeyStore) List() ([]KeyInfo, error) {
	if s.Dir == "" {
		return nil, errNoDir
	}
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

var errNoDir = errors.New("the key store has no folder: set KeyStore.Dir")

func (s KeyStore) entry(c *Circuit) (entry, error) {
	if s.Dir == "" {
		return entry{}, errNoDir
	}
	return entry{s.Dir, c.hash}, nil
}

// entries returns those for which the store has something named by the circuit's hash and a suffix.
func (s KeyStore) entries(suffix string) (entries []entry, err error) {
	files, err := os.ReadDir(s.Dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, file := range files {
		e := entry{store: s.Dir}
		name, found := strings.CutSuffix(file.Name(), suffix)
		if found && e.circuit.UnmarshalText([]byte(name)) == nil && e.circuit.String() == name {
			entries = append(entries, e)
		}
	}
	return entries, err
}

// sweep deletes what killed processes left. A store that cannot be swept can still be read,
// so it reports nothing.
func (s KeyStore) sweep() {
	leftovers, _ := s.entries(scratchSuffix)
	for _, e := range leftovers {
		e.sweep()
	}
}
