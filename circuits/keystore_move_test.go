package circuits

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/circuits/internal/groth"
	"github.com/tickproof/tickproof/terms"
)

// keyTestLabelled returns new keys that claim a ceremony, or none.
func keyTestLabelled(t *testing.T, c *Circuit, made CeremonyRecord) *Keys {
	proving, key, err := groth.Setup(t.Context(), c.system, nil)
	require.NoError(t, err)
	keys, err := newKeys(c, made, proving, key)
	require.NoError(t, err)
	return keys
}

var keyTestCeremony = CeremonyRecord{Hash: terms.Hash{7}, Contributions: [2]int{3, 2}}

func TestACeremonysKeysArePreferredAndNoneAreLost(t *testing.T) {
	store, c := KeyStore{t.TempDir()}, keyTestCircuit("powers", 1)
	all := []*Keys{keyTestKeys(t, store, c)}
	for i, step := range []struct {
		made      CeremonyRecord
		preferred int
	}{{CeremonyRecord{}, 1}, {keyTestCeremony, 2}, {CeremonyRecord{}, 2}, {keyTestCeremony, 4}} {
		all = append(all, keyTestLabelled(t, c, step.made))
		for range 2 {
			info, err := store.Add(t.Context(), all[i+1], nil)
			require.NoError(t, err)
			require.Equal(t, []any{i + 1, step.made, step.made == CeremonyRecord{}}, []any{info.Number, info.Ceremony, info.Development})
		}
		require.Equal(t, all[step.preferred].VerifyingKey(), keyTestKeys(t, store, c).VerifyingKey())
	}
	for _, keys := range all {
		key := keys.VerifyingKey()
		loaded, err := store.Load(t.Context(), c, key.Hash(), nil)
		require.NoError(t, err)
		require.NoError(t, key.Verify(keyTestProve(t, loaded, 1)))
		require.True(t, store.CanProve(c.hash, key.Hash()))
	}
	_, err := store.Load(t.Context(), c, terms.Hash{1}, nil)
	require.ErrorIs(t, err, ErrNoKeys)

	require.NoError(t, os.Truncate(entry{store.Dir, c.hash, 4}.path(verifyingFile), 9))
	_, err = store.Keys(t.Context(), c, nil)
	require.ErrorIs(t, err, ErrDamagedKey, "and no other keys take their place")
	require.True(t, store.CanProve(c.hash, all[0].VerifyingKey().Hash()))
	require.NoError(t, store.Remove(t.Context(), c.hash, 4))
	require.Equal(t, all[2].VerifyingKey(), keyTestKeys(t, store, c).VerifyingKey())
}

func TestExportAndImport(t *testing.T) {
	from, to, c := KeyStore{t.TempDir()}, KeyStore{t.TempDir()}, keyTestCircuit("powers", 1)
	keys, path := keyTestLabelled(t, c, keyTestCeremony), filepath.Join(t.TempDir(), "powers.keys")
	export := func(keys *Keys) []byte {
		store, path := KeyStore{t.TempDir()}, filepath.Join(t.TempDir(), "keys")
		_, err := store.Add(t.Context(), keys, nil)
		require.NoError(t, err)
		require.NoError(t, store.Export(t.Context(), keys.circuit, keys.VerifyingKey().Hash(), path, nil))
		require.ErrorIs(t, store.Export(t.Context(), keys.circuit, keys.VerifyingKey().Hash(), path, nil), fs.ErrExist)
		return keyTestRead(t, path)
	}
	take := func(data []byte) error {
		require.NoError(t, os.WriteFile(path, data, 0o600))
		_, err := to.Import(t.Context(), path, func(KeyInfo) (*Circuit, error) { return c, nil }, nil)
		return err
	}
	require.ErrorIs(t, from.Export(t.Context(), c, terms.Hash{1}, path, nil), ErrNoKeys)
	require.NoFileExists(t, path)

	good, other, head := export(keys), keyTestLabelled(t, c, keyTestCeremony), len(keys.verifying.file.Encode())
	for name, data := range map[string][]byte{
		"cut short": good[:len(good)-1], "too long": append(slices.Clone(good), 0), "verifying key alone": good[:head],
		"halves of two": slices.Concat(good[:head], export(other)[head:]), "other points": export(&Keys{circuit: c, proving: other.proving, verifying: keys.verifying}),
	} {
		require.ErrorIs(t, take(data), ErrDamagedKey, name)
	}
	require.ErrorIs(t, take(export(keyTestLabelled(t, keyTestCircuit("powers", 2), keyTestCeremony))), ErrStaleKey)
	refusal := errors.New("not these")
	_, err := to.Import(t.Context(), path, func(KeyInfo) (*Circuit, error) { return nil, refusal }, nil)
	require.ErrorIs(t, err, refusal)
	list, err := to.List()
	require.NoError(t, err)
	require.Empty(t, list)

	proving := entry{to.Dir, c.hash, 0}.path(provingFile)
	for _, spoil := range []func() error{
		func() error { return nil }, func() error { return os.Remove(proving) }, func() error { return os.Truncate(proving, 999) },
	} {
		require.NoError(t, spoil())
		require.NoError(t, take(good))
		require.Equal(t, good[head:], keyTestRead(t, proving))
		require.Equal(t, keys.VerifyingKey(), keyTestKeys(t, to, c).VerifyingKey())
	}
	relabelled, err := newKeys(c, CeremonyRecord{}, keys.proving, keys.verifying.file.Key)
	require.NoError(t, err)
	require.ErrorContains(t, take(export(relabelled)), "under another label")
}

// An import cannot tell a false point from a true one, if it is on the curve.
func TestAFalseProvingKeyNeverKeepsOutTheTrueOne(t *testing.T) {
	c := keyTestCircuit("powers", 1)
	keys := keyTestLabelled(t, c, keyTestCeremony)
	var points bytes.Buffer
	require.NoError(t, keys.proving.Write(&points))
	copy(points.Bytes()[64:128], points.Bytes()) // α, in place of the first A point
	proving, err := groth.ReadProvingKey(&points, c.system)
	require.NoError(t, err)
	forged := &Keys{circuit: c, proving: proving, verifying: keys.verifying}

	store := KeyStore{t.TempDir()}
	take := func(keys *Keys) error {
		from, path := KeyStore{t.TempDir()}, filepath.Join(t.TempDir(), "keys")
		_, err := from.Add(t.Context(), keys, nil)
		require.NoError(t, err)
		require.NoError(t, from.Export(t.Context(), c, keys.verifying.Hash(), path, nil))
		_, err = store.Import(t.Context(), path, func(KeyInfo) (*Circuit, error) { return c, nil }, nil)
		return err
	}
	require.NoError(t, take(forged))
	assert.ErrorContains(t, take(keys), "has another proving key", "which is not passed over in silence")

	_, err = store.Add(t.Context(), keys, nil) // as the end of a ceremony does
	require.NoError(t, err)
	assert.ErrorContains(t, take(forged), "has another proving key")
	require.NoError(t, take(keys))
	require.NoError(t, keys.verifying.Verify(keyTestProve(t, keyTestKeys(t, store, c), 1)))
}
