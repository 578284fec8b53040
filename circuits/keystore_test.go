package circuits

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/consensys/gnark-crypto/ecc/bn254/fr"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/tickproof/tickproof/circuits/internal/r1cs"
	"github.com/tickproof/tickproof/terms"
)

// keyTestCircuit publishes the first four powers of wire 5, which it checks to be below 2^limb.
func keyTestCircuit(name string, limb int) *Circuit {
	b := r1cs.NewBuilder(4, limb)
	x := r1cs.Wire(b.Wires(1))
	b.InTable(x)
	for i, power := 0, r1cs.Int(1); i < 4; i++ {
		power = b.Product(power, x, nil)
		b.Publish(i, power)
	}
	system := b.Finish()
	return &Circuit{name: name, bits: max(8, limb+1), hash: system.Hash(), system: system}
}

func keyTestKeys(t testing.TB, store KeyStore, c *Circuit) *Keys {
	t.Helper()
	keys, err := store.Keys(t.Context(), c, nil)
	require.NoError(t, err)
	return keys
}

func keyTestProve(t testing.TB, keys *Keys, x uint64) ChunkProof {
	t.Helper()
	wires := make([]fr.Element, keys.circuit.system.Wires)
	wires[5].SetUint64(x)
	keys.circuit.system.Solve(wires)
	chunk, err := keys.proveWires(t.Context(), wires)
	require.NoError(t, err)
	return chunk
}

// keyTestHashIn returns the hash of the preferred key, or zero if that cannot be read.
func keyTestHashIn(store KeyStore, c *Circuit) (hash terms.Hash) {
	if key, err := store.VerifyingKey(c); err == nil {
		hash = key.Hash()
	}
	return hash
}

func keyTestRead(t testing.TB, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return data
}

func TestKeysAreMadeOnceAndCached(t *testing.T) {
	store, c := KeyStore{filepath.Join(t.TempDir(), "not", "there")}, keyTestCircuit("powers", 3)
	_, err := store.VerifyingKey(c)
	require.ErrorIs(t, err, ErrNoKeys)
	require.ErrorIs(t, store.Check(t.Context(), c, terms.Hash{1}, nil), ErrNoKeys)
	require.ErrorIs(t, store.Remove(t.Context(), c.Hash(), 0), ErrNoKeys)
	list, err := store.List()
	require.NoError(t, err)
	require.Empty(t, list)
	require.NoDirExists(t, store.Dir)

	var stages []string
	progress := func(stage string, _, _ int) { stages = slices.Compact(append(stages, stage)) }
	made, err := store.Keys(t.Context(), c, progress)
	require.NoError(t, err)
	loaded, err := store.Keys(t.Context(), c, progress)
	require.NoError(t, err)
	require.Equal(t, []string{"making keys", "saving keys", "loading keys"}, stages)

	key, err := store.VerifyingKey(c)
	require.NoError(t, err)
	require.Equal(t, made.VerifyingKey(), key)
	require.Equal(t, c.Hash(), key.Circuit())
	require.True(t, key.Development())
	require.NoError(t, key.Verify(keyTestProve(t, loaded, 5)))
	require.NoError(t, store.Check(t.Context(), c, keyTestHashIn(store, c), nil))
}

func TestKeyStoreNeedsAFolder(t *testing.T) {
	c := keyTestCircuit("powers", 3)
	_, err := KeyStore{}.Keys(t.Context(), c, nil)
	require.ErrorIs(t, err, errNoDir)

	file := filepath.Join(t.TempDir(), "file")
	require.NoError(t, os.WriteFile(file, nil, 0o600))
	_, err = KeyStore{file}.Keys(t.Context(), c, nil)
	require.ErrorContains(t, err, file)
}

func TestKeyStoreList(t *testing.T) {
	store := KeyStore{t.TempDir()}
	require.NoError(t, os.WriteFile(filepath.Join(store.Dir, "notes.txt"), nil, 0o600))
	var want []KeyInfo
	for i, name := range []string{"ants", "bees", "cats"} {
		c := keyTestCircuit(name, 1+i)
		key, e := keyTestKeys(t, store, c).VerifyingKey(), entry{store.Dir, c.hash, 0}
		want = append(want, KeyInfo{
			Game: name, Bits: 8, Circuit: c.hash, Key: key.Hash(), Development: true, Path: e.dir(),
			Size: int64(len(keyTestRead(t, e.path(provingFile))) + len(keyTestRead(t, e.path(verifyingFile)))),
		})
	}
	list, err := store.List()
	require.NoError(t, err)
	require.Equal(t, want, list)
}

func TestBadKeyFilesAreNamedAndKept(t *testing.T) {
	c, otherCircuit := keyTestCircuit("powers", 3), keyTestCircuit("tag", 2)
	good, spare := KeyStore{t.TempDir()}, KeyStore{t.TempDir()}
	keyTestKeys(t, good, c)
	keyTestKeys(t, spare, c)
	keyTestKeys(t, spare, otherCircuit)

	for _, file := range []string{verifyingFile, provingFile} {
		data := keyTestRead(t, entry{good.Dir, c.hash, 0}.path(file))
		flipped := slices.Clone(data)
		flipped[len(data)/2] ^= 4
		for name, bad := range map[string]struct {
			data []byte
			want error
		}{
			"empty":         {[]byte{}, ErrDamagedKey},
			"cut short":     {data[:len(data)-1], ErrDamagedKey},
			"flipped bit":   {flipped, ErrDamagedKey},
			"missing":       {nil, ErrDamagedKey},
			"other circuit": {keyTestRead(t, entry{spare.Dir, otherCircuit.hash, 0}.path(file)), ErrStaleKey},
			"other setup":   {keyTestRead(t, entry{spare.Dir, c.hash, 0}.path(file)), ErrStaleKey},
		} {
			t.Run(file+" "+name, func(t *testing.T) {
				store := KeyStore{t.TempDir()}
				require.NoError(t, os.CopyFS(store.Dir, os.DirFS(good.Dir)))
				e := entry{store.Dir, c.hash, 0}
				require.NoError(t, os.Remove(e.path(file)))
				if bad.data != nil {
					require.NoError(t, os.WriteFile(e.path(file), bad.data, 0o600))
				}

				_, err := store.Keys(t.Context(), c, nil)
				require.ErrorIs(t, err, bad.want)
				for _, part := range []string{e.dir(), file, "restore it from a copy, or delete its folder"} {
					require.ErrorContains(t, err, part)
				}
				require.EqualError(t, store.Check(t.Context(), c, keyTestHashIn(store, c), nil), err.Error())
				if bad.data != nil {
					require.Equal(t, bad.data, keyTestRead(t, e.path(file)))
				}

				list, listErr := store.List()
				require.NoError(t, listErr)
				require.Len(t, list, 1)
				require.Equal(t, "powers", list[0].Game, "the other file has the label")
				if verifyOnly := file == provingFile && bad.data == nil; verifyOnly {
					require.True(t, list[0].VerifyOnly)
					require.Empty(t, list[0].Problem)
				} else {
					require.Equal(t, err.Error(), list[0].Problem)
				}
				_, err = store.VerifyingKey(c)
				require.Equal(t, file == provingFile || name == "other setup", err == nil)

				require.NoError(t, store.Remove(t.Context(), c.hash, 0))
				require.NoDirExists(t, e.dir())
				keyTestProve(t, keyTestKeys(t, store, c), 2)
			})
		}
	}
}

func TestRenamedKeysAreStale(t *testing.T) {
	store, old, changed := KeyStore{t.TempDir()}, keyTestCircuit("powers", 2), keyTestCircuit("powers", 3)
	keyTestKeys(t, store, old)
	require.NoError(t, os.Rename(entry{store.Dir, old.hash, 0}.dir(), entry{store.Dir, changed.hash, 0}.dir()))
	_, err := store.Keys(t.Context(), changed, nil)
	require.ErrorIs(t, err, ErrStaleKey)
	require.ErrorContains(t, err, "another circuit (powers at 2^8, "+old.hash.String())
}

func TestAnEmptiedKeyFolderHoldsNoKeys(t *testing.T) {
	store, c := KeyStore{t.TempDir()}, keyTestCircuit("powers", 3)
	e := entry{store.Dir, c.hash, 0}
	require.NoError(t, os.Mkdir(e.dir(), 0o700))
	require.NoError(t, os.WriteFile(e.path("mine.txt"), nil, 0o600))
	_, err := store.Keys(t.Context(), c, nil)
	require.ErrorContains(t, err, "in their way")
	require.NoError(t, os.Remove(e.path("mine.txt")))
	keyTestProve(t, keyTestKeys(t, store, c), 2)
}

func TestRacersGetTheSameKeys(t *testing.T) {
	store, c := KeyStore{t.TempDir()}, keyTestCircuit("powers", 8)
	keys := make([]*Keys, 4)
	var racers errgroup.Group
	for i := range keys {
		racers.Go(func() (err error) { keys[i], err = store.Keys(t.Context(), c, nil); return err })
	}
	require.NoError(t, racers.Wait())
	for _, k := range keys {
		require.NoError(t, keys[0].VerifyingKey().Verify(keyTestProve(t, k, 200)))
	}
}

func TestCancelledKeysLeaveNothing(t *testing.T) {
	store, c := KeyStore{t.TempDir()}, keyTestCircuit("powers", 3)
	e := entry{store.Dir, c.hash, 0}
	cancelAt := func(at string) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		_, err := store.Keys(ctx, c, func(stage string, _, _ int) {
			if stage == at {
				cancel()
			}
		})
		require.ErrorIs(t, err, context.Canceled, at)
		require.NoDirExists(t, e.scratch(), at)
	}
	cancelAt("making keys")
	cancelAt("saving keys")
	lock := e.lock()
	require.NoError(t, lock.Lock())
	cancelAt("waiting for keys that are being made")
	require.NoError(t, lock.Unlock())
	require.NoDirExists(t, e.dir())

	keyTestKeys(t, store, c)
	cancelAt("loading keys")
	require.NoError(t, store.Check(t.Context(), c, keyTestHashIn(store, c), nil))
}

func TestLeftoverKeysAreSwept(t *testing.T) {
	store, c := KeyStore{t.TempDir()}, keyTestCircuit("powers", 3)
	own, dead, busy := entry{store.Dir, c.hash, 0}, entry{store.Dir, terms.Hash{1}, 0}, entry{store.Dir, terms.Hash{2}, 0}
	for _, e := range []entry{own, dead, busy} {
		require.NoError(t, os.Mkdir(e.scratch(), 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(e.scratch(), provingFile), []byte("half"), 0o600))
	}
	list, err := store.List()
	require.NoError(t, err)
	require.Empty(t, list)

	lock := busy.lock()
	require.NoError(t, lock.Lock())
	keyTestProve(t, keyTestKeys(t, store, c), 2)
	require.NoDirExists(t, own.scratch())
	require.NoDirExists(t, dead.scratch())
	require.DirExists(t, busy.scratch())
	require.NoError(t, lock.Unlock())
}
