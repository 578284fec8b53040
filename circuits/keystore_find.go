package circuits

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/tickproof/tickproof/terms"
)

var errNoDir = errors.New("the key store has no folder: set KeyStore.Dir")

// entries returns those for which the store has something with their name and a suffix, each circuit's in order.
func (s KeyStore) entries(suffix string) (entries []entry, err error) {
	if s.Dir == "" {
		return nil, errNoDir
	}
	files, err := os.ReadDir(s.Dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, file := range files {
		e := entry{store: s.Dir}
		name, found := strings.CutSuffix(file.Name(), suffix)
		hash, digits, _ := strings.Cut(name, ".")
		e.number, _ = strconv.Atoi(digits) // anything but a plain number gives another name
		if found && e.number >= 0 && e.circuit.UnmarshalText([]byte(hash)) == nil && e.name() == name {
			entries = append(entries, e)
		}
	}
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Or(slices.Compare(a.circuit[:], b.circuit[:]), a.number-b.number) })
	return entries, err
}

// latestFirst returns a circuit's entries.
func (s KeyStore) latestFirst(circuit terms.Hash) ([]entry, error) {
	entries, err := s.entries("")
	slices.Reverse(entries)
	return slices.DeleteFunc(entries, func(e entry) bool { return e.circuit != circuit }), err
}

// preferred stops at a key that it cannot read, which may be a ceremony's: others must not silently take its place.
func (s KeyStore) preferred(circuit terms.Hash) (best entry, key *VerifyingKey, err error) {
	entries, err := s.latestFirst(circuit)
	if err != nil {
		return entry{}, nil, err
	}
	for _, e := range entries {
		switch candidate, err := e.verifyingKey(); {
		case errors.Is(err, ErrNoKeys):
		case err != nil || !candidate.Development():
			return e, candidate, err
		case key == nil:
			best, key = e, candidate
		}
	}
	if key == nil {
		return entry{}, nil, entry{s.Dir, circuit, 0}.noKeys()
	}
	return best, key, nil
}

// find blames a key that it cannot read only if none of the others is the one.
func (s KeyStore) find(circuit, hash terms.Hash) (entry, *VerifyingKey, error) {
	entries, problem := s.latestFirst(circuit)
	for _, e := range entries {
		if key, err := e.verifyingKey(); err == nil && key.Hash() == hash {
			return e, key, nil
		} else if !errors.Is(err, ErrNoKeys) {
			problem = cmp.Or(problem, err)
		}
	}
	return entry{}, nil, cmp.Or(problem, fmt.Errorf("%w with the hash %v", entry{s.Dir, circuit, 0}.noKeys(), hash))
}

// sweep deletes what killed processes left. A store that cannot be swept can still be read,
// so it reports nothing.
func (s KeyStore) sweep() {
	leftovers, _ := s.entries(scratchSuffix)
	for _, e := range leftovers {
		e.sweep()
	}
}
