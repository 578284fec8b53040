package manifest

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/internal/record"
	"github.com/tickproof/tickproof/terms"
)

func at(address uint64) Deployment {
	return Deployment{Address: terms.NewFelt(address), Key: terms.Hash{1}, Circuit: terms.Hash{2}, ChunkBits: 17}
}

func TestAddKeepsEarlierDeployments(t *testing.T) {
	path := filepath.Join(t.TempDir(), File)
	add := func(chain, game string, address uint64) bool {
		changed, err := Add(path, chain, game, at(address))
		require.NoError(t, err)
		return changed
	}
	assert.True(t, add("a", "duel", 1))
	assert.False(t, add("a", "duel", 1))
	assert.True(t, add("a", "duel", 2))
	assert.True(t, add("a", "rink", 3))
	assert.True(t, add("b", "duel", 4))
	assert.True(t, add("a", "duel", 1), "a change that is undone")

	m, err := Read(path)
	require.NoError(t, err)
	current, _ := m.Current("a", "duel")
	assert.Equal(t, at(1), current)
	assert.Equal(t, []Deployment{at(3), at(1), at(2)}, m.All("a"))
	_, known := m.Current("b", "rink")
	assert.False(t, known)
}

func TestEachModeHasItsCurrentDeployment(t *testing.T) {
	path := filepath.Join(t.TempDir(), File)
	onChain := Deployment{Address: terms.NewFelt(2), OnChain: true, Key: terms.Hash{1}}
	for i, d := range []Deployment{at(1), onChain, at(1), onChain} {
		changed, err := Add(path, "a", "tug", d)
		require.NoError(t, err)
		assert.Equal(t, i < 2, changed)
	}
	m, err := Read(path)
	require.NoError(t, err)
	proved, _ := m.Current("a", "tug")
	played, _ := m.CurrentOnChain("a", "tug")
	assert.Equal(t, []Deployment{at(1), onChain}, []Deployment{proved, played})
}

const head = `{"format": 1, "kind": "manifest", "chains": %s}`

var refused = map[string]string{
	`{"a": {}, "a": {}}`:                     `the key "a" is there twice`,
	`{"a": {"duel": [], "duel": []}}`:        `the key "duel" is there twice`,
	`{"a": {"duel": [{}]}}`:                  `"duel"[0]: want an address`,
	`{"a": {"duel": [{"address": "here"}]}}`: "is not a felt",
	"{\n<<<<<<< HEAD\n}":                     "line 2, column 1",
}

func TestADamagedManifestIsLeftAlone(t *testing.T) {
	path := filepath.Join(t.TempDir(), File)
	for chains, want := range refused {
		data := fmt.Appendf(nil, head, chains)
		require.NoError(t, os.WriteFile(path, data, 0o644))
		_, err := Add(path, "a", "duel", at(1))
		assert.ErrorContains(t, err, want)
		after, err := os.ReadFile(path)
		require.NoError(t, err)
		assert.Equal(t, data, after)
	}
}

func FuzzParse(f *testing.F) {
	for chains := range refused {
		f.Add(fmt.Appendf(nil, head, chains))
	}
	sound, err := record.Encode(kind, Manifest{map[string]map[string][]Deployment{"a": {"duel": {at(1)}}}})
	require.NoError(f, err)
	f.Add(sound)
	f.Fuzz(func(t *testing.T, data []byte) {
		m, _ := parse(data)
		for chain := range m.Chains {
			for _, d := range m.All(chain) {
				require.False(t, d.Address.IsZero())
			}
		}
	})
}
